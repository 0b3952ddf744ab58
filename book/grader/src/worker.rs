//! The process in which the reader's code runs, so that nothing it does can take the grader down.
//!
//! Programs go in and records come out through files, which leaves stdout and stderr to the reader.

use std::alloc::System;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::Duration;
use std::{env, fmt, panic, process, thread};

use anyhow::Result;
use cap::Cap;
use conformance_core::Program;
use serde::{Deserialize, Serialize};

/// Set for a worker, to the folder that holds its two files.
pub(crate) const JOB: &str = "GRADER_JOB";
/// Set for a worker, to the milliseconds that one case may take.
pub(crate) const MILLIS: &str = "GRADER_MILLIS";
pub(crate) const PROGRAMS: &str = "programs.jsonl";
pub(crate) const RECORDS: &str = "records.jsonl";
/// The status with which a worker exits when a case takes too long.
pub(crate) const TIMED_OUT: i32 = 124;

pub(crate) const MEMORY_LIMIT_MIB: usize = 256;
const STACK_BYTES: usize = 64 << 20;
/// An endless program must not fill the disk.
const NOTED_LINES: usize = 200;

static OUT: OnceLock<File> = OnceLock::new();
static LINES: AtomicUsize = AtomicUsize::new(0);
static FIRST_PANIC: Mutex<Option<String>> = Mutex::new(None);

/// What a worker must have as its global allocator.
pub type Allocator = Cap<System>;

/// An [`Allocator`] with no limit yet.
pub const fn allocator() -> Allocator {
    Cap::new(System, usize::MAX)
}

/// One run of a program on the reader's code.
#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Attempt {
    pub trace: Vec<String>,
    /// What is wrong even if the trace is right.
    pub flaw: Option<String>,
}

#[derive(Deserialize, Serialize)]
pub(crate) enum Record {
    /// A line of the trace so far, in case the run never ends.
    Line(String),
    /// The end of a run, with the first panic that the program did not ask for.
    Done(Attempt, Option<String>),
}

/// If this process is a worker, calls `attempt` for each of its programs, and exits.
pub fn work_if_asked(allocator: &Allocator, attempt: impl Fn(&Program) -> Attempt + Sync) {
    if let Some(job) = env::var_os(JOB).map(PathBuf::from) {
        work(&job, allocator, &attempt).expect("the grader has prepared the job");
        process::exit(0);
    }
}

/// Keeps a line of the trace for the report, should this run hang or crash.
pub fn note_line(line: fmt::Arguments) {
    if LINES.fetch_add(1, Relaxed) < NOTED_LINES {
        write(&Record::Line(line.to_string()));
    }
}

/// Whether this run has had a panic that the program did not ask for.
pub fn has_panicked() -> bool {
    first_panic().is_some()
}

fn work(
    job: &Path,
    allocator: &Allocator,
    attempt: &(dyn Fn(&Program) -> Attempt + Sync),
) -> Result<()> {
    let programs = BufReader::new(File::open(job.join(PROGRAMS))?);
    let records = File::create(job.join(RECORDS))?;
    OUT.get_or_init(|| records);
    let progress = watchdog(Duration::from_millis(env::var(MILLIS)?.parse()?));
    // A `fail` step skips the hook, so only real panics come here.
    panic::set_hook(Box::new(|panic| {
        first_panic().get_or_insert_with(|| panic.to_string());
    }));
    for json in programs.lines() {
        let limit = allocator.allocated() + (MEMORY_LIMIT_MIB << 20);
        allocator
            .set_limit(limit)
            .expect("it is above what is in use");
        LINES.store(0, Relaxed);
        let attempt = on_new_thread(&json?, attempt)?;
        write(&Record::Done(attempt, first_panic().take()));
        progress.send(())?;
    }
    Ok(())
}

/// So that what one case leaves in a thread-local cannot fail the next.
fn on_new_thread(json: &str, attempt: &(dyn Fn(&Program) -> Attempt + Sync)) -> Result<Attempt> {
    thread::scope(|scope| {
        let run = || Ok(attempt(&serde_json::from_str(json)?));
        let thread = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, run)?;
        thread
            .join()
            .unwrap_or_else(|_panic| Ok(Attempt::default()))
    })
}

/// Ends the process if nothing is sent for `limit`.
fn watchdog(limit: Duration) -> mpsc::Sender<()> {
    let (progress, watched) = mpsc::channel();
    thread::spawn(move || {
        loop {
            match watched.recv_timeout(limit) {
                Ok(()) => {}
                Err(RecvTimeoutError::Timeout) => process::exit(TIMED_OUT),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    });
    progress
}

fn write(record: &Record) {
    let json = serde_json::to_string(record).expect("it is only text");
    let mut out = OUT.get().expect("this is a worker");
    writeln!(out, "{json}").expect("the job's folder is writable");
}

fn first_panic() -> MutexGuard<'static, Option<String>> {
    FIRST_PANIC.lock().expect("nothing panics with the lock")
}
