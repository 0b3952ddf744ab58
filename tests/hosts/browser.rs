//! What is particular to the browser host, seen from JavaScript's side.

use std::rc::Rc;
use std::time::Duration;

use pretty_assertions::assert_eq;
use rx_scheduler::{host, prelude::*};
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::harness::*;

#[wasm_bindgen(module = "/tests/hosts/spy.js")]
extern "C" {
    /// Records the calls that `work` makes to the page's function `name`.
    fn spy(name: &str, work: &mut dyn FnMut());
    fn calls() -> u32;
    fn last_delay() -> f64;
    /// Calls the last callback that was passed. Returns `false` if it has been released.
    fn fire() -> bool;
}

/// Sets an interval while the spy watches.
fn spied_interval(period: Duration, log: &Log<()>) -> host::TimerId {
    host::install_browser();
    let mut id = None;
    let mut set = || id = Some(host::current().set_interval(period, Rc::new(log.note(()))));
    spy("setInterval", &mut set);
    id.unwrap()
}

#[wasm_bindgen_test]
fn delays_are_rounded_up_and_fit_31_bits() {
    let cases = [
        (Duration::ZERO, 0),
        (Duration::from_nanos(1), 1),
        (Duration::from_micros(1001), 2),
        (ms((1 << 31) - 1), i32::MAX),
        (ms(1 << 31), 1 << 30),
    ];
    for (period, expected) in cases {
        let id = spied_interval(period, &Log::new());
        assert_eq!(last_delay(), f64::from(expected));
        host::current().clear_interval(id);
    }
    let never = spied_interval(Duration::MAX, &Log::new());
    assert_eq!(calls(), 0);
    host::current().clear_interval(never);
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn page_clock() -> f64;
}

#[wasm_bindgen_test]
async fn no_tick_is_early_on_the_pages_own_clock() {
    const BLUR: f64 = 0.2;
    host::install_browser();
    let (log, start) = (Log::new(), page_clock());
    let ticks = interval(Duration::from_micros(9900)).take(10);
    end_of(ticks.map(|n| (n, page_clock())).subscribe(log.sink())).await;
    let ticks = log.take();
    assert_eq!(ticks.len(), 10);
    for (n, at) in ticks {
        assert!(
            at - start + BLUR >= 9.9 * (n + 1) as f64,
            "tick {n} at {}",
            at - start
        );
    }
}

#[wasm_bindgen_test]
fn a_long_delay_fires_after_its_last_leg() {
    let log = Log::new();
    let id = spied_interval(ms(1 << 32), &log);
    assert!(3.0 * last_delay() >= (1_u64 << 32) as f64);
    let runs = [(); 6].map(|()| (fire(), log.take().len()).1);
    assert_eq!(runs, [0, 0, 1, 0, 0, 1]);
    host::current().clear_interval(id);
}

#[wasm_bindgen_test]
fn cancelling_leaves_the_page_nothing_to_run() {
    let log = Log::new();
    let id = spied_interval(ms(1), &log);
    assert!(fire());
    spy("clearInterval", &mut || host::current().clear_interval(id));
    assert_eq!(calls(), 1);
    fire();
    assert_eq!(log.take().len(), 1);

    let mut frame = None;
    let mut request = || frame = Some(AnimationFrame.schedule(|| unreachable!()));
    spy("requestAnimationFrame", &mut request);
    spy("cancelAnimationFrame", &mut || {
        frame.take().unwrap().unsubscribe()
    });
    assert_eq!(calls(), 1);
    assert!(!fire());
}

#[wasm_bindgen_test]
fn a_batch_makes_one_request_to_the_page() {
    host::install_browser();
    spy("queueMicrotask", &mut || {
        let batch = [Asap.schedule(|| {}), Asap.schedule(|| {})];
        batch.iter().for_each(Subscription::unsubscribe);
    });
    assert_eq!(calls(), 1);
}

#[wasm_bindgen_test]
fn virtual_time_works_in_a_page() {
    let (event_loop, log) = (EventLoop::virtual_time(), Log::new());
    let ticks = interval(Duration::from_secs(60))
        .take(2)
        .observe_on(AnimationFrame);
    event_loop.run(|| {
        rx_scheduler::futures::from_future(async { ticks.last_value().await }).subscribe(log.sink())
    });
    assert_eq!((log.take(), event_loop.now()), (vec![Ok(1)], ms(120_016)));
}

#[wasm_bindgen_test]
#[should_panic(expected = "install_browser")]
fn a_real_clock_loop_names_the_fix() {
    EventLoop::new();
}
