//! A thermometer that is opened after start-up, and whose readings are shown in frames.

use rx_scheduler::prelude::*;
use std::time::Duration;

fn log(text: &str) {
    println!("{:>2} ms  {text}", Async.now().as_millis());
}

/// Sends a reading every 10 ms, for as long as somebody is subscribed.
fn thermometer() -> impl Observable<Item = u32, Error = Infallible> {
    create(|out: Subscriber<u32>| {
        log("thermometer opened");
        let subscription = out.subscription().clone();
        subscription.add_teardown(|| log("thermometer closed"));

        let period = Duration::from_millis(10);
        let readings = Async.schedule_with(period, 18, move |action, degrees| {
            log(&format!("read {degrees}"));
            out.next(degrees);
            action.schedule_after(period, degrees + 1);
        });
        subscription.add(readings.subscription());
    })
}

fn main() {
    EventLoop::virtual_time().run(|| {
        // Take out either operator, and see which lines move.
        thermometer()
            .subscribe_on(Asap)
            .take(4)
            .observe_on(AnimationFrame)
            .subscribe(|degrees| log(&format!("    show {degrees}")));
        log("start-up finished");
    });
}
