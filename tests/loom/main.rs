//! Every interleaving of the code that threads share. These are the library's own files, compiled
//! with loom's locks and atomics. A lost wake-up shows as a deadlock.

#![cfg(not(target_family = "wasm"))]
#![allow(dead_code, reason = "the models do not need every method")]

#[path = "../../src/host/event_loop/inbox.rs"]
mod inbox;
#[path = "../../src/threads/pipe.rs"]
mod pipe;
#[path = "../../src/threads/queue.rs"]
mod queue;
#[path = "../../src/host/relay.rs"]
mod relay;
#[path = "../../src/threads/wakers.rs"]
mod wakers;

mod line {
    pub use rx_scheduler::scheduler::{Line, Ticket};
}

mod sync {
    pub use loom::sync::Mutex;
    pub use loom::sync::atomic::{AtomicBool, AtomicUsize};

    pub fn lock<T>(mutex: &Mutex<T>) -> loom::sync::MutexGuard<'_, T> {
        mutex.lock().unwrap()
    }
}

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Poll, Wake, Waker};

use loom::sync::{Condvar, Mutex};
use loom::thread::spawn;

use inbox::Inbox;
use pipe::{Ending, Pipe, Refused, Worker};
use queue::{HELPING, JobQueue, Next, Priority};

#[derive(Default)]
struct Sleeper(Mutex<bool>, Condvar);

impl Wake for Sleeper {
    fn wake(self: Arc<Self>) {
        *self.0.lock().unwrap() = true;
        self.1.notify_one();
    }
}

/// Calls `poll` until it has a result, and only after a wake-up each time.
fn block_on<R>(mut poll: impl FnMut(&Waker) -> Option<R>) -> R {
    let sleeper = Arc::<Sleeper>::default();
    let waker = Waker::from(sleeper.clone());
    loop {
        if let Some(result) = poll(&waker) {
            return result;
        }
        let mut is_woken = sleeper.0.lock().unwrap();
        while !std::mem::take(&mut *is_woken) {
            is_woken = sleeper.1.wait(is_woken).unwrap();
        }
    }
}

/// Three threads have too many interleavings, so those with more than three preemptions are left out.
fn model_of_three(test: fn()) {
    let mut model = loom::model::Builder::new();
    model.preemption_bound = Some(3);
    model.check(test);
}

type Numbers = Pipe<u8, ()>;

/// Returns whether the value was sent.
fn send(pipe: &Numbers, value: u8) -> bool {
    let mut key = None;
    let is_sent = loop {
        match pipe.push(value, false) {
            Err(Refused::Full(_)) => {
                block_on(|waker| pipe.poll_room(&mut key, waker).then_some(()))
            }
            outcome => break outcome.is_ok(),
        }
    };
    key.into_iter().for_each(|key| pipe.leave(key, true));
    is_sent
}

fn receive(pipe: &Numbers) -> Option<u8> {
    block_on(|waker| match pipe.take(&mut VecDeque::new(), Some(waker)) {
        Poll::Ready(taken) => Some(taken.ok()),
        Poll::Pending => None,
    })
}

fn full_pipe() -> Arc<Numbers> {
    let pipe = Arc::new(Pipe::new(1));
    assert!(send(&pipe, 0));
    pipe
}

#[test]
fn values_and_then_the_ending_cross_a_pipe_in_order() {
    loom::model(|| {
        let pipe = Arc::new(Numbers::new(1));
        let sender = pipe.clone();
        spawn(move || {
            assert!(send(&sender, 1) && send(&sender, 2));
            sender.end(Ending::Complete);
        });
        assert_eq!([(); 3].map(|()| receive(&pipe)), [Some(1), Some(2), None]);
    });
}

#[test]
fn a_sender_that_gives_up_strands_no_other() {
    model_of_three(|| {
        let pipe = full_pipe();
        let (impatient, patient, mut key) = (pipe.clone(), pipe.clone(), None);
        assert!(!pipe.poll_room(&mut key, Waker::noop()));
        spawn(move || impatient.leave(key.unwrap(), false));
        spawn(move || assert!(send(&patient, 1)));
        assert_eq!([(); 2].map(|()| receive(&pipe)), [Some(0), Some(1)]);
    });
}

#[test]
fn senders_that_compete_for_room_all_get_some() {
    model_of_three(|| {
        let pipe = full_pipe();
        for (value, pipe) in [(1, pipe.clone()), (2, pipe.clone())] {
            spawn(move || assert!(send(&pipe, value)));
        }
        let mut values = [(); 3].map(|()| receive(&pipe).unwrap());
        values.sort_unstable();
        assert_eq!(values, [0, 1, 2]);
    });
}

#[test]
fn closing_a_pipe_releases_senders_and_watchers() {
    model_of_three(|| {
        let pipe = full_pipe();
        let (sender, watcher) = (pipe.clone(), pipe.clone());
        spawn(move || assert!(!send(&sender, 1)));
        spawn(move || {
            let mut key = None;
            block_on(|waker| {
                let was_watching = key.is_some();
                key.get_or_insert_with(|| watcher.watch(waker));
                (was_watching && watcher.is_closed()).then_some(())
            });
        });
        pipe.close();
    });
}

