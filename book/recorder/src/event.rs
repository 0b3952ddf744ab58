//! What happened, before it is put into words.

/// Something that can be on the stack, by its number in the trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Id {
    Action(u64),
    Request(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Microtask,
    Timer,
    Frame,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Microtask => "microtask",
            Self::Timer => "timer",
            Self::Frame => "frame callback",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Scheduled {
    pub action: Id,
    pub scheduler: String,
    pub delay_ms: f64,
    pub again: bool,
    /// The kind of notification, or the operator that made the action.
    pub role: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub id: Id,
    pub kind: Kind,
    /// Missing if the program asked the host itself.
    pub scheduler: Option<String>,
    /// Missing too if the request stands for a batch.
    pub action: Option<Id>,
    pub period_ms: f64,
}

#[derive(Clone, Debug)]
pub enum Event {
    Scheduled(Scheduled),
    Cancelled(Id),
    Failed(Id),
    Requested(Request),
    Withdrawn(Id),
    Began(Id),
    Ended(Id),
    Printed(String),
    At([u32; 2]),
    Name(String),
    Call,
    Return,
}

impl Event {
    /// Whether it comes from the program's own text, and so on any crate that runs the program.
    pub fn is_mark(&self) -> bool {
        matches!(
            self,
            Self::Printed(_) | Self::At(_) | Self::Call | Self::Return
        )
    }
}

/// Each event, with the latest time that had been reported by then.
#[derive(Default)]
pub struct Tape {
    pub events: Vec<(f64, Event)>,
    pub is_cut_short: bool,
}
