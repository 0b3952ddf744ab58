//! Which searches start, and which are stopped.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use rx_scheduler::{host::DrivenLoop, prelude::*};
use terminal::streams::search;

/// Only turns a hang into a failure.
const LIMIT: Duration = Duration::from_secs(60);

#[test]
fn fast_typing_and_an_unchanged_query_start_no_more_searches() {
    let (driven, queries) = (DrivenLoop::new(), Subject::new());
    let searches = search_forever(&driven, &queries);
    for (at, text) in [(0, "a"), (149, "ab"), (299, "abc"), (300, "AB "), (900, "")] {
        driven.tick(Duration::from_millis(at));
        queries.next(text.to_owned());
    }

    assert_eq!(searches.try_iter().count(), 1);
}

#[test]
fn a_newer_query_stops_the_search_that_is_running() {
    let (driven, queries) = (DrivenLoop::new(), Subject::new());
    let searches = search_forever(&driven, &queries);
    queries.next("old".to_owned());
    driven.tick(Duration::from_millis(150));
    let old = searches.try_recv().unwrap();
    assert_eq!(old.recv_timeout(LIMIT), Ok(()));

    queries.next("new".to_owned());
    driven.tick(Duration::from_millis(300));
    let new = searches.try_recv().unwrap();

    assert_eq!(old.recv_timeout(LIMIT), Err(RecvTimeoutError::Disconnected));
    assert_eq!(new.recv_timeout(LIMIT), Ok(()));
}

/// Searches an endless list. Each search gives a receiver, which gets a message at the first word
/// and disconnects when the search stops.
fn search_forever(driven: &DrivenLoop, queries: &Subject<String>) -> Receiver<Receiver<()>> {
    let (started, searches) = mpsc::channel();
    let words = move || {
        let (running, search) = mpsc::channel();
        started.send(search).unwrap();
        (0_u64..).map(move |index| {
            if index == 0 {
                _ = running.send(());
            }
            "word"
        })
    };
    driven.enter(|| search(queries.clone(), words).subscribe(drop));
    searches
}
