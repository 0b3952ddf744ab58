//! Our loops, each made once and then run for every round of a workload.

use rx_scheduler::EventLoop;
use rx_scheduler::host::{DrivenLoop, TokioLoop};

use crate::workloads::{MS, Run};

pub fn on_real_time(mut program: impl FnMut(u64) + 'static) -> Run {
    let event_loop = EventLoop::new();
    Box::new(move |n| event_loop.run(|| program(n)))
}

pub fn on_tokio(mut program: impl FnMut(u64) + 'static) -> Run {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .expect("a runtime");
    let host = runtime.block_on(async { TokioLoop::new() });
    Box::new(move |n| runtime.block_on(host.run(|| program(n))))
}

pub fn on_driven_loop(mut program: impl FnMut(u64) + 'static) -> Run {
    let driven = DrivenLoop::new();
    Box::new(move |n| {
        driven.enter(|| program(n));
        driven.frame(driven.now() + MS);
    })
}
