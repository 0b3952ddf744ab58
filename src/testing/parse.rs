//! Reading marbles.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::{MarbleError, draw};
use crate::observable::Notification;

/// The time that one character takes.
pub(super) const FRAME: Duration = Duration::from_millis(1);

/// Times are signed nanoseconds while parsing, since a hot source begins before zero.
type Nanos = i128;
const FRAME_NANOS: Nanos = FRAME.as_nanos() as Nanos;
const NEVER: Nanos = Duration::MAX.as_nanos() as Nanos;

/// A notification whose value is still the character that stands for it.
pub(super) type Event = Notification<char, ()>;

/// A parsed marble. Parsing never panics.
#[derive(Clone, Debug)]
pub(super) struct Timeline {
    text: String,
    marks: Vec<Mark>,
}

/// A character that means more than the passing of time.
#[derive(Clone, Copy, Debug)]
struct Mark {
    time: Nanos,
    symbol: char,
    index: usize,
}

impl Mark {
    /// Its distance from time zero, and what it sends.
    fn event(&self) -> Option<(Duration, Event)> {
        let event = match self.symbol {
            '^' => return None,
            '|' => Notification::Complete,
            '#' => Notification::Error(()),
            value => Notification::Next(value),
        };
        Some((duration(self.time), event))
    }
}

impl FromStr for Timeline {
    type Err = MarbleError;

    fn from_str(marble: &str) -> Result<Self, MarbleError> {
        let start = -frames_before('^', marble.trim_start_matches(' ')).unwrap_or(0);
        let timeline = Self::scan(marble, start)?;
        timeline.forbid("!", "`!` belongs in a subscription marble")?;
        timeline.only('^')?;
        Ok(timeline)
    }
}

impl Timeline {
    /// What happens from time zero on, and when.
    pub(super) fn events(&self) -> impl Iterator<Item = (Duration, Event)> + '_ {
        let marks = self.marks.iter().filter(|mark| mark.time >= 0);
        marks.filter_map(Mark::event)
    }

    /// What happened before the `^` of a hot source, and how long before.
    pub(super) fn history(&self) -> impl Iterator<Item = (Duration, Event)> + '_ {
        let marks = self.marks.iter().filter(|mark| mark.time < 0);
        marks.filter_map(Mark::event)
    }

    fn scan(marble: &str, start: Nanos) -> Result<Self, MarbleError> {
        let fail = |index, problem| Err(MarbleError::new(marble, index, problem));
        let (mut marks, mut now, mut group) = (Vec::new(), start, None);
        let mut characters = marble.char_indices().enumerate();
        while let Some((index, (byte, symbol))) = characters.next() {
            let mut takes = FRAME_NANOS;
            match (symbol, group, progression(marble, byte)) {
                (_, _, Some((length, time))) => {
                    characters.nth(length - 2);
                    takes = time;
                }
                (' ', ..) => takes = 0,
                ('-', ..) => {}
                ('(', None, _) => group = Some((index, now)),
                ('(', Some(_), _) => return fail(index, "groups cannot be nested"),
                (')', Some(_), _) => group = None,
                (')', None, _) => return fail(index, "this `)` closes no group"),
                _ => {
                    // RxJS ignores a group that opens before time zero.
                    let opened = group.map(|(_, time)| time).filter(|t| *t > -FRAME_NANOS);
                    let time = opened.unwrap_or(now);
                    marks.push(Mark {
                        time,
                        symbol,
                        index,
                    });
                    takes = if symbol == '!' { 0 } else { takes };
                }
            }
            now = now.saturating_add(takes);
            if now >= NEVER {
                return fail(index, "this is more time than a `Duration` can hold");
            }
        }
        if let Some((index, _)) = group {
            return fail(index, "this group is never closed");
        }
        let text = marble.to_owned();
        Ok(Self { text, marks })
    }

    fn error(&self, mark: &Mark, problem: impl Into<String>) -> MarbleError {
        MarbleError::new(&self.text, mark.index, problem)
    }

    fn refuse(&self, bad: impl Fn(&Mark) -> bool, problem: &str) -> Result<(), MarbleError> {
        let found = self.marks.iter().find(|mark| bad(mark));
        found.map_or(Ok(()), |mark| Err(self.error(mark, problem)))
    }

    pub(super) fn forbid(&self, symbols: &str, problem: &str) -> Result<(), MarbleError> {
        self.refuse(|mark| symbols.contains(mark.symbol), problem)
    }

    pub(super) fn forbid_history(&self) -> Result<(), MarbleError> {
        let early = |mark: &Mark| mark.time < 0 && mark.symbol != '^';
        self.refuse(early, "only a hot source has anything before `^`")
    }

    /// Checks that every value is one that `known` accepts.
    pub(super) fn require_values(&self, known: impl Fn(char) -> bool) -> Result<(), MarbleError> {
        self.refuse(
            |mark| !"^|#".contains(mark.symbol) && !known(mark.symbol),
            "`values` has no entry for this (if it is a duration, put a space on each side)",
        )
    }

    fn only(&self, symbol: char) -> Result<Option<&Mark>, MarbleError> {
        let mut found = self.marks.iter().filter(|mark| mark.symbol == symbol);
        match (found.next(), found.next()) {
            (_, Some(second)) => Err(self.error(second, format!("there is already a `{symbol}`"))),
            (first, None) => Ok(first),
        }
    }
}

