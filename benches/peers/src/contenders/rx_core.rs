//! rx_core, whose scheduler is driven by explicit ticks.

use rx_core::prelude::*;
use rx_core_common::{WorkContext, WorkContextProvider};
use rx_core_scheduler_ticking::{TickingScheduler, TickingSchedulerExecutor};

use super::Entry;
use crate::workloads::{MS, hit, in_burst};

pub const RX_CORE: &[Entry] = &[
    ("delay", || Box::new(delay)),
    ("debounce_time", || Box::new(debounce)),
];

struct NoContext;

impl WorkContextProvider for NoContext {
    type Item<'c> = NoContext;
}

impl WorkContext<'_> for NoContext {}

type Executor = TickingSchedulerExecutor<TickingScheduler<NoContext>, NoContext>;

fn feed(mut executor: Executor, mut subject: PublishSubject<u64>, n: u64, wanted: fn(u64) -> bool) {
    for i in 0..n {
        executor.tick(MS, &mut NoContext);
        if wanted(i) {
            subject.next(i);
        }
    }
    (0..20).for_each(|_| executor.tick(MS, &mut NoContext));
}

fn delay(n: u64) {
    let (executor, subject) = (
        Executor::new(TickingScheduler::default()),
        PublishSubject::default(),
    );
    let mut delayed = subject
        .clone()
        .delay(10 * MS, executor.get_scheduler_handle());
    let _subscription = delayed.subscribe(FnObserver::new(hit, |_| {}, || {}));
    feed(executor, subject, n, |_| true);
}

fn debounce(n: u64) {
    let (executor, subject) = (
        Executor::new(TickingScheduler::default()),
        PublishSubject::default(),
    );
    let mut debounced = subject
        .clone()
        .debounce_time(3 * MS, executor.get_scheduler_handle());
    let _subscription = debounced.subscribe(FnObserver::new(hit, |_| {}, || {}));
    feed(executor, subject, n, in_burst);
}
