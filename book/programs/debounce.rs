use rx_scheduler::prelude::*;
use std::time::Duration;

fn main() {
    let ms = Duration::from_millis;
    EventLoop::virtual_time().run(|| {
        let typed = Subject::new();
        let queries = typed.clone().debounce_time(ms(300));
        queries.subscribe(|text| println!("search for {text}"));

        typed.next("r");
        Async.schedule_after(ms(100), move || typed.next("rx"));
    });
}