/// Draws the events as a failure would.
impl fmt::Display for Timeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let marks = self.marks.iter();
        let marks = marks.filter(|mark| mark.time >= 0 && mark.symbol != '^');
        let row = Vec::from_iter(marks.map(|mark| (duration(mark.time), mark.symbol)));
        f.write_str(&draw::aligned(&[row], Duration::ZERO).rows[0])
    }
}

/// When a subscription marble subscribes, and when it unsubscribes.
pub(super) fn subscription(marble: &str) -> Result<[Option<Duration>; 2], MarbleError> {
    let timeline = Timeline::scan(marble, 0)?;
    timeline.refuse(
        |mark| !"^!".contains(mark.symbol),
        "a subscription marble has only `^`, `!` and the passing of time",
    )?;
    match [timeline.only('^')?, timeline.only('!')?] {
        [Some(start), Some(end)] if end.time < start.time => {
            Err(timeline.error(end, "`!` comes before `^`"))
        }
        marks => Ok(marks.map(|mark| Some(duration(mark?.time)))),
    }
}

/// The time before the `|`.
pub(super) fn time(marble: &str) -> Result<Duration, MarbleError> {
    let fail = |index, problem| Err(MarbleError::new(marble, index, problem));
    let mut bytes = marble.char_indices().map(|(byte, _)| byte);
    // RxJS would count the characters of `10ms `, and answer 5 ms.
    if let Some(index) = bytes.position(|byte| progression(marble, byte).is_some()) {
        return fail(index, "`time` counts characters: use a `Duration` for this");
    }
    match frames_before('|', marble.trim_start()) {
        Some(time) => Ok(duration(time)),
        None => fail(marble.chars().count(), "`time` needs a `|` to count up to"),
    }
}

/// One frame for each UTF-16 unit before `symbol`, which is how JavaScript's `indexOf` counts.
fn frames_before(symbol: char, marble: &str) -> Option<Nanos> {
    let (before, _) = marble.split_once(symbol)?;
    Some(before.encode_utf16().count() as Nanos * FRAME_NANOS)
}

/// The length and the time of the duration, such as `1.5s `, that begins at `byte`.
fn progression(marble: &str, byte: usize) -> Option<(usize, Nanos)> {
    let (before, rest) = marble.split_at(byte);
    if !before.is_empty() && !before.ends_with(' ') {
        return None;
    }
    let (word, _) = rest.split_once(' ')?;
    let units = [("ms", 1), ("s", 1000), ("m", 60_000)];
    let strip = |(name, frames)| Some((word.strip_suffix(name)?, frames * FRAME_NANOS));
    let (number, unit): (&str, Nanos) = units.into_iter().find_map(strip)?;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, "0"));
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    if !is_number(whole) || !is_number(fraction) {
        return None;
    }
    let whole = whole.parse().unwrap_or(Nanos::MAX).saturating_mul(unit);
    let digits = fraction.bytes().rev().map(|b| Nanos::from(b - b'0'));
    let fraction = digits.fold(0, |rest, digit| (digit * unit + rest) / 10);
    Some((word.len() + 1, whole.saturating_add(fraction)))
}

fn duration(time: Nanos) -> Duration {
    const SECOND: Nanos = 1_000_000_000;
    let time = time.abs();
    Duration::new((time / SECOND) as u64, (time % SECOND) as u32)
}
