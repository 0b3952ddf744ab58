//! Search as you type: wait for a pause, ask once, and never show a stale answer.

use std::convert::Infallible;
use std::time::Duration;

use rx_scheduler::prelude::*;

// ANCHOR: search
const PAUSE: Duration = Duration::from_millis(300);
const PATIENCE: Duration = Duration::from_secs(1);

/// Turns the changing text of a search box into what should be shown under it.
fn search<Reply>(
    typed: impl Observable<Item = &'static str, Error = Infallible>,
    ask: impl Fn(&str) -> Reply + 'static,
) -> impl Observable<Item = String, Error = Infallible>
where
    Reply: Observable<Item = String, Error: std::fmt::Display>,
{
    typed
        .map(str::trim)
        .debounce_time(PAUSE)
        .distinct_until_changed()
        .switch_map(move |query| {
            // Caught in here, a failure ends this request and not the search box.
            ask(query)
                .timeout(PATIENCE)
                .catch_error(|error| of([format!("sorry: {error}")]))
        })
}
// ANCHOR_END: search

/// Stands in for a server. A short query matches more, and so takes longer.
fn ask_server(query: &str) -> impl Observable<Item = String, Error = Infallible> {
    const WORDS: [&str; 5] = ["scale", "scan", "schedule", "scheduler", "scope"];
    println!("asking for {query:?}");
    let found = Vec::from_iter(WORDS.into_iter().filter(|word| word.starts_with(query)));
    let takes = Duration::from_millis(150) * found.len() as u32;
    of([found.join(", ")]).delay(takes)
}

fn main() {
    let keys = [
        (0, "s"),
        (80, "sc"),
        (500, "sch"),
        (580, "sche"),
        (1400, "sche "),
    ];
    let typed = from_iter(keys)
        .merge_map(|(at, text)| of([text]).delay(Duration::from_millis(at)))
        .tap(|text| println!("typed {text:?}"));
    EventLoop::new()
        .run(|| search(typed, ask_server).subscribe(|shown| println!("showing {shown}")));
}

#[cfg(test)]
mod tests {
    use rx_scheduler::testing::marbles;

    use super::*;

    // ANCHOR: test
    #[test]
    fn a_newer_query_cancels_the_request_for_the_older_one() {
        marbles(|m| {
            let typed = m
                .hot("a 99ms b 399ms c")
                .values([('a', "r"), ('b', "rx"), ('c', "rxjs")]);
            let reply = m.cold("500ms (x|)").values([('x', "found".to_owned())]);
            let server = reply.clone();

            m.expect(search(typed.infallible(), move |_| server.clone()))
                .to_be("1300ms x")
                .values([('x', "found".to_owned())]);
            m.expect_subscriptions(&reply, ["400ms ^ 399ms !", "800ms ^ 499ms !"]);
        });
    }
    // ANCHOR_END: test

    #[test]
    fn the_search_box_outlives_a_failure_and_a_silent_server() {
        marbles(|m| {
            let typed = m.hot("a 2s b").values([('a', "fails"), ('b', "hangs")]);
            let [fails, hangs] = ["#", "-"].map(|marble| m.cold(marble).map(String::from));
            let ask = move |query: &str| {
                if query == "fails" {
                    fails.clone()
                } else {
                    hangs.clone()
                }
            };
            let apologies = [
                ('x', "sorry: error"),
                ('y', "sorry: timed out waiting for a value"),
            ];

            m.expect(search(typed.infallible(), ask))
                .to_be("300ms x 3s y")
                .values(apologies.map(|(symbol, text)| (symbol, text.to_owned())));
        });
    }

    #[test]
    fn an_unchanged_query_is_not_asked_again() {
        marbles(|m| {
            let typed = m.hot("a 1s b").values([('a', "rx"), ('b', "rx ")]);
            m.expect(search(typed.infallible(), |_| of(["x".to_owned()])))
                .to_be("300ms x");
        });
    }
}
