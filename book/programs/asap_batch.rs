use rx_scheduler::{host, prelude::*};

fn main() {
    EventLoop::virtual_time().run(|| {
        Asap.schedule(|| {
            println!("a1");
            Asap.schedule(|| println!("a3"));
        });
        host::queue_microtask(|| println!("microtask"));
        Asap.schedule(|| println!("a2"));
    });
}
