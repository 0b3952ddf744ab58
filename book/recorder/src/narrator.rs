//! Plays a tape, and makes a step with one sentence out of each thing that a reader should see.

use std::collections::BTreeMap;

use crate::event::{Event, Id, Kind, Request, Scheduled, Tape};
use crate::world::{Pending, Waiting, World, time};
use crate::{Recording, STEP_LIMIT, Step, names};

type Lines = Option<[u32; 2]>;

pub fn narrate(tape: &Tape) -> Recording {
    let mut narrator = Narrator {
        rest: &tape.events,
        world: World {
            names: names::choose(tape),
            in_main: true,
            ..World::default()
        },
        calls: vec![None],
        entered_at: Vec::new(),
        scheduled_at: BTreeMap::new(),
        steps: Vec::new(),
        actions: Vec::new(),
    };
    narrator.play(tape.is_cut_short)
}

struct Narrator<'a> {
    rest: &'a [(f64, Event)],
    world: World,
    /// The current statement of each call in progress.
    calls: Vec<Lines>,
    /// The length of `calls` as each thing on the stack began.
    entered_at: Vec<usize>,
    /// Where the program scheduled each action of its own. An operator's has no line.
    scheduled_at: BTreeMap<Id, Lines>,
    steps: Vec<Step>,
    actions: Vec<(usize, String)>,
}

impl<'a> Narrator<'a> {
    fn play(&mut self, is_cut_short: bool) -> Recording {
        self.say_at("The program starts.".to_owned(), self.next_statement());
        while self.steps.len() < STEP_LIMIT - 1 {
            let Some(((now_ms, event), rest)) = self.rest.split_first() else {
                break;
            };
            if self.world.in_main && matches!(event, Event::Began(Id::Request(_))) {
                self.world.in_main = false;
                self.say_at("The program hands control to the event loop.".into(), None);
                continue;
            }
            self.rest = rest;
            self.world.mark += usize::from(event.is_mark());
            if let Some(sentence) = self.apply(*now_ms, event) {
                self.say_at(sentence, self.current_statement());
            }
        }
        let cut_short = is_cut_short || !self.rest.is_empty();
        self.world.in_main &= cut_short;
        let last_words = match (cut_short, self.world.host.is_empty()) {
            (true, _) => "The program goes on, but the recording stops here.",
            (_, true) => "Nothing is left to run, and the program ends.",
            (_, false) => "The program ends, and what is still waiting never runs.",
        };
        self.say_at(last_words.to_owned(), None);
        Recording {
            source: String::new(),
            steps: std::mem::take(&mut self.steps),
            output: std::mem::take(&mut self.world.output),
            cut_short,
            actions: std::mem::take(&mut self.actions),
        }
    }

    fn say_at(&mut self, sentence: String, at: Lines) {
        self.steps.push(self.world.snapshot(sentence, at));
    }

    fn current_statement(&self) -> Lines {
        self.calls.last().copied().flatten()
    }

    /// The statement that the program is about to enter, if nothing else happens first.
    fn next_statement(&self) -> Lines {
        let mut events = self.rest.iter().map(|(_, event)| event);
        match events.find(|event| !matches!(event, Event::Call)) {
            Some(Event::At(lines)) => Some(*lines),
            _ => None,
        }
    }

