use rx_scheduler::prelude::*;

fn log(name: &str) {
    println!("{name} at {}", AnimationFrame.now().as_millis());
}

fn main() {
    EventLoop::virtual_time().run(|| {
        let x = AnimationFrame.action(|_, ()| log("x"));
        let doomed = x.clone();
        AnimationFrame.schedule(move || {
            log("a");
            AnimationFrame.schedule(|| log("b"));
            println!("{} are waiting", AnimationFrame.policy().waiting());
            doomed.unsubscribe();
        });
        x.schedule(());
        AnimationFrame.schedule(|| log("y"));
    });
}
