//! Runs the real main loop on a `TestBackend`, with a script for its input and a made-up clock.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use rx_scheduler::host::DrivenLoop;
use terminal::{App, Platform, run};

pub enum Step {
    /// An event at this many milliseconds.
    Input(u64, Event),
    /// Stops the clock at this time, until wake-ups have put this word at the top of the list.
    Answer(u64, &'static str),
}

pub fn key(at: u64, code: KeyCode) -> Step {
    Step::Input(at, Event::Key(code.into()))
}

pub fn ctrl(at: u64, letter: char) -> Step {
    let key = KeyEvent::new(KeyCode::Char(letter), KeyModifiers::CONTROL);
    Step::Input(at, Event::Key(key))
}

/// Plays the steps, which must make the program quit.
pub fn play(steps: impl IntoIterator<Item = Step>) -> Script {
    let (wake, wakes) = mpsc::channel();
    let driven = DrivenLoop::new().on_wake(move || _ = wake.send(()));
    let mut script = Script {
        steps: steps.into_iter().collect(),
        wakes,
        terminal: Terminal::new(TestBackend::new(40, 8)).unwrap(),
        now: 0,
        screens: Vec::new(),
        sleeps: Vec::new(),
    };
    run(&driven, &mut script).unwrap();
    script
}

pub struct Script {
    steps: VecDeque<Step>,
    wakes: Receiver<()>,
    pub terminal: Terminal<TestBackend>,
    pub now: u64,
    /// The time and the rows of each draw.
    screens: Vec<(u64, Vec<String>)>,
    /// The start and the deadline of each sleep.
    pub sleeps: Vec<(u64, Option<u64>)>,
}

impl Script {
    pub fn draws(&self) -> Vec<u64> {
        self.screens.iter().map(|(at, _)| *at).collect()
    }

    /// The rows that were on the screen at a time.
    pub fn screen(&self, time: u64) -> &[String] {
        &self.screens.iter().rfind(|(at, _)| *at <= time).unwrap().1
    }

    pub fn gauge(&self, time: u64) -> &str {
        self.screen(time)[0].trim_matches(['█', ' '])
    }

    pub fn prompt(&self, time: u64) -> &str {
        &self.screen(time)[1]
    }

    pub fn list(&self, time: u64) -> &[String] {
        &self.screen(time)[2..]
    }
}

impl Platform for Script {
    fn now(&self) -> Duration {
        Duration::from_millis(self.now)
    }

    fn draw(&mut self, app: &App) -> io::Result<()> {
        assert!(self.screens.len() < 10_000, "the loop is spinning");
        let Ok(drawn) = self.terminal.draw(|frame| app.render(frame));
        let rows = drawn.area.rows().map(|row| {
            let cells = row.positions().map(|at| drawn.buffer[at].symbol());
            String::from_iter(cells).trim_end().to_owned()
        });
        self.screens.push((self.now, rows.collect()));
        Ok(())
    }

    fn wait(&mut self, deadline: Option<Duration>) -> io::Result<Option<Event>> {
        let deadline = deadline.map(|due| due.as_millis() as u64);
        self.sleeps.push((self.now, deadline));
        loop {
            let step = self.steps.front().expect("the program should have quit");
            let (Step::Input(at, _) | Step::Answer(at, _)) = *step;
            if let Some(due) = deadline.filter(|due| *due <= at) {
                self.now = self.now.max(due);
                return Ok(None);
            }
            self.now = at;
            match self.steps.pop_front().unwrap() {
                Step::Input(_, event) => {
                    if let Event::Resize(width, height) = event {
                        self.terminal.backend_mut().resize(width, height);
                    }
                    return Ok(Some(event));
                }
                Step::Answer(_, word) if self.list(at)[0] == word => {}
                unanswered => {
                    self.steps.push_front(unanswered);
                    // The limit only turns a hang into a failure.
                    let woken = self.wakes.recv_timeout(Duration::from_secs(60));
                    return woken.map(|()| None).map_err(io::Error::other);
                }
            }
        }
    }
}
