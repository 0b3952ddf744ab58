//! The rules, as `conformance/README.md` states them.

use std::fmt;

const README: &str = include_str!("../../../conformance/README.md");

/// An item of one of the README's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    Numbered(u8),
    /// A rule of the simulated host, by its first words.
    Host(&'static str),
    /// One of the cases of rule 10, by its first words.
    Stream(&'static str),
}

impl Rule {
    pub(crate) const ONE_PENDING_RUN: Self = Self::Numbered(1);
    pub(crate) const CANCELLING: Self = Self::Numbered(2);
    pub(crate) const INTERVAL: Self = Self::Numbered(3);
    pub(crate) const BATCH: Self = Self::Numbered(4);
    pub(crate) const QUEUE: Self = Self::Numbered(5);
    pub(crate) const FAILING_ACTION: Self = Self::Numbered(6);
    pub(crate) const SUBJECT: Self = Self::Numbered(7);
    pub(crate) const RE_ENTRY: Self = Self::Numbered(8);
    pub(crate) const OBSERVE_ON: Self = Self::Numbered(9);
    pub(crate) const ENDING: Self = Self::Stream("A stream sends");
    pub(crate) const TIME: Self = Self::Host("Time starts");
    pub(crate) const MICROTASKS: Self = Self::Host("Microtasks");
    pub(crate) const TIMERS: Self = Self::Host("Timers");
    pub(crate) const FRAMES: Self = Self::Host("A frame");
    pub(crate) const UNCAUGHT: Self = Self::Host("A failure that");
    pub(crate) const CURRENT: Self = Self::Host("A loop is the current");
    pub(crate) const DROPPED: Self = Self::Host("A loop that is dropped");
    pub(crate) const ONE_SHOT: Self = Self::Host("Work that is scheduled to run once");
}

/// A heading, and the rule's own lines under it.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, marker, words) = match *self {
            Self::Numbered(number) => (format!("rule {number}"), format!("{number}. "), ""),
            Self::Stream(words) => ("a rule of streams".to_owned(), "- ".to_owned(), words),
            Self::Host(words) => ("a rule of the host".to_owned(), "- ".to_owned(), words),
        };
        let start = format!("{marker}{words}");
        let mut lines = README.lines().skip_while(|line| !line.starts_with(&start));
        let first = lines.next().expect("the README has every rule");
        writeln!(f, "That breaks {name}, in conformance/README.md:\n")?;
        let rest = lines.take_while(|line| line.starts_with(' '));
        let mut lines = [&first[marker.len()..]].into_iter().chain(rest);
        lines.try_for_each(|line| writeln!(f, "    {}", line.trim()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_is_quoted_to_its_end_and_no_further() {
        for (rule, end) in [
            (Rule::ONE_PENDING_RUN, "then schedules anew."),
            (Rule::SUBJECT, "whoever pushed."),
            (Rule::RE_ENTRY, "arm the timer afterwards."),
            (Rule::OBSERVE_ON, "batch or line."),
            (Rule::ENDING, "has scheduled."),
            (Rule::Stream("`take`"), "subscribes."),
            (Rule::Stream("`subscribe_on`"), "pass at once."),
            (Rule::Stream("`observe_on`"), "still delivered."),
            (Rule::Stream("`timer`"), "sent its value."),
            (Rule::Stream("`delay`"), "drops them."),
            (Rule::Stream("A failure anywhere"), "all of it."),
            (Rule::CURRENT, "by a failure."),
            (Rule::DROPPED, "afterwards."),
            (Rule::ONE_SHOT, "with a parent."),
            (Rule::TIME, "not rounded up."),
            (Rule::MICROTASKS, "or frame callback."),
            (Rule::FRAMES, "the frame is forgotten."),
            (Rule::UNCAUGHT, "that is pending."),
        ] {
            assert!(rule.to_string().trim_end().ends_with(end), "{rule}");
        }
    }
}
