//! Everything that depends on time.

use std::time::Duration;

use rx_scheduler::prelude::*;

// ANCHOR: search
/// The words that contain the query, once the typing has paused.
pub fn search<Words: Iterator<Item = &'static str> + Send + 'static>(
    queries: impl Observable<Item = String, Error = Infallible>,
    words: impl Fn() -> Words + 'static,
) -> impl Observable<Item = Vec<&'static str>, Error = Infallible> {
    queries
        .map(|query| query.trim().to_lowercase())
        .debounce_time(Duration::from_millis(150))
        .distinct_until_changed()
        // A newer query unsubscribes from this one, which stops its thread at the next word.
        .switch_map(move |query| {
            from_iter(words())
                .filter(move |word| word.contains(&query))
                .collect()
                .subscribe_on_thread()
        })
}
// ANCHOR_END: search

// ANCHOR: double_key
/// The presses that come within 300 ms of the one before.
pub fn double_presses<Key: 'static>(
    presses: impl Observable<Item = Key, Error = Infallible>,
) -> impl Observable<Item = Key, Error = Infallible> {
    presses
        .time_interval()
        .skip(1) // The first interval counts from subscribing, not from a press.
        .filter(|press| press.interval <= Duration::from_millis(300))
        .map(|press| press.value)
}
// ANCHOR_END: double_key

// ANCHOR: animation
/// In every frame, how long the animation has played. Each toggle pauses or resumes it.
pub fn play_time(
    toggles: impl Observable<Error = Infallible>,
) -> impl Observable<Item = Duration, Error = Infallible> {
    toggles
        .scan(true, |playing, _| !playing)
        .start_with(true)
        .switch_map(|playing| match playing {
            true => animation_frames().time_interval().boxed(),
            // Unsubscribe rather than filter, so that the loop stops wanting frames.
            false => empty().boxed(),
        })
        // A sum of steps leaves out the pauses, so nothing jumps on resuming.
        .scan(Duration::ZERO, |played, frame| played + frame.interval)
}
// ANCHOR_END: animation
