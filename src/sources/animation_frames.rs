use std::cell::Cell;
use std::convert::Infallible;
use std::rc::Rc;
use std::time::Duration;

use crate::Subscription;
use crate::host::{self, Local};
use crate::observable::{Guarded, Observable, Observer};

/// Sends the time in every frame. It asks the host for frames itself, and uses no scheduler.
///
/// `time_interval` gives the time since the last frame. To pause an animation, unsubscribe, as a
/// `switch_map` to `empty()` does, so that no more frames are asked for.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, testing::marbles};
///
/// marbles(|m| {
///     m.animate("--x--x---x");
///     let elapsed = animation_frames().map(|frame| frame.elapsed.as_millis());
///     m.expect(elapsed.take(3)).to_be("--2--5---(9|)");
/// });
/// ```
#[doc(alias = "animationFrames")]
pub fn animation_frames() -> AnimationFrames {
    AnimationFrames(())
}

/// When a frame came. Sent by [`animation_frames`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// The time on the host's clock. Every subscriber gets the same one in a frame.
    pub timestamp: Duration,
    /// The time since subscribing.
    pub elapsed: Duration,
}

/// The observable that [`animation_frames`] returns.
#[derive(Clone, Copy, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct AnimationFrames(());

impl Observable for AnimationFrames {
    type Item = Frame;
    type Error = Infallible;

    fn attach(self, observer: impl Observer<Frame, Infallible>, subscription: &Subscription) {
        let observer = Guarded::new(observer, subscription);
        send_next_frame(observer, host::current().now(), subscription);
    }
}

fn send_next_frame(
    mut out: impl Observer<Frame, Infallible>,
    start: Duration,
    stream: &Subscription,
) {
    if stream.is_closed() {
        return;
    }
    let (later, asked_in) = (stream.clone(), host::current().frame_number());
    stream.add(host::request_frame(move || {
        let timestamp = frame_time(asked_in);
        let elapsed = timestamp.saturating_sub(start);
        out.on_next(Frame { timestamp, elapsed });
        send_next_frame(out, start, &later);
    }));
}

/// The time at which this frame reached its first subscriber.
fn frame_time(asked_in: u64) -> Duration {
    thread_local!(static LATEST: Local<Cell<Option<(u64, Duration)>>> = const { Local::new() });
    let (host, latest) = (host::current(), host::local(&LATEST, Rc::default));
    let frame = host.frame_number();
    let time = match latest.get() {
        // If the number has not changed since the request, the host does not count its frames.
        Some((number, time)) if number == frame && frame != asked_in => time,
        _ => host.now(),
    };
    latest.set(Some((frame, time)));
    time
}
