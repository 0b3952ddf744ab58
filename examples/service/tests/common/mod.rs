use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};
use std::{future::pending, io, time::Duration};

use service::{Event, Sink};
use tokio::time::{Instant, sleep};

#[derive(Clone, Copy, Default)]
#[allow(dead_code)] // No test binary uses them all.
pub enum Reply {
    #[default]
    Ok,
    Slow(Duration),
    Fail,
    Hang,
    Panic,
}

/// A sink that follows a script, and keeps the newest event of each key.
#[derive(Clone, Default)]
pub struct Store(Arc<Mutex<State>>);

#[derive(Default)]
pub struct State {
    script: VecDeque<Reply>,
    /// The reply once the script has run out.
    pub otherwise: Reply,
    pub attempts: Vec<Instant>,
    /// The values of the writes that succeeded, in the order in which they did.
    pub batches: Vec<Vec<String>>,
    newest: BTreeMap<String, Event>,
}

impl Store {
    pub fn replying(script: impl Into<VecDeque<Reply>>, otherwise: Reply) -> Self {
        let store = Self::default();
        store.state().script = script.into();
        store.state().otherwise = otherwise;
        store
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    /// The value of each key, in the order of the keys.
    pub fn values(&self) -> Vec<String> {
        let state = self.state();
        state.newest.values().map(|it| it.value.clone()).collect()
    }
}

impl State {
    fn begin(&mut self) -> Reply {
        self.attempts.push(Instant::now());
        self.script.pop_front().unwrap_or(self.otherwise)
    }

    fn commit(&mut self, batch: &[Event]) {
        let values = batch.iter().map(|event| event.value.clone());
        self.batches.push(values.collect());
        for event in batch {
            let kept = self.newest.get(&event.key);
            if kept.is_none_or(|kept| kept.sequence < event.sequence) {
                self.newest.insert(event.key.clone(), event.clone());
            }
        }
    }
}

impl Sink for Store {
    async fn write(&self, batch: &[Event]) -> io::Result<()> {
        let reply = self.state().begin();
        match reply {
            Reply::Ok => {}
            Reply::Slow(time) => sleep(time).await,
            Reply::Fail => return Err(io::Error::other("refused")),
            Reply::Hang => pending().await,
            Reply::Panic => panic!("a bug in the sink"),
        }
        self.state().commit(batch);
        Ok(())
    }
}
