//! Saying what a stream should send, and checking it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::{self, Debug};
use std::rc::Rc;
use std::time::Duration;

use super::error::or_fail;
use super::parse::Event;
use super::recording::Timed;
use super::report::{self, Shown, first_difference, show};
use super::source::{DEFAULT_ERROR, value_map};
use super::test::Check;
use super::{Marbles, Recording, Source, Timeline};
use crate::Subscription;
use crate::observable::{Notification, Observable};

/// A stream under test, waiting to be told what it should send. If it never is, the test fails.
///
/// Made by [`Marbles::expect`].
#[must_use = "say what to expect, with `to_be` or `to_equal`"]
pub struct Expect<'m, T, E> {
    pub(super) test: &'m Marbles,
    pub(super) check: Rc<RefCell<Check>>,
    pub(super) actual: Recording<T, E>,
    pub(super) start: Duration,
    pub(super) subscription: Subscription,
}

/// An expected marble, whose characters can still be given meanings.
///
/// Made by [`Expect::to_be`].
pub struct Expected<'m, T, E> {
    wanted: Rc<RefCell<Wanted<T, E>>>,
    /// Holding this rules out a flush, and so a change after the check.
    _test: &'m Marbles,
}

struct Wanted<T, E> {
    timeline: Timeline,
    values: Option<HashMap<char, Pattern<T>>>,
    error: Pattern<E>,
}

/// What a character stands for.
struct Pattern<T> {
    text: String,
    matches: Box<dyn Fn(&T) -> bool>,
}

impl<T: Debug + 'static> Pattern<T> {
    fn equal_to(value: T) -> Self
    where
        T: PartialEq,
    {
        Self {
            text: show(&value),
            matches: Box::new(move |actual| *actual == value),
        }
    }

    fn printed_like(value: impl Debug) -> Self {
        let text = show(&value);
        Self {
            text: text.clone(),
            matches: Box::new(move |actual| show(actual) == text),
        }
    }
}

impl<'m, T: Debug + 'static, E: Debug + 'static> Expect<'m, T, E> {
    /// Expects the stream to send what `marble` shows.
    ///
    /// Without [`values`](Expected::values), a character matches a value that prints as it does:
    /// `a` matches `'a'` and `"a"`, and `7` matches the number.
    ///
    /// # Panics
    ///
    /// If the marble is malformed.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    /// use std::time::Duration;
    ///
    /// marbles(|m| {
    ///     m.expect(interval(Duration::from_secs(1)).take(2)).to_be("1s 0 999ms (1|)");
    /// });
    /// ```
    #[track_caller]
    #[doc(alias = "toBe")]
    pub fn to_be(self, marble: &str) -> Expected<'m, T, E> {
        let timeline: Timeline = or_fail(marble.parse());
        or_fail(timeline.forbid_history());
        let wanted = Rc::new(RefCell::new(Wanted {
            timeline,
            values: None,
            error: Pattern::printed_like(DEFAULT_ERROR),
        }));
        let (expected, actual) = (wanted.clone(), self.actual);
        *self.check.borrow_mut() = Box::new(move || expected.borrow().compare(&actual));
        Expected {
            wanted,
            _test: self.test,
        }
    }

    /// Expects the stream to send what `other` sends, over the same span of time.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| m.expect(m.cold("-a-b|").take(1)).to_equal(m.cold("-(a|)")));
    /// ```
    #[doc(alias = "toEqual")]
    pub fn to_equal(self, other: impl Observable<Item = T, Error = E>)
    where
        T: PartialEq,
        E: PartialEq,
    {
        let expected = self.test.record(other, self.start, &self.subscription);
        let actual = self.actual;
        *self.check.borrow_mut() = Box::new(move || {
            let index = first_difference(&expected.events(), &actual.events(), PartialEq::eq)?;
            Some(report::streams(
                [&expected.shown(), &actual.shown()],
                index,
                Vec::new(),
            ))
        });
    }
}

