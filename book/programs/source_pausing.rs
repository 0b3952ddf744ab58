//! Draws a run in which a quick source feeds two slow calls at a time.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use rx_scheduler::prelude::*;

const LANES: [&str; 3] = ["source", "call", "call"];
const READING: Duration = Duration::from_millis(10);
const CALLS: [u64; 5] = [45, 75, 70, 55, 35];

fn x(time: Duration) -> f64 {
    56.0 + 2.2 * time.as_millis() as f64
}

fn y(lane: usize) -> usize {
    12 + 44 * lane
}

/// Draws a bar that ends now. One with no number is a pause.
fn bar(lane: usize, began: Duration, row: Option<usize>) {
    let (left, width, top) = (x(began), x(Async.now()) - x(began), y(lane));
    let (style, label) = match row {
        Some(row) => (
            "fill:color-mix(in srgb,var(--rx-async) 20%,var(--bg));stroke:var(--rx-async)",
            (row + 1).to_string(),
        ),
        None => (
            "fill:none;stroke:var(--fg);stroke-dasharray:2 2.5",
            "paused".to_string(),
        ),
    };
    let middle = left + width / 2.0;
    println!(
        r#"<rect x="{left:.1}" y="{top}" width="{width:.1}" height="26" rx="4" style="{style}"/>"#
    );
    println!(r#"<text x="{middle:.1}" y="{}">{label}</text>"#, top + 17);
}

fn read(row: usize, out: Subscriber<usize>) {
    let began = Async.now();
    Async.schedule_after(READING, move || {
        bar(0, began, Some(row));
        out.next(row);
        if row + 1 == CALLS.len() {
            return out.complete();
        }
        let sent = Async.now();
        out.subscription().clone().when_resumed(move || {
            if Async.now() > sent {
                bar(0, sent, None);
            }
            read(row + 1, out);
        });
    });
}

fn call(row: usize, busy: Rc<[Cell<bool>; 2]>) -> impl Observable<Item = u64, Error = Infallible> {
    let (began, slot) = (Async.now(), usize::from(busy[0].get()));
    assert!(!busy[slot].replace(true));
    let (left, top, bottom) = (x(began), y(0) + 26, y(slot + 1));
    println!(r#"<path d="M{left:.1} {top}V{bottom}" style="stroke:var(--rx-async)"/>"#);
    timer(Duration::from_millis(CALLS[row])).tap(move |_| {
        busy[slot].set(false);
        bar(slot + 1, began, Some(row));
    })
}

fn main() {
    println!(
        r#"<svg viewBox="0 0 480 164" width="620" role="img" font-size="13" text-anchor="middle"
        style="fill:var(--fg)" aria-label="A source reads rows for two slow calls. Whenever both
        calls are running the source is paused, and it reads the next row when one of them ends.">"#
    );
    for (lane, name) in LANES.iter().enumerate() {
        let middle = y(lane) + 17;
        println!(r#"<text y="{middle}" text-anchor="start">{name}</text>"#);
    }
    for ms in [0, 50, 100, 150] {
        let left = x(Duration::from_millis(ms));
        println!(r#"<path d="M{left} 134v6" style="stroke:var(--fg)"/>"#);
        println!(r#"<text x="{left}" y="156" font-size="12">{ms} ms</text>"#);
    }
    let busy = Rc::<[Cell<bool>; 2]>::default();
    let calls = create(|out| read(0, out)).merge_map(move |row| call(row, busy.clone()));
    EventLoop::virtual_time().run(|| calls.limit(2).subscribe(drop));
    println!("</svg>");
}
