//! The whole program, from keys to screen. Times are made-up milliseconds.

mod script;

use ratatui::crossterm::event::KeyCode::{Backspace, Char, Esc, Tab};
use ratatui::crossterm::event::{Event, KeyEvent, KeyEventKind, KeyModifiers};
use script::{Step, ctrl, key, play};

// ANCHOR: test
#[test]
fn when_idle_it_sleeps_with_no_deadline_and_draws_nothing() {
    // Pause after two frames, and quit an hour later.
    let run = play([key(50, Tab), ctrl(3_600_000, 'c')]);

    assert_eq!(run.sleeps.last(), Some(&(50, None)));
    assert_eq!(run.draws(), [0, 20, 40, 50]);
}
// ANCHOR_END: test

#[test]
fn the_gauge_resumes_where_it_paused() {
    let run = play([key(500, Tab), key(9_000, Tab), ctrl(12_000, 'c')]);

    let gauge = [500, 8_999, 9_000, 9_020, 10_500, 11_500].map(|at| run.gauge(at));
    assert_eq!(gauge, ["25%", "25%", "25%", "26%", "100%", "50%"]);
}

#[test]
fn input_neither_adds_frames_nor_delays_them() {
    let keys = (1..100).map(|at| key(at, Char('x')));
    let run = play(keys.chain([ctrl(100, 'c')]));

    let gauge = [19, 20, 39, 40, 100].map(|at| run.gauge(at));
    assert_eq!(gauge, ["0%", "1%", "1%", "2%", "5%"]);
}

#[test]
fn a_search_waits_for_a_pause_and_its_answer_wakes_the_loop() {
    let run = play([
        key(0, Tab),
        key(1_000, Char('S')),
        key(1_100, Char('c')),
        Step::Answer(1_250, "scan"),
        ctrl(9_000, 'c'),
    ]);

    assert_eq!(run.prompt(1_100), "> Sc");
    assert_eq!(run.list(1_249)[0], "action");
    assert_eq!(run.list(1_250)[..4], ["scan", "schedule", "scheduler", ""]);
    assert_eq!(
        run.sleeps[2..4],
        [(1_000, Some(1_150)), (1_100, Some(1_150))]
    );
    assert_eq!(run.sleeps.last().unwrap().1, None);
}

#[test]
fn letters_outside_ascii_can_be_typed_erased_and_found() {
    let mut run = play([
        key(0, Char('É')),
        Step::Answer(150, "café"),
        key(200, Backspace),
        key(210, Backspace),
        key(220, Char('語')),
        Step::Answer(370, "日 本 語"), // A wide letter takes two cells.
        ctrl(400, 'c'),
    ]);

    let prompts = [0, 200, 210, 220].map(|at| run.prompt(at));
    assert_eq!(prompts, ["> É", ">", ">", "> 語"]);
    run.terminal.backend_mut().assert_cursor_position((4, 1));
}

#[test]
fn one_esc_clears_the_query_and_brings_back_every_word() {
    let run = play([
        key(0, Char('z')),
        Step::Answer(150, "zip"),
        key(200, Esc),
        Step::Answer(350, "action"),
        ctrl(400, 'c'),
    ]);

    assert_eq!([run.prompt(199), run.prompt(200)], ["> z", ">"]);
    assert_eq!(run.now, 400);
}

#[test]
fn two_escs_quit_only_within_300_ms_even_after_a_long_sleep() {
    let escs = [100, 5_000, 5_301, 5_601].map(|at| key(at, Esc));
    let run = play([key(0, Tab)].into_iter().chain(escs));

    assert_eq!(run.now, 5_601);
}

#[test]
fn releases_and_control_keys_type_nothing() {
    let release = KeyEvent::new_with_kind(Char('a'), KeyModifiers::NONE, KeyEventKind::Release);
    let release = Step::Input(0, Event::Key(release));
    let run = play([release, ctrl(1, 'a'), ctrl(2, 'c')]);

    assert_eq!(run.prompt(2), ">");
}

#[test]
fn a_resize_redraws_while_paused() {
    let resize = |at, width, height| Step::Input(at, Event::Resize(width, height));
    let steps = [resize(100, 10, 20), resize(200, 0, 0), ctrl(300, 'c')];
    let run = play([key(0, Tab)].into_iter().chain(steps));

    assert_eq!(run.screen(100)[19], "Tab: pause");
    assert!(run.screen(200).is_empty());
}
