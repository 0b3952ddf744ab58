use rx_scheduler::prelude::*;
use std::time::Duration;

fn send_rows(row: u32, out: Subscriber<u32>) {
    println!("send {row}");
    out.next(row);
    let subscription = out.subscription().clone();
    subscription.when_resumed(move || send_rows(row + 1, out));
}

fn main() {
    EventLoop::virtual_time().run(|| {
        create(|out| send_rows(1, out))
            .concat_map(|row| timer(Duration::from_millis(10)).map(move |_| row))
            .take(2)
            .subscribe(|row| println!("saved {row}"));
    });
}