#[test]
fn a_subscriber_hears_that_its_worker_has_gone() {
    loom::model(|| {
        let pipe = Arc::new(Numbers::new(1));
        let worker = pipe.clone();
        spawn(move || {
            worker.rest();
            worker.set_worker(Worker::Gone);
        });
        pipe.close();
        block_on(|waker| pipe.poll_gone(waker).then_some(()));
    });
}

#[test]
fn a_worker_that_was_woken_during_its_turn_is_not_taken_for_idle() {
    loom::model(|| {
        let pipe = Arc::new(Numbers::new(1));
        pipe.begin_turn();
        let worker = pipe.clone();
        let thread = spawn(move || worker.rest());
        pipe.rouse();
        assert!(!pipe.is_drained_and_idle());
        thread.join().unwrap();
        assert!(!pipe.is_drained_and_idle());
    });
}

/// Takes jobs until the pool ends, or only one if it is helping.
fn work(queue: &JobQueue<u8>, thread: usize, load: usize) -> Vec<u8> {
    let mut done = Vec::new();
    block_on(|waker| {
        loop {
            match queue.next(thread, load, Priority::Ordinary, waker) {
                Next::New(job) => done.push(job),
                Next::Woken(id) => done.push(id as u8),
                Next::Sleep => return None,
                Next::Exit => return Some(()),
            }
            if load == HELPING {
                return Some(());
            }
        }
    });
    done
}

#[test]
fn each_job_runs_once_and_every_thread_ends() {
    model_of_three(|| {
        let queue = Arc::new(JobQueue::new(2));
        let threads = [(0, queue.clone()), (1, queue.clone())];
        let threads = threads.map(|(index, queue)| spawn(move || work(&queue, index, 0)));
        (1..=2).for_each(|job| _ = queue.push(job, Priority::Ordinary));
        queue.close();
        let mut done = threads.map(|thread| thread.join().unwrap()).concat();
        done.sort_unstable();
        assert_eq!(done, [1, 2]);
    });
}

#[test]
fn a_thread_that_is_blocked_hears_of_new_jobs_and_of_its_own() {
    let events: [fn(&JobQueue<u8>); 2] =
        [|it| _ = it.push(7, Priority::Awaited), |it| it.wake(0, 7)];
    for event in events {
        loom::model(move || {
            let queue = Arc::new(JobQueue::new(1));
            let other = queue.clone();
            spawn(move || event(&other));
            assert_eq!(work(&queue, 0, HELPING), [7]);
        });
    }
}

#[test]
fn a_loop_sees_what_came_before_each_wake_up_and_ends_when_its_wakers_have_gone() {
    model_of_three(|| {
        let (inbox, work) = (Arc::<Inbox>::default(), Arc::<sync::AtomicUsize>::default());
        let waker = Waker::from(inbox.signal(0));
        for (waker, work) in [(waker.clone(), work.clone()), (waker, work.clone())] {
            spawn(move || {
                work.fetch_add(1, Relaxed);
                waker.wake();
            });
        }
        let mut seen = 0;
        block_on(|driver| {
            loop {
                if let Some(_signal) = inbox.next() {
                    seen = work.load(Relaxed);
                } else if inbox.park(driver) {
                    return (inbox.live_signals() == 0).then_some(());
                }
            }
        });
        assert_eq!(seen, 2);
    });
}

#[test]
fn a_signal_is_retired_once() {
    loom::model(|| {
        let inbox = Arc::<Inbox>::default();
        let (signal, _other) = (inbox.signal(0), inbox.signal(1));
        let clone = signal.clone();
        let thread = spawn(move || clone.retire());
        signal.retire();
        thread.join().unwrap();
        drop(signal);
        assert_eq!(inbox.live_signals(), 1);
    });
}

#[test]
fn a_wake_up_is_in_the_inbox_once_it_has_been_counted() {
    loom::model(|| {
        let inbox = Arc::<Inbox>::default();
        let waker = Waker::from(inbox.signal(7));
        let thread = spawn(move || waker.wake());
        if inbox.arrivals() > 0 {
            assert_eq!(inbox.next().map(|signal| signal.id), Some(7));
        }
        thread.join().unwrap();
        assert_eq!(inbox.arrivals(), 1);
    });
}

#[test]
fn a_relay_passes_on_a_wake_up_that_comes_while_it_is_being_connected() {
    loom::model(|| {
        let relay = Arc::<relay::Relay>::default();
        let waker = Waker::from(relay.clone());
        spawn(move || waker.wake());
        let mut is_connected = false;
        block_on(|host| match std::mem::replace(&mut is_connected, true) {
            true => Some(()),
            false => {
                relay.connect(host.clone());
                None
            }
        });
    });
}
