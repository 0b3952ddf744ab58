//! A host for a stream that is subscribed to before it has one, as in `run_async(p.last_value())`.
//!
//! It notes what it is asked for. The host on which the stream is first polled then takes over.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::iter::{from_fn, successors};
use std::panic::Location;
use std::rc::{Rc, Weak};
use std::task::Waker;
use std::time::Duration;

use super::context::{self, Context, Entered, Life};
use super::{FrameId, Host, MicrotaskId, NO_HOST, Task, TimerId, end_with_host, no_host};
use crate::Subscription;
use crate::first_panic::with_guard;

pub(crate) struct StandIn {
    role: Rc<Role>,
    made_at: &'static Location<'static>,
}

pub(super) struct Role {
    context: Rc<Context>,
    host: Rc<Requests>,
    /// Another stand-in that has taken over, since their streams share a source.
    joined: OnceCell<Rc<Role>>,
}

impl StandIn {
    /// `None` if a host is current.
    #[track_caller]
    pub(crate) fn if_needed() -> Option<Self> {
        if super::try_current().is_some() {
            return None;
        }
        let host = Rc::new_cyclic(|this| Requests {
            this: this.clone(),
            ..Requests::default()
        });
        let context = Rc::new(Context::new(Some(host.clone()), Life::StandingIn));
        let joined = OnceCell::new();
        let role = Rc::new(Role {
            context,
            host,
            joined,
        });
        role.context.role.get_or_init(|| Rc::downgrade(&role));
        let made_at = Location::caller();
        Some(Self { role, made_at })
    }

    pub(crate) fn enter(stand_in: Option<&Self>, work: impl FnOnce()) {
        with_guard(stand_in.map(|it| Entered::new(&it.role.context)), work);
    }

    /// Hands over to the current host, and returns whether it has one now. Without one, `reader` is
    /// woken by the next request, and a request that is waiting is a panic: it could never be met.
    pub(crate) fn hand_over(&self, reader: &Waker) -> bool {
        let role = self.role.latest();
        if super::is_running() {
            role.give_to_current();
        }
        if role.host.real.get().is_some() {
            return true;
        }
        if !role.host.entries.borrow().is_empty() {
            no_host(&format!("{NO_HOST}, for the stream at {}", self.made_at));
        }
        self.role.host.reader.set(Some(reader.clone()));
        false
    }
}

/// If `home` is a stand-in's, the current host takes over, or the current stand-in joins it.
pub(super) fn share(home: &Context) {
    let role_of = |context: &Context| Some(context.role.get()?.upgrade()?.latest().clone());
    let (Some(role), Some(current)) = (role_of(home), context::current_context()) else {
        return;
    };
    match role_of(&current) {
        Some(other) if Rc::ptr_eq(&role, &other) || role.host.real.get().is_some() => {}
        Some(other) if other.host.real.get().is_some() => role.join(other),
        // The newcomer joins the first, so that many subscribers make no long chain.
        Some(other) => other.join(role),
        None => role.give_to_current(),
    }
}

impl Role {
    fn latest(self: &Rc<Self>) -> &Rc<Self> {
        successors(Some(self), |it| it.joined.get())
            .last()
            .unwrap_or(self)
    }

    fn join(&self, other: Rc<Self>) {
        let entered = Entered::new(&self.joined.get_or_init(|| other).context);
        with_guard(Some(entered), || self.give_to_current());
    }

    fn give_to_current(&self) {
        let Some(context) = context::current_context() else {
            return;
        };
        if self.context.successor.set(context).is_err() {
            return;
        }
        self.host.real.get_or_init(super::current);
        for stream in from_fn(|| self.context.dependents.borrow_mut().pop_front()) {
            stream.upgrade().inspect(|it| end_with_host(&it.handle()));
        }
        let numbers = Vec::from_iter(self.host.entries.borrow().keys().copied());
        numbers.into_iter().for_each(|it| self.host.pass_on(it));
    }
}

/// Tasks that no host has taken over hold this one, which holds them.
impl Drop for Role {
    fn drop(&mut self) {
        if self.host.real.get().is_none() {
            let entries = from_fn(|| self.host.entries.borrow_mut().pop_first());
            let tasks = entries.filter_map(|(_, entry)| entry.task);
            self.context.shut_down(|| tasks.for_each(|it| it.abandon()));
        }
    }
}

