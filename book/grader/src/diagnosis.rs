//! Which rule a wrong trace breaks, judged from its first wrong line and the program's text.

use conformance_core::streams::{Operator, Pipeline, Source};
use conformance_core::{Case, Kind, Step};

use crate::cases::{all_steps, lists};
use crate::rules::Rule;

/// `None` if the trace is right.
pub(crate) fn broken_rule(case: &Case, yours: &[String]) -> Option<Rule> {
    let at = first_difference(&case.expect, yours)?;
    let difference = Difference {
        steps: all_steps(&case.program.steps),
        expected: case.expect.iter().map(|line| split(line)).collect(),
        yours: yours.iter().map(|line| split(line)).collect(),
        at,
    };
    Some(difference.rule())
}

pub(crate) fn first_difference(expected: &[String], yours: &[String]) -> Option<usize> {
    (0..expected.len().max(yours.len())).find(|&row| expected.get(row) != yours.get(row))
}

#[derive(Clone, Copy, Default)]
struct Line<'a> {
    time: &'a str,
    text: &'a str,
}

fn split(line: &str) -> Line<'_> {
    let (time, text) = line.split_once(' ').unwrap_or_default();
    Line { time, text }
}

struct Difference<'a> {
    /// Every step of the program, at any depth.
    steps: Vec<&'a Step>,
    expected: Vec<Line<'a>>,
    yours: Vec<Line<'a>>,
    at: usize,
}

impl<'a> Difference<'a> {
    fn rule(&self) -> Rule {
        let (wanted, got) = self.lines();
        let suspects = match self.surplus(got.text) > 0 {
            true => [got.text, wanted.text],
            false => [wanted.text, got.text],
        };
        let writers = Vec::from_iter(suspects.into_iter().filter_map(|text| self.writer(text)));
        let rules = Vec::from_iter(writers.iter().filter_map(|step| match step {
            Step::Schedule { id, on, ms, .. } => Some(self.for_action(id, *on, ms.0.is_zero())),
            Step::Subscribe { to, .. } => Some(self.for_subscriber(to)),
            _ => None,
        }));
        // Of two lines that swap places, one may have a rule about just that.
        let scheduled = rules
            .iter()
            .copied()
            .min_by_key(|rule| !matches!(*rule, Rule::OBSERVE_ON | Rule::FRAMES));
        let failure = self.for_failure(scheduled.is_none() && !writers.is_empty());
        failure
            .or(scheduled)
            .unwrap_or_else(|| self.for_host(&writers))
    }

    /// The first expected line that differs, and the reader's.
    fn lines(&self) -> (Line<'a>, Line<'a>) {
        let at = |lines: &[Line<'a>]| lines.get(self.at).copied().unwrap_or_default();
        (at(&self.expected), at(&self.yours))
    }

    /// How many more times the reader's trace has `text` than it should.
    fn surplus(&self, text: &str) -> isize {
        let count = |lines: &[Line]| lines.iter().filter(|line| line.text == text).count() as isize;
        count(&self.yours) - count(&self.expected)
    }

    /// The step that traces `text`.
    fn writer(&self, text: &str) -> Option<&'a Step> {
        self.steps.iter().copied().find(|step| match step {
            Step::Log { text: own } => own == text,
            Step::Schedule { id, .. } => **id == *text,
            Step::Subscribe { id, .. } => text.split_once(' ').is_some_and(|it| it.0 == &**id),
            _ => false,
        })
    }

