//! What a `log` logger sees. A program of its own, because `tracing` passes reports on to `log`
//! only until the first subscriber is set.

#![cfg(feature = "tracing")]

use std::sync::Mutex;
use std::time::Duration;

use rx_scheduler::prelude::*;

struct Logger(Mutex<Vec<String>>);

impl log::Log for Logger {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target().starts_with("rx_scheduler::")
    }
    fn log(&self, record: &log::Record<'_>) {
        self.0.lock().unwrap().push(record.args().to_string());
    }
    fn flush(&self) {}
}

#[test]
fn reports_reach_a_logger() {
    static LOGGER: Logger = Logger(Mutex::new(Vec::new()));
    log::set_logger(&LOGGER).unwrap();
    log::set_max_level(log::LevelFilter::Trace);
    EventLoop::virtual_time().run(|| timer(Duration::from_secs(1)).subscribe(|_| {}));
    let lines = LOGGER.0.lock().unwrap();
    let names = Vec::from_iter(lines.iter().filter_map(|it| it.split([' ', ';']).next()));
    assert_eq!(
        names,
        ["scheduled", "requested", "callback", "run", "withdrawn"]
    );
    assert!(lines[0].contains(&format!("operator=\"timer\" at={}:", file!())));
}
