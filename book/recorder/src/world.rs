//! The stack, the schedulers' lines and the host's queues, rebuilt from events.

use std::collections::BTreeMap;

use crate::event::{Id, Kind, Request};
use crate::{Item, Line, Step};

/// A request that the host still holds.
#[derive(Clone)]
pub struct Pending {
    pub request: Request,
    pub due_ms: f64,
}

/// An action in a scheduler's line, and the host callback that will run it, if any.
pub struct Waiting {
    pub action: Id,
    pub batch: Option<Id>,
}

#[derive(Default)]
pub struct World {
    pub names: BTreeMap<Id, String>,
    pub scheduler_of: BTreeMap<Id, String>,
    /// Whether the program's own code is at the bottom of the stack.
    pub in_main: bool,
    pub stack: Vec<Id>,
    pub lines: BTreeMap<String, Vec<Waiting>>,
    pub host: Vec<Pending>,
    pub now_ms: f64,
    pub output: Vec<String>,
    pub mark: usize,
}

impl World {
    pub fn accept(&mut self, request: &Request) {
        if let Some(scheduler) = &request.scheduler {
            let name = match request.action {
                Some(action) => self.name(action).to_owned(),
                None if request.kind == Kind::Timer => format!("{scheduler}’s turn"),
                None => format!("{scheduler} batch"),
            };
            self.names.insert(request.id, name);
            self.scheduler_of.insert(request.id, scheduler.clone());
        }
        self.host.push(Pending {
            request: request.clone(),
            due_ms: self.now_ms + request.period_ms,
        });
    }

    pub fn find(&self, is_it: impl Fn(&Request) -> bool) -> Option<&Request> {
        let mut requests = self.host.iter().map(|pending| &pending.request);
        requests.rfind(|request| is_it(request))
    }

    pub fn remove(&mut self, id: Id) {
        self.host.retain(|pending| pending.request.id != id);
    }

    /// The request that stands for this scheduler's open batch. A timer repeats, so it has none.
    pub fn open_batch(&self, scheduler: &str) -> Option<&Request> {
        self.find(|request| {
            request.scheduler.as_deref() == Some(scheduler)
                && request.action.is_none()
                && request.kind != Kind::Timer
        })
    }

    pub fn batch_size(&self, batch: Id) -> usize {
        let waiting = self.lines.values().flatten();
        waiting.filter(|entry| entry.batch == Some(batch)).count()
    }

    pub fn is_in_line(&self, action: Id) -> bool {
        self.lines
            .values()
            .flatten()
            .any(|entry| entry.action == action)
    }

    pub fn leave_line(&mut self, action: Id) -> Option<Waiting> {
        let line = self.lines.get_mut(self.scheduler_of.get(&action)?)?;
        let position = line.iter().position(|entry| entry.action == action)?;
        Some(line.remove(position))
    }

    pub fn name(&self, id: Id) -> &str {
        self.names.get(&id).map_or("callback", String::as_str)
    }

    pub fn scheduler(&self, id: Id) -> &str {
        self.scheduler_of.get(&id).map_or("", String::as_str)
    }

    pub fn snapshot(&self, says: String, at: Option<[u32; 2]>) -> Step {
        let main = self.in_main.then(|| Item {
            label: "main".to_owned(),
            scheduler: None,
            note: None,
        });
        let mut stack = Vec::from_iter(main);
        stack.extend(self.stack.iter().map(|id| self.item(*id)));
        // A timer's callback and the action that it runs are one thing to a reader.
        stack.dedup();
        Step {
            says,
            at,
            now_ms: self.now_ms,
            stack,
            lines: self.lines.keys().map(|name| self.line(name)).collect(),
            microtasks: self.queue(Kind::Microtask),
            timers: self.queue(Kind::Timer),
            frames: self.queue(Kind::Frame),
            printed: self.output.len(),
            mark: self.mark,
        }
    }

    fn item(&self, id: Id) -> Item {
        Item {
            label: self.name(id).to_owned(),
            scheduler: self.scheduler_of.get(&id).cloned(),
            note: None,
        }
    }

    fn line(&self, scheduler: &str) -> Line {
        let part = |closed: bool| {
            let is_closed =
                |entry: &Waiting| entry.batch.is_some_and(|id| self.stack.contains(&id));
            let entries = self.lines[scheduler].iter();
            let entries = entries.filter(|entry| is_closed(entry) == closed);
            entries.map(|entry| self.item(entry.action)).collect()
        };
        Line {
            scheduler: scheduler.to_owned(),
            closed: part(true),
            waiting: part(false),
        }
    }

    fn queue(&self, kind: Kind) -> Vec<Item> {
        let mut queue = Vec::from_iter(self.host.iter().filter(|p| p.request.kind == kind));
        queue.sort_by(|a, b| a.due_ms.total_cmp(&b.due_ms));
        let item = |pending: &Pending| {
            let id = pending.request.id;
            let note = match self.stack.contains(&id) {
                true => "firing".to_owned(),
                false => format!("due {}", time(pending.due_ms)),
            };
            Item {
                note: (kind == Kind::Timer).then_some(note),
                ..self.item(id)
            }
        };
        queue.into_iter().map(item).collect()
    }
}

/// `Duration::MAX` is about 10²² ms.
pub fn time(ms: f64) -> String {
    match ms < 1e22 {
        true => format!("{} ms", (ms * 1e3).round() / 1e3),
        false => "never".to_owned(),
    }
}