    /// For each step that `matches`, the step whose callback performs it. Skips the top level.
    fn owners(&self, matches: impl Fn(&Step) -> bool) -> Vec<&'a Step> {
        let owns = |step: &&Step| lists(step).iter().any(|list| list.iter().any(&matches));
        self.steps.iter().copied().filter(owns).collect()
    }

    fn has(&self, matches: impl Fn(&Step) -> bool) -> bool {
        self.steps.iter().copied().any(matches)
    }

    /// A difference is put down to a failure once one has happened, or is due in that instant.
    fn for_failure(&self, is_about_logs: bool) -> Option<Rule> {
        let now = self.lines().0.time;
        let lines = self.expected.iter().enumerate();
        let so_far = lines.filter(|(row, line)| *row <= self.at || line.time == now);
        let mut failures =
            so_far.filter_map(|(row, it)| Some((row, it.text.strip_prefix("uncaught ")?)));
        let (row, message) = failures.next_back()?;
        let owners = self.owners(|step| matches!(step, Step::Fail { text } if text == message));
        Some(match owners.first() {
            _ if row < self.at && is_about_logs => Rule::UNCAUGHT,
            Some(Step::Schedule { .. }) => Rule::FAILING_ACTION,
            Some(Step::Subscribe { to, .. }) if is_subject(to) => Rule::SUBJECT,
            Some(Step::Subscribe { to, .. }) => for_stages(to),
            _ => Rule::UNCAUGHT,
        })
    }

    fn for_action(&self, action: &str, on: Kind, is_undelayed: bool) -> Rule {
        let moves = |step: &Step| matches!(step, Step::Reschedule { id, .. } if **id == *action);
        let is_self = |step: &&Step| matches!(step, Step::Schedule { id, .. } if **id == *action);
        let own_moves = self.owners(moves).into_iter().any(|step| is_self(&step));
        let is_moved = self.has(moves);
        let is_cancelled = self.has(|step| matches!(step, Step::Cancel { id } if **id == *action));
        let has_run = self.expected[..self.at]
            .iter()
            .any(|line| line.text == action);
        let drops_delay = |step: &Step| {
            moves(step) && matches!(step, Step::Reschedule { ms, .. } if ms.0.is_zero())
        };
        let is_undelayed = is_undelayed || self.has(drops_delay);
        let surplus = self.surplus(action);
        match on {
            // It ran at once, before anything could cancel it.
            Kind::Queue if is_undelayed && !is_moved => Rule::QUEUE,
            _ if surplus > 0 && is_cancelled => Rule::CANCELLING,
            Kind::Queue if is_moved && surplus > 0 => Rule::ONE_PENDING_RUN,
            _ if is_moved && !own_moves && surplus < 0 && has_run => Rule::CANCELLING,
            _ if is_moved && !own_moves && surplus > 0 => Rule::ONE_PENDING_RUN,
            Kind::Async if is_moved && !own_moves && !has_run => Rule::ONE_PENDING_RUN,
            Kind::Queue => Rule::QUEUE,
            Kind::Frame if is_undelayed && self.is_frame_mistimed() => Rule::FRAMES,
            Kind::Asap | Kind::Frame if is_undelayed => Rule::BATCH,
            _ => Rule::INTERVAL,
        }
    }

    /// Whether the frame itself came at the wrong moment, whatever batch it ran.
    fn is_frame_mistimed(&self) -> bool {
        let (wanted, got) = self.lines();
        let is_frame = |text| {
            matches!(
                self.writer(text),
                Some(Step::Schedule {
                    on: Kind::Frame,
                    ..
                })
            )
        };
        if wanted.text != got.text {
            let is_swap = self.surplus(wanted.text) == 0 && self.surplus(got.text) == 0;
            return is_swap && is_frame(wanted.text) != is_frame(got.text);
        }
        let is_first = !self.expected[..self.at]
            .iter()
            .any(|line| is_frame(line.text));
        is_first || !got.time.parse().is_ok_and(|ms: u64| ms.is_multiple_of(16))
    }

    fn for_subscriber(&self, to: &Pipeline) -> Rule {
        let (wanted, got) = self.lines();
        let feeds = |step: &Step| matches!(step, Step::Next { .. } | Step::Subscribe { .. });
        let is_handler = |step: &&Step| matches!(step, Step::Subscribe { .. });
        let is_re_entrant = self.owners(feeds).iter().any(is_handler);
        let is_plain = to.pipe.iter().all(|it| matches!(it, Operator::Take { .. }));
        let observes = to
            .pipe
            .iter()
            .any(|it| matches!(it, Operator::ObserveOn { .. }));
        let is_swap = wanted.time == got.time
            && self.surplus(wanted.text) == 0
            && self.surplus(got.text) == 0;
        let ends = |line: Line| matches!(line.text.split(' ').nth(1), Some("complete" | "error"));
        let is_cancelled = self.has(|step| matches!(step, Step::Cancel { .. }));
        let is_about_ending =
            ends(wanted) || ends(got) || (is_cancelled && self.surplus(got.text) > 0);
        match to.source {
            _ if observes && is_swap => Rule::OBSERVE_ON,
            // An undelayed interval is only an action that reschedules itself.
            Source::Interval {
                ms,
                on: Kind::Frame,
            } if ms.0.is_zero() && self.at > 0 && wanted.text == got.text => Rule::BATCH,
            Source::Subject { .. } if is_plain && !is_about_ending => Rule::SUBJECT,
            _ if is_re_entrant && !is_about_ending => Rule::RE_ENTRY,
            _ => for_stages(to),
        }
    }

    /// For a difference in `log` lines, or in when the loop went idle.
    fn for_host(&self, logs: &[&Step]) -> Rule {
        let (wanted, got) = self.lines();
        let owners = self.owners(|step| logs.iter().any(|log| std::ptr::eq(*log, step)));
        let by_owner = owners.iter().find_map(|owner| match owner {
            Step::Microtask { .. } => Some(Rule::MICROTASKS),
            Step::Subscribe { to, .. } => Some(self.for_subscriber(to)),
            _ => None,
        });
        match by_owner {
            _ if logs.is_empty() => self.for_leftover(),
            _ if wanted.text == got.text => Rule::TIME,
            Some(rule) => rule,
            None => Rule::TIMERS,
        }
    }

    /// Everything ran as it should, but a request was left with the host.
    fn for_leftover(&self) -> Rule {
        let is_frame = |step: &Step| matches!(step, Step::Schedule { on: Kind::Frame, ms, .. } if ms.0.is_zero());
        if self.has(|step| matches!(step, Step::Subscribe { .. })) {
            Rule::ENDING
        } else if self.reschedules_after_cancel() {
            Rule::CANCELLING
        } else if self.has(is_frame) && !self.lines().1.text.is_empty() {
            Rule::BATCH
        } else if self.has(|step| matches!(step, Step::Schedule { .. })) {
            Rule::INTERVAL
        } else if self.has(|step| matches!(step, Step::Timeout { .. })) {
            Rule::TIMERS
        } else {
            Rule::TIME
        }
    }

    fn reschedules_after_cancel(&self) -> bool {
        self.steps.windows(2).any(|pair| match pair {
            [Step::Cancel { id }, Step::Reschedule { id: same, .. }] => id == same,
            _ => false,
        })
    }
}

