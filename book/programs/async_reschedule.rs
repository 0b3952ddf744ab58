use rx_scheduler::{host, prelude::*};
use std::time::Duration;

fn main() {
    let ms = Duration::from_millis;
    EventLoop::virtual_time().run(|| {
        Async.schedule_with(ms(10), 1, move |action, run| {
            println!("tick {run} at {}", Async.now().as_millis());
            if run < 3 {
                action.schedule_after(ms(10), run + 1);
            } else if run == 3 {
                let action = action.clone();
                host::set_timeout(ms(5), move || action.schedule_after(ms(10), 4));
            }
        });
    });
}
