//! Starting a worker, and collecting what it leaves behind.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result};
use conformance_core::Case;

use crate::worker::{Attempt, JOB, MILLIS, PROGRAMS, RECORDS, Record};

/// How much of the end of each output stream is kept.
const PRINTED_BYTES: usize = 4096;

/// What a worker left behind.
pub(crate) struct Run {
    /// For each case up to the one in which the worker died, the attempt and any panic.
    pub(crate) attempts: Vec<(Attempt, Option<String>)>,
    /// The trace of the case in which it died, as far as it is known.
    pub(crate) unfinished: Vec<String>,
    pub(crate) status: ExitStatus,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// Runs `worker` on `cases`, each of which may take `limit`.
pub(crate) fn run(cases: &[Case], mut worker: Command, limit: Duration) -> Result<Run> {
    let job = tempfile::tempdir()?;
    let programs = cases
        .iter()
        .map(|case| Ok(serde_json::to_string(&case.program)? + "\n"));
    fs::write(
        job.path().join(PROGRAMS),
        programs.collect::<Result<String>>()?,
    )?;
    fs::write(job.path().join(RECORDS), "")?;

    let mut child = worker
        .current_dir(job.path())
        .env(JOB, job.path())
        .env(MILLIS, limit.as_millis().to_string())
        .env("RUST_BACKTRACE", "0")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot start the grader's worker")?;
    let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
    let stdout = thread::spawn(|| tail(stdout.expect("it is piped")));
    let stderr = thread::spawn(|| tail(stderr.expect("it is piped")));
    let mut run = Run {
        attempts: Vec::new(),
        unfinished: Vec::new(),
        status: child.wait()?,
        stdout: stdout.join().expect("reading does not panic")?,
        stderr: stderr.join().expect("reading does not panic")?,
    };
    run.read(&fs::read(job.path().join(RECORDS))?);
    Ok(run)
}

impl Run {
    fn read(&mut self, records: &[u8]) {
        let records = serde_json::Deserializer::from_slice(records).into_iter();
        // A worker that dies may leave half a line.
        for record in records.map_while(Result::ok) {
            match record {
                Record::Line(line) => self.unfinished.push(line),
                Record::Done(attempt, panic) => {
                    self.attempts.push((attempt, panic));
                    self.unfinished.clear();
                }
            }
        }
    }
}

/// Reads all of `stream` in constant memory, since an endless loop may be printing.
fn tail(mut stream: impl Read) -> io::Result<String> {
    let mut kept = VecDeque::new();
    while io::copy(&mut stream.by_ref().take(PRINTED_BYTES as u64), &mut kept)? > 0 {
        kept.drain(..kept.len().saturating_sub(PRINTED_BYTES));
    }
    Ok(String::from_utf8_lossy(kept.make_contiguous()).into_owned())
}
