use rx_scheduler::prelude::*;
use std::time::Duration;

fn log(text: impl std::fmt::Display) {
    println!("{text} at {}", Async.now().as_millis());
}

fn main() {
    let ms = Duration::from_millis;
    EventLoop::virtual_time().run(|| {
        let source = Subject::<u32, &str>::new();
        source
            .clone()
            .delay(ms(30))
            .subscribe_all(log, log, || log("complete"));

        let (second, failing) = (source.clone(), source.clone());
        source.next(1);
        Async.schedule_after(ms(40), move || second.next(2));
        Async.schedule_after(ms(50), move || failing.error("error"));
    });
}
