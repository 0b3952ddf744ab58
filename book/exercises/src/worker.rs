//! The process in which the reader's code runs, so that nothing it does can take the grader down.
//!
//! Programs go in and attempts come out through files, which leaves stdout and stderr to the reader.

use std::alloc::System;
use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{self, Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::time::Duration;
use std::{env, panic, thread};

use anyhow::{Context, Result};
use cap::Cap;
use conformance::{Case, Program};
use wait_timeout::ChildExt;

use crate::attempt::Attempt;
use crate::submission::Part;

/// Set for a worker, to the folder that holds its two files.
const JOB: &str = "EXERCISE_JOB";
const PROGRAMS: &str = "programs.json";
const ATTEMPTS: &str = "attempts.jsonl";

pub(crate) const MEMORY_LIMIT_MIB: usize = 256;
/// How much of the end of each output stream is kept.
const PRINTED_BYTES: usize = 4096;

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// What a worker left behind.
pub(crate) struct Run {
    /// One for each case, up to the one in which the worker died.
    pub(crate) attempts: Vec<Attempt>,
    /// `None` if it ran out of time.
    pub(crate) status: Option<ExitStatus>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// Starts this executable again with `args`, as a worker on `cases`.
pub(crate) fn run(cases: &[Case], args: &[&str], limit: Duration) -> Result<Run> {
    let job = tempfile::tempdir()?;
    let programs = Vec::from_iter(cases.iter().map(|case| &case.program));
    fs::write(job.path().join(PROGRAMS), serde_json::to_vec(&programs)?)?;
    fs::write(job.path().join(ATTEMPTS), "")?;

    let mut child = Command::new(env::current_exe()?)
        .args(args)
        .env(JOB, job.path())
        .env("RUST_BACKTRACE", "0")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot start the grader's worker")?;
    let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
    let stdout = thread::spawn(|| tail(stdout.expect("it is piped")));
    let stderr = thread::spawn(|| tail(stderr.expect("it is piped")));
    let status = child.wait_timeout(limit)?;
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }

    let attempts = fs::read(job.path().join(ATTEMPTS))?;
    let attempts = serde_json::Deserializer::from_slice(&attempts).into_iter();
    Ok(Run {
        // A worker that is killed may leave half a line.
        attempts: attempts.map_while(Result::ok).collect(),
        status,
        stdout: stdout.join().expect("reading does not panic")?,
        stderr: stderr.join().expect("reading does not panic")?,
    })
}

/// Reads all of `stream` in constant memory, since an endless loop may be printing.
fn tail(mut stream: impl Read) -> io::Result<String> {
    let mut kept = VecDeque::new();
    while io::copy(&mut stream.by_ref().take(PRINTED_BYTES as u64), &mut kept)? > 0 {
        kept.drain(..kept.len().saturating_sub(PRINTED_BYTES));
    }
    Ok(String::from_utf8_lossy(kept.make_contiguous()).into_owned())
}

/// If this process is a worker, does its job and exits.
pub(crate) fn work_if_asked(part: &Part) -> Result<()> {
    let Some(job) = env::var_os(JOB) else {
        return Ok(());
    };
    work(Path::new(&job), part)?;
    process::exit(0)
}

fn work(job: &Path, part: &Part) -> Result<()> {
    static FIRST_PANIC: Mutex<Option<String>> = Mutex::new(None);
    let first_panic = || FIRST_PANIC.lock().expect("nothing panics with the lock");
    // A `fail` step skips the hook, so only real panics come here.
    panic::set_hook(Box::new(move |panic| {
        first_panic().get_or_insert_with(|| panic.to_string());
    }));
    let limited = ALLOCATOR.set_limit(MEMORY_LIMIT_MIB << 20);
    limited.expect("a new process is under the limit");

    let programs: Vec<Program> = serde_json::from_slice(&fs::read(job.join(PROGRAMS))?)?;
    let mut attempts = File::create(job.join(ATTEMPTS))?;
    for program in &programs {
        let mut attempt = Attempt::run(program, Some(part));
        attempt.panic = first_panic().take();
        writeln!(attempts, "{}", serde_json::to_string(&attempt)?)?;
    }
    Ok(())
}
