//! Runs the program on a real terminal and a real clock.

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{io, thread};

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event};
use rx_scheduler::host::DrivenLoop;
use terminal::{App, Platform, run};

fn main() -> io::Result<()> {
    // Input and wake-ups share a channel, so that one sleep waits for both.
    let (input, inbox) = mpsc::channel();
    let wake = input.clone();
    let driven = DrivenLoop::new().on_wake(move || _ = wake.send(Ok(None)));

    // This restores the terminal afterwards, even after an error or a panic.
    ratatui::run(|terminal| {
        thread::spawn(move || while input.send(event::read().map(Some)).is_ok() {});
        let mut console = Console {
            terminal,
            inbox,
            start: Instant::now(),
        };
        run(&driven, &mut console)
    })
}

struct Console<'a> {
    terminal: &'a mut DefaultTerminal,
    /// `None` is a wake-up.
    inbox: Receiver<io::Result<Option<Event>>>,
    start: Instant,
}

impl Platform for Console<'_> {
    fn now(&self) -> Duration {
        self.start.elapsed()
    }

    fn draw(&mut self, app: &App) -> io::Result<()> {
        self.terminal.draw(|frame| app.render(frame)).map(drop)
    }

    fn wait(&mut self, deadline: Option<Duration>) -> io::Result<Option<Event>> {
        let message = match deadline.map(|due| due.saturating_sub(self.now())) {
            Some(timeout) => self.inbox.recv_timeout(timeout).ok(),
            None => self.inbox.recv().ok(),
        };
        message.unwrap_or(Ok(None))
    }
}
