//! Runs a program within the limits: as it is written, and on each scheduler.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use conformance::{Kind, Library, Millis, Step, Watcher, run_watched};
use recorder::Recording;
use serde::Serialize;
use serde_json::Value;

use crate::language::{Mention, tokens::statements, word_for};
use crate::limits::{self, grouped};
use crate::{Fault, Parsed, hints, parse};

/// What a program printed.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Trace {
    /// As in a conformance case: the time in ms, a space and a text.
    pub lines: Vec<String>,
    /// The limit that stopped it, in a sentence. Then `lines` is how it began.
    pub stopped: Option<String>,
}

/// A run of the program as it is written.
#[derive(Debug, Serialize)]
pub struct Played {
    pub trace: Trace,
    pub recording: Recording,
    /// What is likely to be a mistake, although the program runs.
    pub hint: Option<Fault>,
    /// A label for each place where the text names a scheduler.
    pub mentions: Vec<String>,
}

/// The program with another scheduler in it.
#[derive(Debug, Serialize)]
pub struct Variant {
    pub scheduler: &'static str,
    pub text: String,
    pub trace: Trace,
}

/// Runs and records a program.
///
/// # Errors
///
/// As [`parse`].
pub fn play(text: &str) -> Result<Played, Fault> {
    let parsed = parse(text)?;
    let label = |Mention { line, user, .. }: &Mention| format!("{user}, line {line}");
    let mentions = parsed.notes.mentions.iter().map(label).collect();
    let (mut recording, trace) = recorder::record(|| run(&parsed));
    recording.source = text.trim_end().to_owned();
    let statements = statements(text)?;
    Ok(Played {
        recording,
        hint: match trace.stopped {
            Some(_) => Some(hints::why_stopped(&statements)),
            None => hints::unknown_name(&statements),
        },
        trace,
        mentions,
    })
}

/// Runs a program with each of the four schedulers in the place of one mention, or of all.
/// A program with nothing to replace has no variants.
///
/// # Errors
///
/// As [`parse`].
pub fn compare(text: &str, mention: Option<usize>) -> Result<Vec<Variant>, Fault> {
    let all = parse(text)?.notes.mentions;
    let chosen = match mention {
        Some(index) => all.get(index..=index).unwrap_or_default(),
        None => &all,
    };
    let variant = |kind| {
        let (scheduler, mut text) = (word_for(kind), text.to_owned());
        for mention in chosen.iter().rev() {
            text.replace_range(mention.bytes.clone(), scheduler);
        }
        // A longer word can take the text past its limit.
        let trace = parse(&text).map_or_else(refused, |parsed| run(&parsed));
        Variant {
            scheduler,
            text,
            trace,
        }
    };
    let kinds = Kind::ALL.into_iter().filter(|_| !chosen.is_empty());
    Ok(kinds.map(variant).collect())
}

fn refused(fault: Fault) -> Trace {
    Trace {
        lines: Vec::new(),
        stopped: Some(fault.message),
    }
}

fn run(Parsed { program, notes }: &Parsed) -> Trace {
    let meter = Rc::new(Meter {
        places: notes.lines.clone(),
        ..Meter::default()
    });
    match run_watched(limits::CALLBACKS, program, Library, Some(meter.clone())) {
        Ok(lines) => Trace {
            lines,
            stopped: None,
        },
        Err(_) => {
            let callbacks = (limits::CALLBACKS as usize, "callbacks");
            let (limit, noun) = meter.passed.get().unwrap_or(callbacks);
            Trace {
                lines: meter.lines.take(),
                stopped: Some(format!(
                    "Stopped at the limit of {} {noun}.",
                    grouped(limit)
                )),
            }
        }
    }
}

/// Counts what a program does, and tells the recorder if one is listening.
#[derive(Default)]
struct Meter {
    places: HashMap<*const Step, [u32; 2]>,
    lines: RefCell<Vec<String>>,
    line_count: Cell<usize>,
    bytes: Cell<usize>,
    values: Cell<usize>,
    passed: Cell<Option<(usize, &'static str)>>,
}

impl Meter {
    fn spend(&self, spent: &Cell<usize>, amount: usize, limit: usize, noun: &'static str) -> bool {
        spent.set(spent.get() + amount);
        if spent.get() > limit {
            self.passed.set(Some((limit, noun)));
        }
        spent.get() <= limit
    }
}

impl Watcher for Meter {
    fn step(&self, step: &Step, perform: &dyn Fn()) {
        let _call = recorder::call();
        let [first, last] = self.places[&std::ptr::from_ref(step)];
        recorder::at(first, last);
        if let Step::Schedule { id, .. } = step {
            recorder::name(id);
        }
        perform();
    }

    fn line(&self, now: Millis, text: &str) -> bool {
        let fits = self.spend(&self.line_count, 1, limits::LINES, "lines of output")
            && self.spend(&self.bytes, text.len(), limits::OUTPUT, "bytes of output");
        if fits {
            self.lines.borrow_mut().push(format!("{now} {text}"));
            recorder::print(&format!("{text}\n"));
        }
        fits
    }

    fn value(&self, value: &Value) -> bool {
        self.spend(&self.values, weight(value), limits::VALUES, "values")
    }

    fn stopped(&self) {
        recorder::stop();
    }
}

/// Buffers of buffers grow without any more of them being sent.
fn weight(value: &Value) -> usize {
    1 + value
        .as_array()
        .into_iter()
        .flatten()
        .map(weight)
        .sum::<usize>()
}
