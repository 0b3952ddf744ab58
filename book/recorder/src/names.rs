//! Names for actions and callbacks. Most come from what they go on to print.

use std::collections::{BTreeMap, HashMap};

use crate::event::{Event, Id, Tape};

const LONGEST: usize = 28;

#[derive(Default)]
struct Clues {
    given: Option<String>,
    role: Option<String>,
    scheduler: Option<String>,
    line: Option<u32>,
    /// The first line that each run printed.
    prints: Vec<String>,
}

/// A name for each action, and for each callback that the program asked for itself.
/// Two on one scheduler never share a name.
pub fn choose(tape: &Tape) -> BTreeMap<Id, String> {
    let mut uses = HashMap::new();
    let mut distinct = |scheduler: Option<String>, name: String| {
        let is_bare = matches!(name.as_str(), "action" | "callback");
        let key = (scheduler.filter(|_| !is_bare), name.clone());
        let count = uses.entry(key).or_insert(0);
        *count += 1;
        match *count {
            count if is_bare => format!("{name} {count}"),
            1 => name,
            count => format!("{name} ({count})"),
        }
    };
    let all = gather(tape).into_iter();
    all.map(|(id, clues)| (id, distinct(clues.scheduler.clone(), clues.name(id))))
        .collect()
}

fn gather(tape: &Tape) -> BTreeMap<Id, Clues> {
    let mut all = BTreeMap::<Id, Clues>::new();
    let mut given = None;
    let (mut line, mut callers) = (None, Vec::new());
    // Each entry is taken when it prints.
    let mut stack: Vec<Option<Id>> = Vec::new();
    for (_, event) in &tape.events {
        match event {
            Event::Name(name) => given = Some(name.clone()),
            Event::At([first, _]) => (given, line) = (None, Some(*first)),
            Event::Call => callers.push(line),
            Event::Return => line = callers.pop().flatten(),
            Event::Scheduled(scheduled) if !scheduled.again => {
                let clues = all.entry(scheduled.action).or_default();
                (clues.given, clues.role) = (given.take(), scheduled.role.clone());
                (clues.scheduler, clues.line) = (Some(scheduled.scheduler.clone()), line);
            }
            Event::Requested(request) if request.scheduler.is_none() => {
                let clues = all.entry(request.id).or_default();
                (clues.given, clues.line) = (given.take(), line);
            }
            Event::Began(id) => stack.push(Some(*id)),
            Event::Ended(_) => drop(stack.pop()),
            Event::Printed(line) => {
                let running = stack.last_mut().and_then(Option::take);
                if let Some(clues) = running.and_then(|id| all.get_mut(&id)) {
                    clues.prints.push(line.clone());
                }
            }
            _ => {}
        }
    }
    all
}

impl Clues {
    fn name(self, id: Id) -> String {
        let printed = Some(shorten(&shared_words(&self.prints))).filter(|text| !text.is_empty());
        match (self.given, self.role, printed) {
            (Some(given), ..) => shorten(&given),
            (_, Some(role), Some(printed)) if role.len() + printed.len() < LONGEST => {
                format!("{role}: {printed}")
            }
            (_, Some(name), _) | (_, None, Some(name)) => name,
            _ => {
                let noun = match id {
                    Id::Action(_) => "action",
                    Id::Request(_) => "callback",
                };
                self.line
                    .map_or(noun.to_owned(), |line| format!("{noun} from line {line}"))
            }
        }
    }
}

/// "5 ms: tick 1" and "9 ms: tick 2" give "tick".
fn shared_words(lines: &[String]) -> String {
    let Some((first, rest)) = lines.split_first() else {
        return String::new();
    };
    let is_shared = |word: &&str| {
        let has_it = |line: &String| line.split_whitespace().any(|other| other == *word);
        rest.iter().all(has_it)
    };
    let words: Vec<&str> = first.split_whitespace().collect();
    let words: Vec<&str> = untimed(&words).iter().copied().filter(is_shared).collect();
    words.join(" ")
}

/// The stepper has a clock of its own, so a time at the start or the end says nothing.
fn untimed<'a, 'b>(words: &'a [&'b str]) -> &'a [&'b str] {
    let is_time = |parts: &[&str]| {
        let text = parts.concat();
        let text = text.trim_matches(['[', ']', ':']);
        let number = text.strip_suffix("ms").or(text.strip_suffix("ns"));
        let number = number.or(text.strip_suffix('s'));
        number.is_some_and(|number| number.parse::<f64>().is_ok())
    };
    for length in (1..words.len()).take(3) {
        if is_time(&words[..length]) {
            return &words[length..];
        }
        if let ([text @ .., "at"], time) = words.split_at(words.len() - length)
            && (is_time(time) || time.concat().parse::<f64>().is_ok())
        {
            return text;
        }
    }
    words
}

fn shorten(text: &str) -> String {
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}
