use rx_scheduler::{host, prelude::*};
use std::time::Duration;
use web_sys::Element;

// ANCHOR: start
pub fn start() {
    host::install_browser();

    let (smooth, jerky, rate) = (element("frames"), element("timer"), element("rate"));
    let frames = animation_frames().share();
    frames
        .clone()
        .subscribe(move |frame| place(&smooth, frame.timestamp));

    interval(Duration::from_millis(100)).subscribe(move |_| place(&jerky, Async.now()));

    frames
        .buffer_time(Duration::from_secs(1))
        .map(|frames| format!("{} frames in the last second", frames.len()))
        .subscribe(move |text| rate.set_text_content(Some(&text)));
}

/// The position comes from the time, so the speed is the same on every display.
fn place(ball: &Element, time: Duration) {
    let x = 50.0 - 45.0 * (1.5 * time.as_secs_f64()).cos();
    ball.set_attribute("cx", &format!("{x:.2}"))
        .expect("`cx` is a valid attribute name");
}
// ANCHOR_END: start

fn element(id: &str) -> Element {
    web_sys::window()
        .and_then(|window| window.document()?.get_element_by_id(id))
        .expect("index.html has the element")
}
