//! Cutting a stream into spans of time. `buffer_time` and `window_time` are both this.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::iter::from_fn;
use std::rc::Rc;
use std::time::Duration;

use super::Alarm;
use crate::Subscription;
use crate::observable::{Mailbox, Observable, Observer, Recipient};
use crate::operators::execute_schedule_repeat;
use crate::scheduler::Scheduler;
use crate::subscription::{Container, Gate};

/// When spans open and finish.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    length: Duration,
    /// Without it, each span opens as the one before it finishes.
    pub(super) every: Option<Duration>,
    max_size: usize,
}

impl Plan {
    pub(super) fn new(length: Duration) -> Self {
        Self {
            length,
            every: None,
            max_size: usize::MAX,
        }
    }

    #[track_caller]
    pub(super) fn set_max_size(&mut self, max_size: usize) {
        assert!(max_size > 0, "`max_size` must be at least 1");
        self.max_size = max_size;
    }
}

/// What becomes of the values in a span.
pub(super) trait Collector<T, E>: 'static {
    #[cfg(feature = "tracing")]
    const OPERATOR: &'static str;
    /// For the source, while spans end by time. A pause would otherwise leave each nearly empty.
    const SLACK: u8 = 0;
    type Contents;
    fn open(&mut self, expected: usize) -> Self::Contents;
    /// Makes the value for a span that overlaps another.
    fn copy(&self, value: &T) -> T;
    fn add(contents: &mut Self::Contents, value: T);
    fn size(contents: &Self::Contents) -> usize;
    /// The `Vec` that `add` pushes to, if that is all that it does.
    fn as_buffer(_contents: &mut Self::Contents) -> Option<&mut Vec<T>> {
        None
    }
    /// Called when every open span has had a value.
    fn added(&self) {}
    fn finish(&mut self, contents: Self::Contents);
    /// Ends a span that is empty only because the source is paused.
    fn discard(&mut self, contents: Self::Contents) {
        self.finish(contents);
    }
    fn end(self, open: impl Iterator<Item = Self::Contents>, ending: Result<(), E>);
}

/// Subscribes to `source`, and hands its values to `collector` span by span.
pub(super) fn collect_in_spans<S: Observable, C: Collector<S::Item, S::Error>, Sch: Scheduler>(
    source: S,
    plan: Plan,
    scheduler: Sch,
    collector: C,
    stream: &Subscription,
) {
    let unarmed = Unarmed::default();
    let part = Container::of(stream).child();
    part.watch(drop);
    let spans = Spans {
        source: part.clone(),
        collector: Some(collector),
        open: VecDeque::new(),
        finished: 0,
        expected: 0,
        plan,
        stream: Container::of(stream),
        unarmed: unarmed.clone(),
        spare: Vec::new(),
        scheduler: scheduler.clone(),
    };
    let timed = Rc::new(TimedSpans {
        spans: Mailbox::new(spans, Some(Gate::new(part.clone()))),
        unarmed,
        length: plan.length,
    });
    if let Some(every) = plan.every {
        let this = timed.clone();
        trace!(stream.scheduling_for(C::OPERATOR));
        execute_schedule_repeat(stream, &scheduler, every, move || {
            this.send(|()| Event::Open, ())
        });
    }
    timed.send(|()| Event::Open, ());
    source.attach(timed, &part.handle());
}

/// The number of each span whose alarm has yet to be set.
type Unarmed<Sch> = Rc<RefCell<VecDeque<(u64, Alarm<Sch>)>>>;

struct TimedSpans<T, E, C: Collector<T, E>, Sch> {
    spans: Mailbox<Event<T, E>, Spans<T, E, C, Sch>>,
    unarmed: Unarmed<Sch>,
    length: Duration,
}

impl<T: 'static, E: 'static, C, Sch> Observer<T, E> for Rc<TimedSpans<T, E, C, Sch>>
where
    C: Collector<T, E>,
    Sch: Scheduler,
{
    #[inline]
    fn on_next(&mut self, value: T) {
        self.send(Event::Next, value);
    }

    #[inline(always)]
    fn lend_buffer(&mut self, fill: impl FnOnce(&mut Vec<T>, usize)) {
        if self.spans.peek(|spans| spans.spare_room().is_some()) == Some(true) {
            self.spans.hold(|spans| {
                if let Some((buffer, room)) = spans.and_then(Spans::spare_room) {
                    fill(buffer, room);
                }
            });
            self.arm();
        }
    }

    fn on_error(self, error: E) {
        self.send(Event::End, Err(error));
    }

    fn on_complete(self) {
        self.send(Event::End, Ok(()));
    }
}

impl<T: 'static, E: 'static, C: Collector<T, E>, Sch: Scheduler> TimedSpans<T, E, C, Sch> {
    /// Sets alarms when the event is over, so that one that the queue runs at once is not put off.
    #[inline(always)]
    fn send<V>(self: &Rc<Self>, event: impl FnOnce(V) -> Event<T, E>, contents: V) {
        self.spans.send_as(event, contents);
        if !self.unarmed.borrow().is_empty() {
            self.arm();
        }
    }

