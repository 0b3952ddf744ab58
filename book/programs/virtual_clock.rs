use rx_scheduler::prelude::*;
use std::time::Duration;

fn main() {
    let second = Duration::from_secs(1);
    EventLoop::virtual_time().run(|| {
        let log_out = Async.schedule_after(60 * second, || println!("logged out"));
        Async.schedule_after(50 * second, move || {
            println!("are you still there?");
            Async.schedule_after(3 * second, move || {
                println!("yes");
                log_out.unsubscribe();
            });
        });
    });
}
