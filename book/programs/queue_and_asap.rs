use rx_scheduler::prelude::*;

fn show(scheduler: impl Scheduler) {
    println!("before");
    scheduler.clone().schedule(move || {
        println!("1");
        scheduler.schedule(|| println!("2"));
        scheduler.schedule(|| println!("3"));
        println!("4");
    });
    println!("after");
}

fn main() {
    EventLoop::virtual_time().run(|| {
        show(Queue);
        show(Asap);
    });
}
