//! A ball that slides along a track and slows to a stop, drawn once in each frame.

use rx_scheduler::prelude::*;
use std::time::Duration;

const TRACK: usize = 30;
const LENGTH: Duration = Duration::from_millis(128);

/// Maps the share of the time that has passed to the share of the track that is covered.
fn ease_out(progress: f64) -> f64 {
    1.0 - (1.0 - progress).powi(2)
}

fn draw(elapsed: Duration, share: f64) {
    let left = (share * TRACK as f64).round() as usize;
    let (behind, ahead) = ("-".repeat(left), " ".repeat(TRACK - left));
    println!("{:>3} ms |{behind}o{ahead}|", elapsed.as_millis());
}

fn main() {
    // With `EventLoop::new()` it takes real time.
    EventLoop::virtual_time().run(|| {
        let slide = AnimationFrame.action(|action, start: Duration| {
            // The clock decides the position, so a late frame does not slow the ball.
            let elapsed = AnimationFrame.now() - start;
            let progress = elapsed.div_duration_f64(LENGTH).min(1.0);
            draw(elapsed, ease_out(progress));
            if progress < 1.0 {
                action.schedule(start);
            }
        });
        slide.schedule(AnimationFrame.now());
    });
}
