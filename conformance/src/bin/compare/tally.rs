//! Deciding whether a rule explains a difference, and counting the verdicts.

use std::collections::BTreeMap;
use std::fmt;

use conformance::Program;
use serde::Deserialize;

/// What the oracle says about a program.
#[derive(Deserialize)]
pub struct Answer {
    /// Cut short, with no `idle` line, if RxJS ran past its limit.
    trace: Vec<String>,
    departures: Vec<Departure>,
}

/// A moment at which RxJS did something that one of our rules does otherwise.
#[derive(Clone, Debug, Deserialize, PartialEq)]
struct Departure {
    rule: u8,
    what: String,
    /// The length of the trace at that moment.
    line: usize,
}

#[derive(Debug, PartialEq)]
enum Verdict {
    Same,
    TooLong,
    Explained(Departure),
    Unexplained,
}

/// A departure explains a difference only if the traces agree until it happened.
fn judge(ours: Option<&[String]>, answer: &Answer) -> Verdict {
    let theirs = &answer.trace;
    let went_idle = theirs.last().is_some_and(|line| line.ends_with(" idle"));
    let Some(ours) = ours else {
        return if went_idle {
            Verdict::Unexplained
        } else {
            Verdict::TooLong
        };
    };
    if ours == theirs {
        return Verdict::Same;
    }
    let agreed = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
    match answer.departures.iter().rfind(|it| it.line <= agreed) {
        Some(departure) => Verdict::Explained(departure.clone()),
        None => Verdict::Unexplained,
    }
}

#[derive(Default)]
pub struct Tally {
    same: u64,
    too_long: u64,
    explained: BTreeMap<(u8, String), u64>,
    unexplained: u64,
    /// The size and the report of the smallest unexplained program.
    smallest: Option<(usize, String)>,
}

impl Tally {
    pub fn add(&mut self, seed: u64, program: &Program, ours: Option<Vec<String>>, answer: Answer) {
        match judge(ours.as_deref(), &answer) {
            Verdict::Same => self.same += 1,
            Verdict::TooLong => self.too_long += 1,
            Verdict::Explained(it) => *self.explained.entry((it.rule, it.what)).or_default() += 1,
            Verdict::Unexplained => {
                self.unexplained += 1;
                let json = serde_json::to_string(program).expect("a program is JSON");
                let ours = ours.unwrap_or_else(|| vec!["(too long)".to_owned()]);
                let theirs = answer.trace;
                let report =
                    format!("seed {seed}:\n{program}\n{json}\n\nours: {ours:?}\nRxJS: {theirs:?}");
                self.smallest = self
                    .smallest
                    .take()
                    .into_iter()
                    .chain([(json.len(), report)])
                    .min();
            }
        }
    }

    pub fn is_explained(&self) -> bool {
        self.unexplained == 0
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:>8} the same", self.same)?;
        for ((rule, what), count) in &self.explained {
            writeln!(f, "{count:>8} differ by rule {rule}: RxJS {what}")?;
        }
        writeln!(f, "{:>8} too long for both", self.too_long)?;
        writeln!(f, "{:>8} unexplained", self.unexplained)?;
        match &self.smallest {
            Some((_, report)) => writeln!(f, "\nThe smallest is {report}"),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_departure_explains_only_what_comes_after_it() {
        let lines = |text: &str| Vec::from_iter(text.split(',').map(str::to_owned));
        let departure = Departure {
            rule: 7,
            what: String::new(),
            line: 1,
        };
        let mut answer = Answer {
            trace: lines("0 a,0 b,0 idle"),
            departures: vec![departure.clone()],
        };
        let verdict = |ours, answer: &Answer| judge(Some(&lines(ours)), answer);
        assert_eq!(verdict("0 a,0 b,0 idle", &answer), Verdict::Same);
        assert_eq!(
            verdict("0 a,0 idle", &answer),
            Verdict::Explained(departure)
        );
        assert_eq!(verdict("0 b,0 a,0 idle", &answer), Verdict::Unexplained);
        assert_eq!(judge(None, &answer), Verdict::Unexplained);
        answer.departures.clear();
        assert_eq!(verdict("0 a,0 idle", &answer), Verdict::Unexplained);
    }
}
