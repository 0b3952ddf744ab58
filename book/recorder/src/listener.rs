//! A `tracing` subscriber that writes events onto this thread's tape.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Debug;

use tracing::field::{Field, Visit};
use tracing::{Metadata, Subscriber, span};

use crate::STEP_LIMIT;
use crate::event::{Event, Id, Kind, Request, Scheduled, Tape};

/// An endless program must not fill memory.
const EVENT_LIMIT: usize = 100 * STEP_LIMIT;

thread_local! {
    static DECK: RefCell<Option<Deck>> = const { RefCell::new(None) };
}

#[derive(Default)]
struct Deck {
    tape: Tape,
    now_ms: f64,
    unfinished_line: String,
}

pub fn listen<R>(program: impl FnOnce() -> R) -> (Tape, R) {
    struct Restore(Option<Deck>);
    impl Drop for Restore {
        fn drop(&mut self) {
            DECK.set(self.0.take());
        }
    }
    let _restore = Restore(DECK.replace(Some(Deck::default())));
    let result = tracing::subscriber::with_default(Listener, program);
    if with_deck(|deck| !deck.unfinished_line.is_empty()) {
        print("\n");
    }
    (with_deck(|deck| std::mem::take(&mut deck.tape)), result)
}

fn with_deck<R: Default>(work: impl FnOnce(&mut Deck) -> R) -> R {
    let result = DECK.try_with(|deck| deck.borrow_mut().as_mut().map(work));
    result.ok().flatten().unwrap_or_default()
}

pub fn note(event: Event) {
    with_deck(|Deck { tape, now_ms, .. }| {
        tape.is_cut_short |= tape.events.len() == EVENT_LIMIT;
        if !tape.is_cut_short {
            tape.events.push((*now_ms, event));
        }
    });
}

pub fn stop() {
    with_deck(|deck| deck.tape.is_cut_short = true);
}

/// How many marks there have been so far, and how many lines of output.
pub fn progress() -> (usize, usize) {
    with_deck(|deck| {
        let events = deck.tape.events.iter().map(|(_, event)| event);
        let printed = events.clone().filter(|it| matches!(it, Event::Printed(_)));
        (events.filter(|it| it.is_mark()).count(), printed.count())
    })
}

/// The name that the current statement has just given.
pub fn given_name() -> Option<String> {
    with_deck(|deck| match deck.tape.events.last()? {
        (_, Event::Name(name)) => Some(name.clone()),
        _ => None,
    })
}

pub fn print(text: &str) {
    for piece in text.split_inclusive('\n') {
        let line = with_deck(|deck| {
            deck.unfinished_line += piece.trim_end_matches('\n');
            let is_finished = piece.ends_with('\n');
            is_finished.then(|| std::mem::take(&mut deck.unfinished_line))
        });
        line.map(Event::Printed).into_iter().for_each(note);
    }
}

#[derive(Default)]
struct Fields(HashMap<&'static str, String>);

impl Visit for Fields {
    fn record_str(&mut self, field: &Field, value: &str) {
        self.0.insert(field.name(), value.to_owned());
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.0.insert(field.name(), format!("{value:?}"));
    }
}

impl Fields {
    /// Reads the fields, and moves the clock to theirs.
    fn read(record: impl FnOnce(&mut Self)) -> Self {
        let mut fields = Self::default();
        record(&mut fields);
        if let Some(now_ms) = fields.get("now_ms") {
            with_deck(|deck| deck.now_ms = now_ms);
        }
        fields
    }

    fn get<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        self.0.get(name)?.parse().ok()
    }

    fn action(&self) -> Option<Id> {
        self.get("action").map(Id::Action)
    }

    fn request(&self) -> Option<Id> {
        self.get("request").map(Id::Request)
    }

    fn event(&self, name: &str) -> Option<Event> {
        Some(match name {
            "scheduled" | "rescheduled" => Event::Scheduled(Scheduled {
                action: self.action()?,
                scheduler: self.get("scheduler")?,
                delay_ms: self.get("delay_ms")?,
                again: name == "rescheduled",
                role: self.get("notification").or_else(|| self.get("operator")),
            }),
            "cancelled" => Event::Cancelled(self.action()?),
            "failed" => Event::Failed(self.action()?),
            "requested" => Event::Requested(Request {
                id: self.request()?,
                kind: match self.0.get("kind")?.as_str() {
                    "microtask" => Kind::Microtask,
                    "frame" => Kind::Frame,
                    _ => Kind::Timer,
                },
                scheduler: self.get("scheduler"),
                action: self.action(),
                period_ms: self.get("period_ms").unwrap_or(0.0),
            }),
            "withdrawn" => Event::Withdrawn(self.request()?),
            _ => return None,
        })
    }
}

/// A span's id holds what it stands for, so that nothing has to be kept for it.
fn to_span(id: Id) -> span::Id {
    span::Id::from_u64(match id {
        Id::Action(number) => 2 * number,
        Id::Request(number) => 2 * number + 1,
    })
}

fn from_span(span: &span::Id) -> Id {
    match span.into_u64() {
        even if even % 2 == 0 => Id::Action(even / 2),
        odd => Id::Request(odd / 2),
    }
}

struct Listener;

impl Subscriber for Listener {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target().starts_with("rx_scheduler::")
    }

    fn new_span(&self, span: &span::Attributes<'_>) -> span::Id {
        let fields = Fields::read(|fields| span.record(fields));
        let id = fields.action().or(fields.request());
        to_span(id.expect("the library's spans are runs and callbacks"))
    }

    fn event(&self, event: &tracing::Event<'_>) {
        let fields = Fields::read(|fields| event.record(fields));
        let event = fields.event(event.metadata().name());
        event.into_iter().for_each(note);
    }

    fn enter(&self, span: &span::Id) {
        note(Event::Began(from_span(span)));
    }

    fn exit(&self, span: &span::Id) {
        note(Event::Ended(from_span(span)));
    }

    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}

    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
}
