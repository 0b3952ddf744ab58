//! An editor that saves once the typing pauses, and blinks its cursor meanwhile.

use rx_scheduler::prelude::*;
use std::time::Duration;

const PAUSE: Duration = Duration::from_millis(300);
const BLINK: Duration = Duration::from_millis(500);

/// When each key is pressed, in milliseconds, and the text after it.
const TYPING: [(u64, &str); 4] = [(100, "h"), (250, "hi"), (900, "hi!"), (1050, "hi!!")];

fn log(text: &str) {
    println!("{:>4} ms  {text}", Async.now().as_millis());
}

fn main() {
    // With `EventLoop::new()` it takes real time.
    EventLoop::virtual_time().run(|| {
        // Rescheduled from outside: each key withdraws the save that was pending.
        let save = Async.action(|_, text: &str| log(&format!("saved {text:?}")));
        for (at, text) in TYPING {
            let save = save.clone();
            Async.schedule_after(Duration::from_millis(at), move || {
                log(&format!("typed {text:?}"));
                save.schedule_after(PAUSE, text);
            });
        }

        // Rescheduled from inside, at the same delay: one interval serves every blink.
        let cursor = Async.schedule_with(BLINK, true, |action, visible| {
            log(if visible { "cursor on" } else { "cursor off" });
            action.schedule_after(BLINK, !visible);
        });

        Async.schedule_after(Duration::from_millis(1600), move || {
            cursor.unsubscribe();
            log("closed");
        });
    });
}
