//! Recursion and folds through boxed pipelines, on a small stack.

use std::cell::Cell;
use std::rc::Rc;

use pretty_assertions::assert_eq;
use rx_scheduler::prelude::*;

use crate::support::{Log, ms, panic_message};

const DEEP: u32 = 20_000;

type Numbers = BoxObservable<u32, ()>;

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    let thread = std::thread::Builder::new().stack_size(256 << 10);
    thread.spawn(test).unwrap().join().unwrap();
}

fn now(n: u32) -> Numbers {
    of([n]).fallible().boxed()
}

fn soon(n: u32) -> Numbers {
    timer(ms(1)).map(move |_| n).fallible().boxed()
}

/// How many values came before completion, and over how many bytes of stack their calls ranged.
fn run(stream: Numbers) -> (u32, usize) {
    let (seen, log) = (Rc::new(Cell::new((0, usize::MAX, 0))), Log::default());
    let note = seen.clone();
    let next = move |value: u32| {
        let ((count, low, high), here) = (note.get(), std::ptr::from_ref(&value).addr());
        note.set((count + 1, low.min(here), high.max(here)));
    };
    EventLoop::virtual_time().run(|| stream.subscribe_all(next, drop, log.says("|")));
    assert_eq!(log.take(), "|");
    let (count, low, high) = seen.get();
    (count, high - low)
}

/// Joins one page to the rest.
type Join = fn(Numbers, u32, Numbers) -> Numbers;

fn pages(page: fn(u32) -> Numbers, join: Join, n: u32) -> Numbers {
    if n == DEEP {
        return empty().boxed();
    }
    join(page(n), n, defer(move || pages(page, join, n + 1)).boxed())
}

#[test]
fn recursion_takes_constant_stack() {
    let joins: [Join; 5] = [
        |page, _, rest| page.concat(rest).boxed(),
        |page, _, rest| concat([page, rest]).boxed(),
        |_, n, rest| rest.start_with(n).boxed(),
        |page, _, rest| page.concat(throw(())).catch_error(|()| rest).boxed(),
        |page, _, rest| throw(()).catch_error(|()| page.concat(rest)).boxed(),
    ];
    on_a_small_stack(move || {
        for (index, join) in joins.into_iter().enumerate() {
            for page in [now, soon] {
                let (count, stack) = run(pages(page, join, 0));
                assert_eq!((index, count), (index, DEEP));
                assert!(stack < 64 << 10, "join {index} took {stack} bytes");
            }
        }
    });
}

#[test]
fn endless_paging_holds_only_the_current_page() {
    fn forever(token: Rc<()>) -> BoxObservable<usize> {
        let held = token.clone();
        let page = timer(ms(1)).map(move |_| Rc::strong_count(&held));
        page.concat(defer(move || forever(token))).boxed()
    }
    let most = |count| {
        let most = Rc::new(Cell::new(0));
        let note = most.clone();
        let pages = forever(Rc::default()).take(count);
        EventLoop::virtual_time().run(|| pages.subscribe(move |n| note.set(note.get().max(n))));
        most.get()
    };
    assert_eq!(most(5000), most(5));
}

#[test]
fn a_fold_of_concats_takes_constant_stack() {
    on_a_small_stack(|| {
        let all = (0..DEEP).fold(empty().boxed(), |all, n| all.concat(now(n)).boxed());
        let (count, stack) = run(all.clone());
        assert!(count == DEEP && stack < 64 << 10, "{count}, {stack}");
    });
}

#[test]
fn a_deep_fold_of_any_operator_runs_is_cancelled_and_is_dropped() {
    let layers: [fn(Numbers) -> Numbers; 9] = [
        |s| s.map(|n| n).boxed(),
        |s| s.merge(empty()).boxed(),
        |s| s.share().boxed(),
        |s| s.finalize(|| {}).boxed(),
        |s| s.catch_error(throw).boxed(),
        |s| s.start_with(0).skip(1).boxed(),
        |s| s.observe_on(Queue).boxed(),
        |s| s.take_until(never::<(), ()>()).boxed(),
        |s| now(0).switch_map(move |_| s.clone()).boxed(),
    ];
    on_a_small_stack(move || {
        for layer in layers {
            let deep = |source| (0..3_000).fold(source, |s, _| layer(s));
            assert_eq!(run(deep(soon(1))).0, 1);
            let (subject, token) = (Subject::new(), Rc::new(()));
            let subscribe = || {
                let token = token.clone();
                let next = move |_| drop(token.clone());
                deep(subject.clone().boxed()).subscribe_all(next, drop, || {})
            };
            subscribe().unsubscribe();
            subscribe();
            drop(subject);
            assert_eq!(Rc::strong_count(&token), 1);
        }
    });
}

#[test]
fn a_chain_of_subjects_delivers_and_is_dropped() {
    on_a_small_stack(|| {
        let (last, seen) = (Subject::<u32>::new(), Rc::new(Cell::new(0)));
        let sink = seen.clone();
        last.clone().subscribe(move |n| sink.set(n));
        let first = (0..5_000).fold(last, |next, _| {
            let subject = Subject::new();
            subject.clone().subscribe(move |n| next.next(n + 1));
            subject
        });
        first.next(0);
        drop(first);
        assert_eq!((seen.get(), Rc::strong_count(&seen)), (5_000, 1));
    });
}

#[test]
fn a_handler_may_subscribe_to_any_depth() {
    fn nest(left: u32, deepest: Rc<Cell<u32>>) {
        deepest.set(left);
        from_iter(left.checked_sub(1)).subscribe(move |left| nest(left, deepest.clone()));
    }
    on_a_small_stack(|| {
        let deepest = Rc::default();
        nest(5_000, Rc::clone(&deepest));
        assert_eq!(deepest.get(), 0);
    });
}

#[test]
fn polling_by_recursion_through_switch_map_runs() {
    fn poll(left: u32) -> Numbers {
        let next = move |_| if left == 0 { now(0) } else { poll(left - 1) };
        soon(0).switch_map(next).boxed()
    }
    on_a_small_stack(|| assert_eq!(run(poll(DEEP)).0, 1));
}

#[test]
fn recursion_without_end_panics_and_names_the_way_out() {
    fn again() -> Numbers {
        defer(again).map(|n| n).boxed()
    }
    on_a_small_stack(|| {
        let message = panic_message(|| run(again()));
        assert!(
            message.contains("concat") && message.contains("repeat"),
            "{message}"
        );
    });
}

#[test]
fn large_values_go_as_deep_as_small_ones() {
    fn pages<const SIZE: usize>(left: u32) -> BoxObservable<[u8; SIZE]> {
        let rest = defer(move || match left {
            1 => empty().boxed(),
            _ => pages(left - 1),
        });
        of([[1; SIZE]]).merge(rest).boxed()
    }
    let count = Rc::new(Cell::new(0));
    let add = |count: Rc<Cell<u32>>| move |n: u8| count.set(count.get() + u32::from(n));
    pages::<4096>(300)
        .map(|page| page[0])
        .subscribe(add(count.clone()));
    let layer = |pages: BoxObservable<_>, _| pages.map(|it| it).filter(|_| true).boxed();
    let layers = (0..50).fold(of([[1; 32 << 10]]).boxed(), layer);
    layers.map(|page| page[0]).subscribe(add(count.clone()));
    assert_eq!(count.get(), 301);
}