    fn peek(&self) -> Option<&'a Event> {
        self.rest.first().map(|(_, event)| event)
    }

    fn skip(&mut self) {
        self.rest = &self.rest[1..];
    }

    fn quoted(&self, id: Id) -> String {
        format!("“{}”", self.world.name(id))
    }

    fn apply(&mut self, now_ms: f64, event: &Event) -> Option<String> {
        let has_waited = now_ms > std::mem::replace(&mut self.world.now_ms, now_ms);
        self.world.in_main |= self.world.stack.is_empty()
            && matches!(
                event,
                Event::At(_) | Event::Scheduled(_) | Event::Printed(_)
            );
        match event {
            Event::Scheduled(scheduled) => return Some(self.scheduled(scheduled)),
            Event::Cancelled(action) => return Some(self.cancelled(*action)),
            Event::Failed(action) => return Some(self.failed(*action)),
            Event::Requested(request) => return Some(self.requested(request)),
            Event::Withdrawn(request) => return self.withdrawn(*request),
            Event::Began(id @ Id::Action(_)) => return Some(self.action_began(*id)),
            Event::Began(id) => return self.callback_began(*id, has_waited),
            Event::Ended(id) => return self.ended(*id),
            Event::Printed(line) => return Some(self.printed(line)),
            Event::At(lines) => *self.calls.last_mut()? = Some(*lines),
            Event::Call => self.calls.push(self.current_statement()),
            Event::Return => self.returned(),
            Event::Name(_) => {}
        }
        None
    }

    /// Work that the library called has no caller to show, so its last statement stays current.
    fn returned(&mut self) {
        let last = self.calls.pop().flatten();
        if self.entered_at.last() == Some(&self.calls.len()) {
            self.calls.pop();
            self.calls.push(last);
        }
    }

    fn scheduled(&mut self, scheduled: &Scheduled) -> String {
        let Scheduled {
            action, scheduler, ..
        } = scheduled;
        self.world.scheduler_of.insert(*action, scheduler.clone());
        let line = self
            .current_statement()
            .filter(|_| scheduled.role.is_none());
        self.scheduled_at.insert(*action, line);
        if !scheduled.again {
            let name = self.world.name(*action).to_owned();
            self.actions.push((self.world.mark, name));
        }
        let was_in_line = self.world.is_in_line(*action);
        let was_pending = self.give_up_place(*action).is_some() || was_in_line;
        let name = self.quoted(*action);
        let opening = match scheduled.again {
            true if was_pending => format!("{name} is rescheduled: it gives up its old place"),
            true => format!("{name} is rescheduled"),
            false => format!("{name} is scheduled on {scheduler}"),
        };
        let request = match self.peek() {
            Some(Event::Requested(request)) if request.scheduler.is_some() => Some(request),
            _ => None,
        };
        if let Some(request) = request {
            self.skip();
            self.world.accept(request);
        }
        let delay = time(scheduled.delay_ms);
        let has_timer = self.world.find(|timer| timer.action == Some(*action));
        let outcome = match (has_timer, request) {
            (Some(_), None) => format!(" with the same delay, so it keeps its {delay} timer"),
            (Some(_), _) if scheduler == "Async" || scheduled.delay_ms == 0.0 => {
                format!(" and gets a {delay} timer of its own from the host")
            }
            (Some(_), _) => format!(" and, because of its delay, falls back on a {delay} timer"),
            (None, _) => self.join_line(*action, scheduler, request.is_some()),
        };
        format!("{opening}{outcome}.")
    }

    fn join_line(&mut self, action: Id, scheduler: &str, is_first: bool) -> String {
        let batch = self.world.open_batch(scheduler).cloned();
        let line = self.world.lines.entry(scheduler.to_owned()).or_default();
        line.push(Waiting {
            action,
            batch: batch.as_ref().map(|batch| batch.id),
        });
        let mut stack = self.world.stack.iter().rev();
        let running = stack.find(|id| self.world.scheduler(**id) == scheduler);
        match (batch.map(|batch| batch.kind.noun()), running) {
            (Some(noun), _) if !is_first => {
                format!(" and joins the open batch, which already has its {noun}")
            }
            (Some(noun), Some(_)) => {
                format!(" and, too late for the running batch, opens the next with a new {noun}")
            }
            (Some(noun), None) => format!(" and opens a batch, which asks the host for a {noun}"),
            (None, Some(id)) if *id == action => " and waits for this run to return".to_owned(),
            (None, Some(id)) => format!(" and waits, as {} is still running", self.quoted(*id)),
            (None, None) if matches!(self.peek(), Some(Event::Began(id)) if *id == action) => {
                ", which is idle and so starts on its line at once".to_owned()
            }
            (None, None) => " and waits in its line".to_owned(),
        }
    }

    /// Takes an action out of its line. Returns the request that is withdrawn with it, if any.
    fn give_up_place(&mut self, action: Id) -> Option<Request> {
        let batch = self.world.leave_line(action).and_then(|entry| entry.batch);
        let withdrawn = match self.peek() {
            Some(Event::Withdrawn(id)) => self.world.find(|request| request.id == *id),
            _ => None,
        };
        let is_its = |request: &&Request| match request.action {
            Some(owner) => owner == action,
            None => batch.is_some() && request.scheduler.is_some(),
        };
        let request = if let Some(request) = withdrawn.filter(is_its).cloned() {
            self.skip();
            request
        } else {
            // A host that shuts down drops a batch's request without being asked.
            let emptied = batch.filter(|batch| self.world.batch_size(*batch) == 0);
            self.world
                .find(|request| Some(request.id) == emptied)?
                .clone()
        };
        self.world.remove(request.id);
        Some(request)
    }

    fn cancelled(&mut self, action: Id) -> String {
        let name = self.quoted(action);
        match self.give_up_place(action) {
            Some(Request {
                action: None, kind, ..
            }) => format!(
                "{name} is cancelled, which empties the batch, so its {} is withdrawn.",
                kind.noun()
            ),
            Some(_) => format!("{name} is cancelled, and its timer is cleared."),
            None => format!("{name} is cancelled, and will not run."),
        }
    }

    fn failed(&self, action: Id) -> String {
        format!("{} panics.", self.quoted(action))
    }

    fn requested(&mut self, request: &Request) -> String {
        self.world.accept(request);
        self.scheduled_at
            .insert(request.id, self.current_statement());
        let what = match request.kind {
            Kind::Timer => format!("a {} timer", time(request.period_ms)),
            other => format!("a {}", other.noun()),
        };
        let name = self.quoted(request.id);
        match &request.scheduler {
            Some(scheduler) => format!("{scheduler} asks the host for {what}."),
            None => format!("{name} goes straight to the host as {what}, with no scheduler."),
        }
    }

    fn withdrawn(&mut self, id: Id) -> Option<String> {
        let request = self.world.find(|request| request.id == id)?.clone();
        self.world.remove(id);
        let (name, noun) = (self.quoted(id), request.kind.noun());
        match (self.world.stack.contains(&id), request.action) {
            (true, None) => None,
            (true, Some(_)) => Some(format!(
                "{name} has no run pending, so its timer is cleared."
            )),
            (false, _) => Some(format!("The {noun} for {name} is withdrawn.")),
        }
    }

    /// The current line is the first of its own code, or else the one that scheduled it.
    fn push(&mut self, id: Id) {
        let scheduled_at = self.scheduled_at.get(&id).copied().flatten();
        self.calls.push(self.next_statement().or(scheduled_at));
        self.entered_at.push(self.calls.len());
        self.world.stack.push(id);
    }

    fn callback_began(&mut self, id: Id, has_waited: bool) -> Option<String> {
        self.push(id);
        let request = self.world.find(|request| request.id == id)?.clone();
        if request.kind != Kind::Timer {
            self.world.remove(id);
        }
        let now = time(self.world.now_ms);
        let cause = match (request.kind, has_waited) {
            (Kind::Microtask, _) => "The loop takes the next microtask".to_owned(),
            (Kind::Timer, true) => format!("The clock moves on to {now}, when a timer fires"),
            (Kind::Timer, false) => {
                "A timer is due and no microtask is waiting, so it fires".into()
            }
            (Kind::Frame, true) => format!("The clock moves on to {now}, when a frame begins"),
            (Kind::Frame, false) => "The loop takes the next frame callback".to_owned(),
        };
        if let (Some(scheduler), None) = (&request.scheduler, request.action) {
            if request.kind == Kind::Timer {
                return Some(format!("{cause} and gives {scheduler} a turn."));
            }
            let size = self.world.batch_size(id);
            return Some(format!("{cause}: {scheduler} starts its batch of {size}."));
        }
        // `observe_on` clears a notification's timer before it delivers it.
        if matches!(self.peek(), Some(Event::Withdrawn(timer)) if *timer == id) {
            self.skip();
            self.world.remove(id);
        }
        if let Some(Event::Began(action @ Id::Action(_))) = self.peek() {
            self.skip();
            self.push(*action);
        }
        Some(format!("{cause} and runs {}.", self.quoted(id)))
    }

    fn action_began(&mut self, action: Id) -> String {
        let place = match self.world.leave_line(action) {
            Some(Waiting { batch: Some(_), .. }) => "batch",
            _ => "line",
        };
        self.push(action);
        let (scheduler, name) = (self.world.scheduler(action), self.quoted(action));
        format!("{scheduler} takes {name} from the front of its {place} and runs it.")
    }

    fn ended(&mut self, id: Id) -> Option<String> {
        self.world.stack.pop();
        self.entered_at.pop();
        self.calls.pop();
        let position = self.world.host.iter().position(|p| p.request.id == id);
        if let Some(position) = position {
            // An interval goes behind the timers that are already set for its next tick.
            let Pending { request, .. } = self.world.host.remove(position);
            self.world.accept(&request);
        }
        let scheduler = self.world.scheduler(id);
        let caller = self.world.stack.last();
        let is_drained = matches!(id, Id::Action(_))
            && self.world.lines.get(scheduler)?.is_empty()
            && caller.is_none_or(|caller| self.world.scheduler(*caller) != scheduler);
        let name = self.quoted(id);
        is_drained.then(|| {
            format!("{name} returns and the line is empty, so {scheduler} returns to its caller.")
        })
    }

    fn printed(&mut self, line: &str) -> String {
        self.world.output.push(line.to_owned());
        let who = match self.world.stack.last() {
            None => "The program",
            Some(Id::Action(_)) => "The action",
            Some(Id::Request(_)) => "The callback",
        };
        match line.trim() {
            "" => format!("{who} prints an empty line."),
            text => format!("{who} prints “{text}”."),
        }
    }
}
