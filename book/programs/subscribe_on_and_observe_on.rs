use rx_scheduler::prelude::*;

fn source(name: &'static str) -> impl Observable<Item = &'static str, Error = Infallible> {
    create(move |out: Subscriber<&str>| {
        println!("{name} starts");
        out.next(name);
        println!("{name} has sent");
    })
}

fn main() {
    EventLoop::virtual_time().run(|| {
        source("A")
            .subscribe_on(Asap)
            .subscribe(|name| println!("got {name}"));
        source("B")
            .observe_on(Asap)
            .subscribe(|name| println!("got {name}"));
        println!("subscribed");
    });
}
