//! Connects the keys to the streams, and draws their latest values.

use std::time::Duration;

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::prelude::{Frame, Layout, Line, Stylize, Text};
use ratatui::widgets::Gauge;
use rx_scheduler::prelude::*;

use crate::streams::{double_presses, play_time, search};

const WORDS: &str = include_str!("words.txt");
const HELP: &str = "Tab: pause  Esc: clear  Esc Esc: quit";

pub struct App {
    keys: Subject<KeyCode>,
    query: BehaviorSubject<String>,
    found: BehaviorSubject<Vec<&'static str>>,
    played: BehaviorSubject<Duration>,
    open: BehaviorSubject<bool>,
}

impl App {
    /// Subscribes on the current host.
    pub(crate) fn start() -> Self {
        let app = Self {
            keys: Subject::new(),
            query: BehaviorSubject::new(String::new()),
            found: BehaviorSubject::new(WORDS.lines().collect()),
            played: BehaviorSubject::new(Duration::ZERO),
            open: BehaviorSubject::new(true),
        };
        let presses = |wanted| app.keys.clone().filter(move |key| *key == wanted);
        let typed = app.keys.clone().scan(String::new(), edit);
        // `found` starts with the answer to the empty query.
        let queries = app.query.clone().distinct_until_changed().skip(1);

        typed.subscribe_with(app.query.clone());
        search(queries, || WORDS.lines()).subscribe_with(app.found.clone());
        play_time(presses(KeyCode::Tab)).subscribe_with(app.played.clone());
        double_presses(presses(KeyCode::Esc))
            .map(|_| false)
            .subscribe_with(app.open.clone());
        app
    }

    pub(crate) fn is_open(&self) -> bool {
        self.open.value()
    }

    pub(crate) fn press(&self, key: KeyEvent) {
        match (key.modifiers, key.code) {
            // In raw mode Ctrl-C is a key, not a signal.
            (KeyModifiers::CONTROL, KeyCode::Char('c')) => self.open.next(false),
            (KeyModifiers::CONTROL, _) => {}
            (_, code) => self.keys.next(code),
        }
    }

    pub fn render(&self, frame: &mut Frame) {
        let rows = Layout::vertical([Length(1), Length(1), Fill(1), Length(1)]);
        let [gauge, input, list, help] = frame.area().layout(&rows);
        let prompt = Line::from(format!("> {}", self.query.value()));
        let column = prompt.width().min(input.width.saturating_sub(1).into());

        frame.render_widget(Gauge::default().ratio(bounce(self.played.value())), gauge);
        frame.render_widget(prompt.bold(), input);
        frame.render_widget(Text::from_iter(self.found.value()), list);
        frame.render_widget(HELP.dim(), help);
        frame.set_cursor_position((column as u16, input.y));
    }
}

fn edit(mut query: String, key: KeyCode) -> String {
    match key {
        KeyCode::Char(letter) => query.push(letter),
        KeyCode::Backspace => _ = query.pop(),
        KeyCode::Esc => query.clear(),
        _ => {}
    }
    query
}

/// Rises from 0 to 1 in two seconds, and falls back in the next two.
fn bounce(played: Duration) -> f64 {
    1.0 - (played.as_secs_f64() % 4.0 / 2.0 - 1.0).abs()
}
