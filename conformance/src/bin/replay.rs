//! Reads one case a line on standard input, and prints each trace as a JSON array on one line.

use std::error::Error;
use std::io::{self, BufRead, BufWriter, Write};
use std::process::ExitCode;

use conformance::{run, Library, Program};

/// Every operator of a pipeline is a few stack frames.
const STACK_BYTES: usize = 256 << 20;

fn main() -> ExitCode {
    let replay = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(replay_all);
    match replay.expect("a thread starts").join() {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(error)) => eprintln!("replay: {error}"),
        Err(_already_printed) => {}
    }
    ExitCode::FAILURE
}

fn replay_all() -> Result<(), String> {
    let mut out = BufWriter::new(io::stdout().lock());
    for (index, line) in io::stdin().lock().lines().enumerate() {
        replay(line, &mut out).map_err(|error| format!("line {}: {error}", index + 1))?;
    }
    Ok(())
}

fn replay(line: io::Result<String>, out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let line = line?;
    let json = line.trim_start_matches('\u{feff}');
    if json.trim().is_empty() {
        return Ok(());
    }
    // serde_json counts lines itself, and every case is its line 1.
    let program: Program = serde_json::from_str(json).map_err(|error| {
        error
            .to_string()
            .replace(" at line 1 column ", " at column ")
    })?;
    serde_json::to_writer(&mut *out, &run(&program, Library)?)?;
    writeln!(out)?;
    Ok(out.flush()?)
}
