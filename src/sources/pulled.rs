//! A source that is asked for each value, and so can wait: a stream, a channel or a worker.

use std::mem::replace;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use crate::Subscription;
use crate::host::{Errands, FirstPoll, Task, poll_on_host};
use crate::observable::{Guarded, Observer, Waiter, end, on_behalf_of};
use crate::subscription::{Container, Kind, closed_gate_count};

/// How many values a source that is always ready sends before it lets other work run.
const VALUES_PER_POLL: usize = 128;

pub(crate) enum Pulled<T, E> {
    Value(T),
    End(Result<(), E>),
}

pub(crate) trait Pull<T, E>: 'static {
    fn pull(&mut self, cx: &mut Context<'_>) -> Poll<Pulled<T, E>>;
    /// Says, before the first `pull`, that it is on one of our loops.
    fn start(&mut self, _errands: &Rc<Errands>) {}
    /// Says that nobody waits for a value, until the next `pull`.
    fn pause(&mut self) {}
}

/// Pulls `source` on the current host, whenever it is ready and `observer` has room.
pub(crate) fn pump<T: 'static, E: 'static>(
    source: impl Pull<T, E>,
    observer: impl Observer<T, E>,
    subscription: &Subscription,
) {
    let mut pump = Pump {
        source,
        out: Some(Guarded::new(observer, subscription)),
        held: None,
        sent: 0,
        waiter: None,
        has_started: false,
        errands: None,
    };
    poll_on_host(
        Container::of(subscription),
        FirstPoll::WakeUp,
        move |cx, task| {
            // Only the first poll is sure to come from its own loop.
            if !replace(&mut pump.has_started, true) {
                pump.errands = Errands::of_running_loop().inspect(|it| pump.source.start(it));
            }
            pump.poll(cx, task);
        },
    );
}

struct Pump<S, T, O> {
    source: S,
    out: Option<Guarded<O>>,
    /// It pauses with a value in hand. So a source that has ended or is silent never seems paused.
    held: Option<T>,
    /// Since the loop last had a turn.
    sent: usize,
    waiter: Option<Rc<Waiter>>,
    /// Those of its loop, if that is one of ours.
    errands: Option<Rc<Errands>>,
    has_started: bool,
}

impl<S, T: 'static, O> Pump<S, T, O> {
    // ANCHOR: poll
    fn poll<E>(&mut self, cx: &mut Context<'_>, task: &Rc<dyn Task>)
    where
        S: Pull<T, E>,
        O: Observer<T, E>,
    {
        let Some(out) = &mut self.out else { return };
        let part = out.part().clone();
        let mut ahead = self.held.take().map(|it| Poll::Ready(Pulled::Value(it)));
        while !part.is_closed() {
            let pull = || on_behalf_of(&part, || self.source.pull(cx));
            let value = match ahead.take().unwrap_or_else(pull) {
                Poll::Pending => return self.sent = 0,
                Poll::Ready(Pulled::End(ending)) => return self.end(ending),
                Poll::Ready(Pulled::Value(value)) => value,
            };
            if let Some(gate) = part.closed_gate(Kind::Stream) {
                self.held = Some(value);
                self.source.pause();
                return self.wait(&gate, task, cx.waker());
            }
            out.on_next(value);
            self.sent += 1;
            out.lend_buffer(|buffer, room| {
                let (before, room) = (buffer.len(), room.min(VALUES_PER_POLL - self.sent));
                ahead = on_behalf_of(&part, || fill(buffer, room, &mut self.source, &part, cx));
                self.sent += buffer.len() - before;
            });
            if self.sent == VALUES_PER_POLL {
                self.sent = 0;
                return cx.waker().wake_by_ref();
            }
        }
    }
    // ANCHOR_END: poll

    fn end<E>(&mut self, ending: Result<(), E>)
    where
        O: Observer<T, E>,
    {
        if let Some(out) = self.out.take() {
            end(out, ending);
        }
    }

    fn wait(&mut self, gate: &Rc<Container>, task: &Rc<dyn Task>, waker: &Waker) {
        let Some(out) = &self.out else { return };
        let waiter = self.waiter.get_or_insert_with(|| Waiter::new(out.part()));
        if waiter.is_waiting() {
            return;
        }
        let errands = self.errands.as_ref();
        let (task, dormant) = (task.clone(), errands.map(|it| it.keep_dormant(waker)));
        waiter.wait(gate, Kind::Stream, move || {
            task.execute();
            drop(dormant);
        });
    }
}

// ANCHOR: fill
/// Pulls up to `room` values straight into `buffer`. Returns what came that must go the long way.
#[inline(never)]
fn fill<T, E>(
    buffer: &mut Vec<T>,
    room: usize,
    source: &mut impl Pull<T, E>,
    part: &Rc<Container>,
    cx: &mut Context<'_>,
) -> Option<Poll<Pulled<T, E>>> {
    if part.closed_gate(Kind::Stream).is_some() {
        return None;
    }
    let gates = closed_gate_count();
    let may_go_on = || !part.is_closed() && closed_gate_count() == gates;
    for _ in 0..room {
        match source.pull(cx) {
            Poll::Ready(Pulled::Value(value)) if may_go_on() => buffer.push(value),
            other => return Some(other),
        }
    }
    None
}
// ANCHOR_END: fill
