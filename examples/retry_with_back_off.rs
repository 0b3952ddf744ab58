//! Retry with back-off: a limit on each attempt, and a longer wait after each failure.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use rx_scheduler::prelude::*;

// ANCHOR: persist
/// Gives each attempt 500 ms, and tries four more times, after 100, 200, 400 and 400 ms.
fn persist<Request: Observable + Clone>(
    request: Request,
) -> impl Observable<Item = Request::Item, Error = TimeoutError<Request::Error>> {
    request
        .timeout(Duration::from_millis(500))
        .retry(4)
        .back_off(Duration::from_millis(100), Duration::from_millis(400))
}
// ANCHOR_END: persist

/// Stands in for a server that refuses, then hangs, then answers.
fn flaky_request() -> impl Observable<Item = &'static str, Error = &'static str> + Clone {
    let attempts = Rc::new(Cell::new(0));
    // `defer` runs its closure for each subscription, and so for each attempt.
    defer(move || {
        attempts.set(attempts.get() + 1);
        let (plan, reply) = match attempts.get() {
            1 => ("refuses", throw("connection refused").boxed()),
            2 => ("hangs", never().boxed()),
            _ => ("answers", of(["200 OK"]).fallible().boxed()),
        };
        println!("attempt {}: the server {plan}", attempts.get());
        reply
    })
}

fn main() {
    EventLoop::new().run(|| {
        persist(flaky_request()).subscribe_all(
            |reply| println!("got {reply}"),
            |error| println!("gave up: {error}"),
            || {},
        )
    });
}

#[cfg(test)]
mod tests {
    use rx_scheduler::testing::marbles;

    use super::*;

    // ANCHOR: test
    #[test]
    fn the_waits_double_up_to_the_longest_and_then_it_gives_up() {
        marbles(|m| {
            let request = m.cold("10ms #").error("refused");
            let attempts = [
                "       ^ 9ms !",
                " 110ms ^ 9ms !",
                " 320ms ^ 9ms !",
                " 730ms ^ 9ms !",
                "1140ms ^ 9ms !",
            ];
            m.expect_subscriptions(&request, attempts);
            m.expect(persist(request))
                .to_be("1150ms #")
                .error(TimeoutError::Source("refused"));
        });
    }
    // ANCHOR_END: test

    #[test]
    fn a_hung_attempt_is_cut_short_and_a_later_one_succeeds() {
        marbles(|m| {
            m.expect(persist(flaky_request()))
                .to_be("800ms (a|)")
                .values([('a', "200 OK")]);
        });
    }

    #[test]
    fn unsubscribing_during_a_wait_stops_the_retries() {
        marbles(|m| {
            let request = m.cold("#");
            m.expect_subscriptions(&request, ["(^!)"]);
            m.expect_during(persist(request), "50ms !").to_be("");
        });
    }
}
