//! Reads one case a line on standard input, and prints each trace as a JSON array on one line.

use std::error::Error;
use std::io::{self, BufRead, BufWriter, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use conformance::{Library, run};
use conformance_core::parse_line;

const USAGE: &str = "usage: replay [--max-memory MIB] < CASES.jsonl";

/// Every operator of a pipeline is a few stack frames. Only what is used takes up memory.
const STACK_BYTES: usize = 1 << 30;

const DEFAULT_MAX_MEBIBYTES: usize = 2048;

/// The number of the line that is being read or run.
static LINE: AtomicUsize = AtomicUsize::new(1);

fn main() -> ExitCode {
    match max_mebibytes().and_then(supervise) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("replay: {error}");
            ExitCode::FAILURE
        }
    }
}

fn max_mebibytes() -> Result<usize, String> {
    let mut arguments = pico_args::Arguments::from_env();
    let limit = arguments.opt_value_from_str("--max-memory");
    let limit = limit.map_err(|error| format!("{error}\n{USAGE}"))?;
    match arguments.finish().first() {
        None => Ok(limit.unwrap_or(DEFAULT_MAX_MEBIBYTES)),
        Some(argument) => Err(format!("unexpected argument {argument:?}\n{USAGE}")),
    }
}

/// Replays on another thread, and watches the memory from this one: a program can pile up values
/// or timers inside any operator, where the interpreter cannot count them.
fn supervise(max_mebibytes: usize) -> Result<(), String> {
    let (report, outcome) = mpsc::channel();
    std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || report.send(replay_all().map_err(|error| error.to_string())))
        .map_err(|error| format!("cannot start a thread: {error}"))?;
    let is_over = |used: memory_stats::MemoryStats| used.physical_mem >> 20 >= max_mebibytes;
    let cause = loop {
        match outcome.recv_timeout(Duration::from_millis(20)) {
            Ok(Ok(())) => return Ok(()),
            Ok(Err(cause)) => break cause,
            Err(RecvTimeoutError::Disconnected) => break "the interpreter panicked".to_owned(),
            Err(RecvTimeoutError::Timeout) if memory_stats::memory_stats().is_some_and(is_over) => {
                break format!(
                    "the program is endless or too large: it needs more than {max_mebibytes} MiB \
                     of memory (see --max-memory)"
                );
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
    };
    Err(format!("line {}: {cause}", LINE.load(Relaxed)))
}

fn replay_all() -> Result<(), Box<dyn Error>> {
    let mut out = BufWriter::new(io::stdout().lock());
    for line in io::stdin().lock().lines() {
        replay(line, &mut out)?;
        LINE.fetch_add(1, Relaxed);
    }
    Ok(())
}

fn replay(line: io::Result<String>, out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let Some(program) = parse_line(&line?)? else {
        return Ok(());
    };
    serde_json::to_writer(&mut *out, &run(&program, Library)?)?;
    writeln!(out)?;
    Ok(out.flush()?)
}
