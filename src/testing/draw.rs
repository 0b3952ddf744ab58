//! Writing marbles, with equal times under one another.

use std::collections::BTreeSet;
use std::time::Duration;

use super::parse::FRAME;

/// Symbols and their times, in order.
pub(super) type Row = Vec<(Duration, char)>;

/// A longer gap is written as a duration.
const MOST_DASHES: u128 = 30;

pub(super) struct Drawing {
    pub(super) rows: Vec<String>,
    /// Each time at which something happens, and its column.
    pub(super) columns: Vec<(Duration, usize)>,
    /// False if something happens while a group or a value is still taking up its frames.
    pub(super) to_scale: bool,
}

/// One row so far, and the time that a parser would have reached at its end.
struct Pen {
    text: String,
    width: usize,
    time: Duration,
}

/// Draws `rows` from the time `start` on. Spaces take no time, so they do the aligning.
pub(super) fn aligned(rows: &[Row], start: Duration) -> Drawing {
    let times = BTreeSet::from_iter(rows.iter().flatten().map(|(time, _)| *time));
    let mut rests = Vec::from_iter(rows.iter().map(Vec::as_slice));
    let mut pens = Vec::from_iter(rows.iter().map(|_| Pen::new(start)));
    let (mut columns, mut to_scale) = (Vec::new(), true);
    for time in times {
        for (pen, rest) in pens.iter_mut().zip(&rests) {
            if !rest.is_empty() {
                pen.wait_until(time);
            }
        }
        let waiting = pens.iter().zip(&rests).filter(|(pen, rest)| {
            rest.first()
                .is_some_and(|next| next.0 == time || pen.time == time)
        });
        let column = waiting.map(|(pen, _)| pen.width).max().unwrap_or(0);
        columns.push((time, column));
        for (pen, rest) in pens.iter_mut().zip(&mut rests) {
            let (now, later) = rest.split_at(rest.partition_point(|(at, _)| *at <= time));
            *rest = later;
            if !now.is_empty() {
                to_scale &= pen.time == time;
                pen.write_group(column, now);
            }
        }
    }
    let rows = pens.into_iter().map(|pen| pen.text).collect();
    Drawing {
        rows,
        columns,
        to_scale,
    }
}

impl Pen {
    fn new(time: Duration) -> Self {
        let text = String::new();
        Self {
            text,
            width: 0,
            time,
        }
    }

    fn write(&mut self, text: &str, takes: Duration) {
        self.text += text;
        self.width += width(text);
        self.time = self.time.saturating_add(takes);
    }

    fn wait_until(&mut self, time: Duration) {
        let gap = time.saturating_sub(self.time);
        let whole_frames = gap.as_nanos().is_multiple_of(FRAME.as_nanos());
        if whole_frames && gap.as_millis() <= MOST_DASHES {
            return self.write(&"-".repeat(gap.as_millis() as usize), gap);
        }
        // The values `1` and `s` must not run into a space, or they would read as a duration.
        if self.ends_like_a_duration() && gap > FRAME {
            self.write("-", FRAME);
        }
        let gap = time - self.time;
        let space = if self.text.is_empty() || self.text.ends_with(' ') {
            ""
        } else {
            " "
        };
        self.write(&format!("{space}{} ", spell(gap)), gap);
    }

    fn ends_like_a_duration(&self) -> bool {
        let number = self.text.trim_end_matches(['m', 's']);
        number.len() < self.text.len() && number.ends_with(|c: char| c.is_ascii_digit())
    }

    fn write_group(&mut self, column: usize, symbols: &[(Duration, char)]) {
        self.write(&" ".repeat(column - self.width), Duration::ZERO);
        let mut group = String::from_iter(symbols.iter().map(|(_, symbol)| symbol));
        if symbols.len() > 1 {
            group = format!("({group})");
        }
        self.write(&group, Duration::from_millis(group.chars().count() as u64));
    }
}

/// A duration in the syntax of a marble.
pub(super) fn spell(time: Duration) -> String {
    match (time.as_secs(), time.subsec_nanos()) {
        (seconds @ 1.., 0) if seconds % 60 == 0 => format!("{}m", seconds / 60),
        (seconds @ 1.., 0) => format!("{seconds}s"),
        (_, nanos) => {
            let exact = format!("{}.{:06}", time.as_millis(), nanos % 1_000_000);
            format!("{}ms", exact.trim_end_matches('0').trim_end_matches('.'))
        }
    }
}

/// The columns that `text` takes in a terminal, where emoji and East Asian scripts take two.
pub(super) fn width(text: &str) -> usize {
    let columns = |c| match c {
        '\u{2e80}'..='\u{d7a3}' | '\u{ff01}'..='\u{ff60}' | '\u{1f300}'..='\u{3fffd}' => 2,
        _ => 1,
    };
    text.chars().map(columns).sum()
}