    #[inline(never)]
    fn arm(self: &Rc<Self>) {
        for (number, alarm) in from_fn(|| self.unarmed.borrow_mut().pop_front()) {
            let this = self.clone();
            trace!(alarm.stream().scheduling_for(C::OPERATOR));
            alarm.set(self.length, move || this.send(Event::Expire, number));
        }
    }
}

/// Events are handled one at a time, so a value pushed by a handler finds the next span open.
enum Event<T, E> {
    Open,
    Next(T),
    /// Time is up for the span with this number.
    Expire(u64),
    End(Result<(), E>),
}

struct Spans<T, E, C: Collector<T, E>, Sch> {
    collector: Option<C>,
    source: Rc<Container>,
    /// Oldest first, which is the order in which they fill up and run out of time.
    open: VecDeque<Span<C::Contents, Sch>>,
    finished: u64,
    /// How many values the next span is likely to get.
    expected: usize,
    plan: Plan,
    stream: Rc<Container>,
    unarmed: Unarmed<Sch>,
    /// Those of the spans that have ended.
    spare: Vec<Alarm<Sch>>,
    scheduler: Sch,
}

struct Span<Contents, Sch> {
    contents: Contents,
    alarm: Alarm<Sch>,
}

impl<T, E, C: Collector<T, E>, Sch: Scheduler> Recipient<Event<T, E>> for Spans<T, E, C, Sch> {
    #[inline(always)]
    fn receive(&mut self, event: Event<T, E>) {
        let stream = self.stream.clone();
        stream.protect(
            #[inline(always)]
            || match event {
                _ if stream.is_closed() => {}
                Event::Open => self.open_next(),
                Event::Next(value) => self.add(value),
                Event::Expire(number) if number >= self.finished => self.expire(number),
                Event::Expire(_) => {}
                Event::End(ending) => self.end(ending),
            },
        );
    }
}

impl<T, E, C: Collector<T, E>, Sch: Scheduler> Spans<T, E, C, Sch> {
    /// The only open buffer, and how many more values would not fill it.
    #[inline(always)]
    fn spare_room(&mut self) -> Option<(&mut Vec<T>, usize)> {
        let lone = (self.open.len() == 1).then(|| &mut self.open[0].contents)?;
        let room = self.plan.max_size - C::size(lone) - 1;
        C::as_buffer(lone).zip((room > 0).then_some(room))
    }

    fn open_next(&mut self) {
        let Some(contents) = self.collector.as_mut().map(|it| it.open(self.expected)) else {
            return;
        };
        let number = self.finished + self.open.len() as u64;
        let new = || Alarm::new(self.scheduler.clone(), &self.stream.handle());
        let alarm = self.spare.pop().unwrap_or_else(new);
        self.unarmed.borrow_mut().push_back((number, alarm.clone()));
        self.open.push_back(Span { contents, alarm });
    }

    /// Gives `value` to every span that is open now. Only the newest gets it without a copy.
    #[inline(always)]
    fn add(&mut self, value: T) {
        if self.open.len() > 1 {
            self.add_to_older(&value);
        }
        if let Some(newest) = self.open.len().checked_sub(1) {
            self.add_to(newest, value);
            self.collector.iter().for_each(C::added);
        }
    }

    #[inline(never)]
    fn add_to_older(&mut self, value: &T) {
        for newer in (1..self.open.len()).rev() {
            if let Some(copy) = self.collector.as_ref().map(|it| it.copy(value)) {
                self.add_to(self.open.len() - 1 - newer, copy);
            }
        }
    }

    #[inline(always)]
    fn add_to(&mut self, position: usize, value: T) {
        let span = &mut self.open[position];
        C::add(&mut span.contents, value);
        if C::size(&span.contents) >= self.plan.max_size {
            self.close_full();
        }
    }

    #[inline(never)]
    fn close_full(&mut self) {
        self.source.flags.slack.set(0);
        self.expected = self.plan.max_size;
        self.close_oldest(C::finish);
    }

    /// Empty spans would keep the consumer behind, and so the source paused, for ever.
    fn expire(&mut self, number: u64) {
        self.source.flags.slack.set(C::SLACK);
        self.expected = 0;
        let is_void = |span: &&Span<_, _>| C::size(&span.contents) == 0 && self.source.is_stalled();
        match self.open.front().filter(is_void) {
            None => self.close_oldest(C::finish),
            Some(_) if self.plan.every.is_some() => self.close_oldest(C::discard),
            Some(span) => (self.unarmed.borrow_mut()).push_back((number, span.alarm.clone())),
        }
    }

    fn close_oldest(&mut self, close: impl FnOnce(&mut C, C::Contents)) {
        if let (Some(collector), Some(span)) = (&mut self.collector, self.open.pop_front()) {
            (self.unarmed.borrow_mut()).retain(|(number, _)| *number != self.finished);
            self.finished += 1;
            span.alarm.clear();
            self.spare.push(span.alarm);
            close(collector, span.contents);
        }
        if self.plan.every.is_none() {
            self.open_next();
        }
    }

    fn end(&mut self, ending: Result<(), E>) {
        if let Some(collector) = self.collector.take() {
            collector.end(self.open.drain(..).map(|span| span.contents), ending);
        }
    }
}
