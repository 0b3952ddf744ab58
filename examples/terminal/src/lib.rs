//! Search as you type, a double key and an animation, on a main loop that the program owns.

mod app;
pub mod streams;

use std::io;
use std::time::Duration;

use ratatui::crossterm::event::Event;
use rx_scheduler::host::DrivenLoop;

pub use app::App;

/// The time between frames. A terminal has no display signal to follow.
pub const FRAME: Duration = Duration::from_millis(20);

/// The clock, the screen and the keyboard, which tests replace.
pub trait Platform {
    fn now(&self) -> Duration;

    fn draw(&mut self, app: &App) -> io::Result<()>;

    /// Sleeps until there is input, a wake-up, or the deadline if there is one.
    fn wait(&mut self, deadline: Option<Duration>) -> io::Result<Option<Event>>;
}

// ANCHOR: main_loop
pub fn run(driven: &DrivenLoop, platform: &mut impl Platform) -> io::Result<()> {
    let app = driven.enter(App::start);
    let mut next_frame = FRAME;
    while app.is_open() {
        platform.draw(&app)?;

        // With no timer and no animation there is no deadline, so an idle program uses no CPU.
        let frame = driven.wants_frame().then_some(next_frame);
        let deadline = driven.next_deadline().into_iter().chain(frame).min();
        let event = platform.wait(deadline)?;

        // Move the clock first, or the input would get the time at which the sleep began.
        let now = platform.now();
        if now >= next_frame {
            driven.frame(now);
            next_frame = now + FRAME;
        } else {
            driven.tick(now);
        }
        if let Some(key) = event.and_then(|event| event.as_key_press_event()) {
            app.press(key);
        }
    }
    Ok(())
}
// ANCHOR_END: main_loop