/// The rule for the stage that the book builds last, since the others have passed an earlier check.
fn for_stages(pipeline: &Pipeline) -> Rule {
    let has = |is_it: fn(&Operator) -> bool| pipeline.pipe.iter().any(is_it);
    match pipeline.source {
        _ if has(|it| matches!(it, Operator::Delay { .. })) => Rule::Stream("`delay`"),
        Source::Timer { .. } | Source::Interval { .. } => Rule::Stream("`timer`"),
        _ if has(|it| matches!(it, Operator::ObserveOn { .. })) => Rule::Stream("`observe_on`"),
        _ if has(|it| matches!(it, Operator::SubscribeOn { .. })) => Rule::Stream("`subscribe_on`"),
        _ if has(|it| matches!(it, Operator::Take { .. })) => Rule::Stream("`take`"),
        _ => Rule::ENDING,
    }
}

fn is_subject(pipeline: &Pipeline) -> bool {
    matches!(pipeline.source, Source::Subject { .. })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A built-in case, the trace that a typical mistake gives, and the rule to quote.
    #[rustfmt::skip]
    const MISTAKES: [(&str, &str, Rule); 15] = [
        ("time jumps to a timeout", "0 timer, 0 idle", Rule::TIME),
        ("microtasks run first in, first out", "0 c, 0 b, 0 a, 0 idle", Rule::MICROTASKS),
        ("microtasks run between two timers", "10 second, 10 microtask, 10 idle", Rule::MICROTASKS),
        ("timers with one deadline run in order", "10 c, 10 b, 10 a, 10 idle", Rule::TIMERS),
        ("timers outlive a failing program", "0 uncaught boom, 0 idle", Rule::UNCAUGHT),
        ("a kept interval is armed after a timer set in its run", "10 a, 20 a, 20 timer, 20 idle", Rule::INTERVAL),
        ("a frame comes at the next multiple of 16", "21 a, 21 idle", Rule::FRAMES),
        ("a frame requested on a multiple of 16 waits for the next", "16 a, 16 idle", Rule::FRAMES),
        ("frame moved from a delay to none stops its timer", "17 a, 17 idle", Rule::FRAMES),
        ("work scheduled in a frame waits for the next", "16 a, 16 b, 16 idle", Rule::BATCH),
        ("a subject feeds its subscribers in order", "0 b next 1, 0 a next 1, 0 idle", Rule::SUBJECT),
        ("a failing subscriber is unsubscribed", "0 s next 1, 0 uncaught boom, 5 s next 2, 5 idle", Rule::SUBJECT),
        ("a value pushed by a handler waits for it", "0 s next 1, 0 s next 2, 0 returned, 0 idle", Rule::SUBJECT),
        ("observe_on takes a place for each value", "0 s next 1, 0 s next 2, 0 a, 0 idle", Rule::OBSERVE_ON),
        ("take stops its source", "5 s next 1, 5 s complete, 50 idle", Rule::ENDING),
    ];

    #[test]
    fn typical_mistakes_get_their_rule() {
        let cases = crate::built_in_cases();
        for (name, trace, rule) in MISTAKES {
            let case = cases.iter().find(|case| case.name == name).expect(name);
            let trace = Vec::from_iter(trace.split(", ").map(str::to_owned));
            assert_eq!(broken_rule(case, &trace), Some(rule), "{name}");
        }
    }
}