impl<T: Debug + 'static, E: Debug + 'static> Expected<'_, T, E> {
    /// Says which value each character stands for.
    ///
    /// # Panics
    ///
    /// If the marble has a character that `values` lacks.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.expect(of([10, 20])).to_be("(ab|)").values([('a', 10), ('b', 20)]);
    /// });
    /// ```
    #[track_caller]
    pub fn values(self, values: impl IntoIterator<Item = (char, T)>) -> Self
    where
        T: PartialEq,
    {
        self.patterns(values, Pattern::equal_to)
    }

    /// Says which error `#` stands for. Without this it is `"error"`, as it is in a source.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.expect(m.cold("-#").map_err(str::len)).to_be("-#").error(5);
    /// });
    /// ```
    pub fn error(self, error: E) -> Self
    where
        E: PartialEq,
    {
        self.wanted.borrow_mut().error = Pattern::equal_to(error);
        self
    }

    #[track_caller]
    fn patterns<V>(
        self,
        values: impl IntoIterator<Item = (char, V)>,
        pattern: fn(V) -> Pattern<T>,
    ) -> Self {
        let patterns = values
            .into_iter()
            .map(|(symbol, value)| (symbol, pattern(value)));
        let patterns = value_map(&self.wanted.borrow().timeline, patterns);
        self.wanted.borrow_mut().values = Some(patterns);
        self
    }
}

impl<T: Debug + 'static, X: Debug + 'static, E: Debug + 'static> Expected<'_, Recording<T, X>, E> {
    /// Says which inner stream each character stands for, with time counted from that character.
    ///
    /// They are compared by how their values and errors print. See
    /// [`expect_nested`](Marbles::expect_nested) for an example.
    ///
    /// # Panics
    ///
    /// If the marble has a character that `streams` lacks.
    #[track_caller]
    pub fn inner<U: Debug + 'static, Y: Debug + 'static>(
        self,
        streams: impl IntoIterator<Item = (char, Source<U, Y>)>,
    ) -> Self {
        self.patterns(streams, |source| {
            Pattern::printed_like(Recording::of(source.events()))
        })
    }
}

impl<T: Debug, E: Debug> Wanted<T, E> {
    fn compare(&self, actual: &Recording<T, E>) -> Option<String> {
        let expected = Vec::from_iter(self.timeline.events());
        let index = first_difference(&expected, &actual.events(), |a, b| self.matches(a, b))?;
        let expected = Vec::from_iter(expected.into_iter().map(|event| self.shown(event)));
        let names = self.values.iter().flatten();
        let mut names = Vec::from_iter(names.map(|(symbol, value)| (*symbol, value.text.clone())));
        names.sort();
        Some(report::streams([&expected, &actual.shown()], index, names))
    }

    fn matches(&self, expected: &(Duration, Event), actual: &Timed<T, E>) -> bool {
        use Notification::{Complete, Error, Next};
        expected.0 == actual.0
            && match (&expected.1, &actual.1, &self.values) {
                (Next(symbol), Next(value), Some(values)) => (values[symbol].matches)(value),
                (Next(symbol), Next(value), None) => show(symbol) == show(value),
                (Error(()), Error(error), _) => (self.error.matches)(error),
                (Complete, Complete, _) => true,
                _ => false,
            }
    }

    fn shown(&self, (time, event): (Duration, Event)) -> Shown {
        let event = match (event, &self.values) {
            (Notification::Next(symbol), Some(values)) => {
                Notification::Next(values[&symbol].text.clone())
            }
            (Notification::Next(symbol), None) => Notification::Next(show(&symbol)),
            (Notification::Error(()), _) => Notification::Error(self.error.text.clone()),
            (Notification::Complete, _) => Notification::Complete,
        };
        (time, event)
    }
}

impl<T, E> Debug for Expect<'_, T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Expect").finish_non_exhaustive()
    }
}

impl<T, E> Debug for Expected<'_, T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Expected({})", self.wanted.borrow().timeline)
    }
}
