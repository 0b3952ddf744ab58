//! Runs random programs on this library and on RxJS, and accounts for every difference.

mod generate;
mod tally;

use std::error::Error;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::ops::Range;
use std::process::{Command, ExitCode, Stdio};
use std::time::{SystemTime, UNIX_EPOCH};

use conformance::{Library, Program, run_within};
use tally::Tally;

const USAGE: &str = "\
usage: compare [--programs COUNT] [--seed FIRST]

Runs COUNT random programs (10000) on this library and on RxJS, and fails on a difference that no
rule explains. The first seed comes from the clock unless it is given.
It needs Node, and `npm ci` at the repository's root.";

const ORACLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/oracle/oracle.cjs");
const CALLBACK_LIMIT: u64 = 100_000;

fn main() -> ExitCode {
    match compare() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("compare: {error}\n\n{USAGE}");
            ExitCode::from(2)
        }
    }
}

fn compare() -> Result<bool, Box<dyn Error>> {
    let mut arguments = pico_args::Arguments::from_env();
    if arguments.contains(["-h", "--help"]) {
        println!("{USAGE}");
        return Ok(true);
    }
    let count: u64 = arguments
        .opt_value_from_str("--programs")?
        .unwrap_or(10_000);
    let now = SystemTime::now().duration_since(UNIX_EPOCH)?.as_micros();
    let first: u64 = arguments
        .opt_value_from_str("--seed")?
        .unwrap_or(now as u64);
    if let Some(unknown) = arguments.finish().first() {
        return Err(format!("unknown argument {unknown:?}").into());
    }
    let end = first.checked_add(count).ok_or("the seed is too large")?;
    println!("{count} programs from seed {first}");
    let tally = run_both(first..end)?;
    print!("{tally}");
    Ok(tally.is_explained())
}

fn run_both(seeds: Range<u64>) -> Result<Tally, Box<dyn Error>> {
    let mut node = Command::new("node")
        .args([ORACLE, "--departures"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .map_err(|error| format!("cannot start `node`: {error}"))?;
    let mut questions = BufWriter::new(node.stdin.take().expect("it is piped"));
    let mut answers = BufReader::new(node.stdout.take().expect("it is piped")).lines();
    let mut asked = seeds.clone();
    let asker = std::thread::spawn(move || -> io::Result<()> {
        asked.try_for_each(|seed| writeln!(questions, "{}", generate::program(seed)))?;
        questions.flush()
    });
    let mut tally = Tally::default();
    for seed in seeds {
        let program: Program = serde_json::from_value(generate::program(seed))?;
        let ours = run_within(CALLBACK_LIMIT, &program, Library).ok();
        let answer = answers
            .next()
            .ok_or(format!("the oracle stopped at seed {seed}"))??;
        tally.add(seed, &program, ours, serde_json::from_str(&answer)?);
    }
    asker.join().expect("generating does not panic")?;
    node.wait()?;
    Ok(tally)
}