/// An action keeps the host that it began on, so this goes on passing its requests to the real one.
#[derive(Default)]
struct Requests {
    real: OnceCell<Rc<dyn Host>>,
    /// By the ids that we gave out.
    entries: RefCell<BTreeMap<u64, Entry>>,
    issued: Cell<u64>,
    reader: Cell<Option<Waker>>,
    this: Weak<Self>,
}

struct Entry {
    kind: Kind,
    /// Until the real host has it, under `id`.
    task: Option<Rc<dyn Task>>,
    id: u64,
}

#[derive(Clone, Copy)]
enum Kind {
    Interval(Duration),
    Microtask,
    Frame,
}

impl Requests {
    fn add(&self, kind: Kind, task: Rc<dyn Task>) -> u64 {
        let (number, task) = (self.issued.replace(self.issued.get() + 1), Some(task));
        (self.entries.borrow_mut()).insert(number, Entry { kind, task, id: 0 });
        self.pass_on(number);
        self.reader.take().into_iter().for_each(Waker::wake);
        number
    }

    fn pass_on(&self, number: u64) {
        let Some(real) = self.real.get() else { return };
        let taken = self.edit(number, |entry| Some((entry.kind, entry.task.take()?)));
        let Some((kind, task)) = taken.flatten() else {
            return;
        };
        let once = |task| Rc::new(OneShot(task, self.this.clone(), number));
        let id = match kind {
            Kind::Interval(period) => real.set_interval(period, task).0,
            Kind::Microtask => real.queue_microtask(once(task)).0,
            Kind::Frame => real.request_frame(once(task)).0,
        };
        self.edit(number, |entry| entry.id = id);
    }

    fn withdraw(&self, number: u64) {
        let entry = self.entries.borrow_mut().remove(&number);
        if let (
            Some(real),
            Some(Entry {
                kind,
                task: None,
                id,
            }),
        ) = (self.real.get(), entry)
        {
            match kind {
                Kind::Interval(_) => real.clear_interval(TimerId(id)),
                Kind::Microtask => real.cancel_microtask(MicrotaskId(id)),
                Kind::Frame => real.cancel_frame(FrameId(id)),
            }
        }
    }

    fn edit<R>(&self, number: u64, edit: impl FnOnce(&mut Entry) -> R) -> Option<R> {
        self.entries.borrow_mut().get_mut(&number).map(edit)
    }
}

/// A task that forgets its entry when it runs.
struct OneShot(Rc<dyn Task>, Weak<Requests>, u64);

impl Task for OneShot {
    fn execute(self: Rc<Self>) {
        self.1
            .upgrade()
            .inspect(|it| drop(it.entries.borrow_mut().remove(&self.2)));
        self.0.clone().execute();
    }

    fn abandon(&self) {
        self.0.abandon();
    }
}

impl Host for Requests {
    /// The newest host is the likeliest to take over, and one that is yet to be made starts at zero.
    fn now(&self) -> Duration {
        let host = self.real.get().cloned().or_else(context::newest_host);
        host.map_or(Duration::ZERO, |host| host.now())
    }

    fn set_interval(&self, period: Duration, task: Rc<dyn Task>) -> TimerId {
        TimerId(self.add(Kind::Interval(period), task))
    }

    fn clear_interval(&self, id: TimerId) {
        self.withdraw(id.0);
    }

    fn period(&self, id: TimerId) -> Option<Duration> {
        match self.edit(id.0, |entry| entry.kind)? {
            Kind::Interval(period) => Some(period),
            Kind::Microtask | Kind::Frame => None,
        }
    }

    fn queue_microtask(&self, task: Rc<dyn Task>) -> MicrotaskId {
        MicrotaskId(self.add(Kind::Microtask, task))
    }

    fn cancel_microtask(&self, id: MicrotaskId) {
        self.withdraw(id.0);
    }

    fn request_frame(&self, task: Rc<dyn Task>) -> FrameId {
        FrameId(self.add(Kind::Frame, task))
    }

    fn cancel_frame(&self, id: FrameId) {
        self.withdraw(id.0);
    }

    fn frame_number(&self) -> u64 {
        self.real.get().map_or(0, |real| real.frame_number())
    }

    fn waker(&self, task: Rc<dyn Task>, until: &Subscription) -> Waker {
        let real = self.real.get().unwrap_or_else(|| no_host(NO_HOST));
        real.waker(task, until)
    }
}
