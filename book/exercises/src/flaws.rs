//! What a trace cannot show: wasted requests, and code that is never freed.

use crate::attempt::Outcome;
use crate::spy::Usage;

/// How `yours` is worse than the `library`'s run of the same program.
pub(crate) fn flaw(yours: &Outcome, library: &Outcome) -> Option<String> {
    let leak = "your code was not freed afterwards. Look for an `Rc` cycle.";
    let leak = (yours.leaked && !library.leaked).then(|| leak.to_owned());
    waste(yours.usage, library.usage).or(leak)
}

fn waste(yours: Usage, needed: Usage) -> Option<String> {
    let counts = |usage: Usage| {
        [
            usage.intervals,
            usage.microtasks,
            usage.frames,
            usage.callbacks,
        ]
    };
    let advice = [
        (
            "`set_interval` calls",
            "Keep an interval that can serve again.",
        ),
        (
            "`queue_microtask` calls",
            "One microtask serves a whole batch.",
        ),
        (
            "`request_frame` calls",
            "One callback serves a whole batch.",
        ),
        (
            "callbacks from the host",
            "Withdraw a request that nobody waits for.",
        ),
    ];
    let mut rows = counts(yours).into_iter().zip(counts(needed)).zip(advice);
    let ((yours, needed), (what, advice)) = rows.find(|((yours, needed), _)| yours != needed)?;
    let advice = match yours > needed {
        true => advice,
        false => "Use the host or scheduler that you were given.",
    };
    Some(format!(
        "the number of {what} is {yours}, not {needed}.\n{advice}"
    ))
}
