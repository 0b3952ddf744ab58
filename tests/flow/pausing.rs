//! Each source that can wait, each consumer that can be behind, and the operators between them.

use std::rc::Rc;

use futures_lite::{StreamExt, future::block_on};
use pretty_assertions::assert_eq;
use rx_scheduler::futures::{from_future, from_stream};
use rx_scheduler::host::TokioLoop;
use rx_scheduler::observable::forward;
use rx_scheduler::prelude::*;
use rx_scheduler::threads::channel;

use crate::support::*;

const MANY: usize = 2500;

type Source = fn(&Count) -> Numbers;
type Operator = fn(Numbers) -> Numbers;

/// Each with how far it may be ahead of a consumer that it feeds directly.
const SOURCES: [(&str, usize, Source); 8] = [
    ("stream", 1, |made| ready(made.numbers(MANY)).boxed_once()),
    ("iterator", 128, |made| {
        from_iter(made.numbers(MANY)).boxed_once()
    }),
    ("scheduled", 128, |made| {
        scheduled(made.numbers(MANY), Queue).boxed_once()
    }),
    ("concat", 129, |made| {
        concat(
            made.numbers(usize::MAX)
                .take_while(|n| *n < MANY)
                .map(|n| of([n])),
        )
        .boxed_once()
    }),
    ("repeat", 129, |made| {
        let made = made.clone();
        let next = of([()]).map(move |()| (made.get(), made.add()).0);
        next.repeat(MANY).boxed_once()
    }),
    ("recursion", 129, |made| pages(made.clone())),
    ("worker", 9, |made| {
        from_iter(made.numbers(MANY))
            .subscribe_on_thread()
            .capacity(8)
            .boxed_once()
    }),
    ("channel", 10, |made| {
        let ((sender, values), numbers) = (channel(8), made.numbers(MANY));
        let send = move || numbers.for_each(|n| sender.blocking_send(n).unwrap());
        std::thread::spawn(send);
        values.boxed_once()
    }),
];

fn pages(made: Count) -> Numbers {
    let n = made.get();
    if n == MANY {
        return empty().boxed_once();
    }
    made.add();
    of([n]).concat(defer(move || pages(made))).boxed_once()
}

/// An operator as the docs tell users to write one.
struct Own<S>(S);

impl<S: Observable> Observable for Own<S> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, out: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let out = Subscriber::new(out, subscription);
        let observer = forward(out, |out, value| out.next(value));
        self.0.attach(observer, &subscription.child());
    }
}

/// Each with how many values it may hold, or let by before the consumer can say anything.
const OPERATORS: [(&str, usize, Operator); 23] = [
    ("nothing", 0, |s| s),
    ("map, filter, scan", 0, |s| {
        s.map(|n| n).filter(|_| true).scan(0, |_, n| n).boxed_once()
    }),
    ("a user's", 0, |s| Own(s).boxed_once()),
    ("merge", 0, |s| s.merge(empty()).boxed_once()),
    ("concat", 0, |s| empty().concat(s).boxed_once()),
    ("catch_error", 0, |s| s.catch_error(throw).boxed_once()),
    ("merge_map", 0, |s| s.merge_map(|n| of([n])).boxed_once()),
    ("an inner", 0, |s| merge([s]).boxed_once()),
    ("switch_map", 0, |s| s.switch_map(|n| of([n])).boxed_once()),
    ("concat_map", 130, |s| {
        s.concat_map(|n| from_future(async move { n })).boxed_once()
    }),
    ("exhaust_map", 0, |s| {
        s.exhaust_map(|n| of([n])).boxed_once()
    }),
    ("expand", 0, |s| s.expand(|_| empty()).boxed_once()),
    ("zip", 130, |s| {
        s.zip(from_iter(0..MANY)).map(|it| it.0).boxed_once()
    }),
    ("race", 0, |s| s.race(never()).boxed_once()),
    ("skip_until", 0, |s| s.skip_until(of([0])).boxed_once()),
    ("buffer_count", 10, |s| {
        s.buffer_count(10).merge_map(from_iter).boxed_once()
    }),
    ("group_by", 17, |s| {
        s.group_by(|n| n % 50).merge_map(|it| it).boxed_once()
    }),
    ("take_until", 0, |s| {
        s.take_until(never::<(), _>()).boxed_once()
    }),
    ("with_latest_from", 0, |s| {
        s.with_latest_from(of([0])).map(|it| it.0).boxed_once()
    }),
    ("timeout", 0, |s| {
        s.timeout(ms(600_000)).fall_back(empty()).boxed_once()
    }),
    ("subscribe_on", 0, |s| s.subscribe_on(Asap).boxed_once()),
    ("observe_on", 1024, |s| s.observe_on(Asap).boxed_once()),
    ("share", 0, |s| s.share().boxed_once()),
];

#[test]
fn every_source_waits_behind_every_operator_and_loses_nothing() {
    for (source_name, lead, source) in SOURCES {
        for (name, holds, operator) in OPERATORS {
            // Virtual time jumps past a thread that is not a worker.
            if (source_name, name) == ("channel", "timeout") {
                continue;
            }
            let made = Count::default();
            let slow = operator(source(&made)).concat_map(|n| after(1, n));
            let checked = slow.tap(move |n| {
                let ahead = made.get() - (n + 1);
                assert!(
                    ahead <= lead + holds,
                    "{source_name}, {name}: {ahead} ahead"
                );
            });
            assert!(
                all(checked).into_iter().eq(0..MANY),
                "{source_name}, {name}"
            );
        }
    }
}

#[test]
fn the_signal_passes_through_a_subscription_that_create_has_added() {
    let made = Count::default();
    let source = ready(made.numbers(MANY));
    let own = create(|out| out.subscription().add(source.subscribe_with(out.clone())));
    let slow = own.concat_map(|n| after(1, n));
    assert_eq!(
        all(slow.tap(move |n| assert!(made.get() <= n + 2))).len(),
        MANY
    );
}

#[test]
fn a_bounded_channel_waits_for_two_slow_calls_at_a_time() {
    let (sent, done) = (Count::default(), Count::default());
    on_tokio(true, async {
        let ((sender, mut receiver), count) = (tokio::sync::mpsc::channel(8), sent.clone());
        tokio::spawn(async move {
            while sender.send(()).await.is_ok() {
                count.add();
            }
        });
        let events = from_stream(futures_lite::stream::poll_fn(move |cx| {
            receiver.poll_recv(cx)
        }));
        let calls = events.merge_map(|()| from_future(tokio::time::sleep(ms(50))));
        let tokio_loop = TokioLoop::new();
        let run = tokio_loop.run(|| calls.limit(2).subscribe(done.each()));
        assert!(tokio::time::timeout(ms(1010), run).await.is_err());
    });
    // Two calls, one value in hand, and the channel.
    assert_eq!((done.get(), sent.get()), (40, 40 + 2 + 1 + 8));
}

#[test]
fn a_stream_of_any_length_passes_through_a_small_buffer() {
    let items = async {
        ready(0..100_000)
            .into_stream(1024)
            .collect::<Vec<_>>()
            .await
    };
    let items = on_tokio(false, async { TokioLoop::new().run_async(items).await });
    assert!(items.into_iter().eq((0..100_000).map(Ok)));
}

#[test]
fn an_iterator_fills_a_buffer_and_no_more_with_no_loop_at_all() {
    let made = Count::default();
    let mut items = from_iter(made.numbers(usize::MAX))
        .map(|n| n + 1)
        .into_stream(2);
    assert_eq!(made.get(), 2);
    assert_eq!((block_on(items.next()), made.get()), (Some(Ok(1)), 3));
}

#[test]
fn a_reader_in_another_task_keeps_a_tokio_loop_running() {
    let count = on_tokio(true, async {
        let tokio_loop = TokioLoop::new();
        let items = tokio_loop.enter(|| ready(0..1000).into_stream(2));
        let read = items.then(|_| tokio::time::sleep(ms(1))).count();
        tokio::join!(tokio_loop.run_until_idle(), read).1
    });
    assert_eq!(count, 1000);
}

#[test]
fn a_loop_with_only_a_paused_source_is_idle_and_goes_on_later() {
    let (event_loop, replies, done) = (EventLoop::new(), Subject::new(), Count::default());
    let (reply, (sender, requests)) = (replies.clone(), channel(8));
    (0..3).for_each(|n| sender.try_send(n).unwrap());
    let calls = requests.concat_map(move |_| reply.clone().take(1));
    event_loop.run(|| calls.subscribe(done.each()));
    drop(sender);
    (0..3).for_each(|_| event_loop.run(|| replies.next(())));
    assert_eq!(done.get(), 3);
}

#[test]
fn an_endless_iterator_that_a_handler_starts_waits_for_that_handler() {
    let between: [Operator; 3] = [
        |s| s.merge(of([0]).subscribe_on(Asap)).boxed_once(),
        |s| {
            s.buffer_time(ms(1))
                .max_size(2)
                .map(|it| it.len())
                .boxed_once()
        },
        |s| {
            Own(s.timeout(ms(1)).fall_back(never()))
                .merge(after(0, 0))
                .boxed_once()
        },
    ];
    for operator in between {
        let (more, made) = (Subject::new(), Count::default());
        let (ask, numbers) = (more.clone(), made.numbers(1_000_000));
        let pages = more.switch_map(move |()| from_iter(numbers.clone()).map(|n| n + 1));
        let asking = operator(pages.boxed_once()).tap(move |n| {
            if *n == 0 {
                ask.next(())
            }
        });
        assert_eq!(all(asking.take(500)).len(), 500);
        assert!(made.get() <= 1000, "{}", made.get());
    }
}

#[test]
fn a_small_program_keeps_the_order_of_rxjs() {
    let made = Count::default();
    let first = from_iter(made.numbers(128)).concat_map(|n| after::<_, Infallible>(1, n));
    assert_eq!(all(first.take(1).map(move |_| made.get())), [128]);
}

#[test]
fn paused_iterators_go_on_in_the_order_of_the_call_stack() {
    let nested = || {
        of([0, 1, 2]).switch_map(|i| {
            from_iter(0..3).merge_map(move |j| from_iter(0..300).map(move |k| (i, j, k)))
        })
    };
    assert_eq!(all(nested().concat_map(|it| after(1, it))), all(nested()));
}

#[test]
fn paused_streams_take_turns_when_the_iterators_have_finished() {
    let endless = |tag| ready(std::iter::repeat(tag)).boxed_once();
    let sources = [from_iter([0; 300]).boxed_once(), endless(1), endless(2)];
    let tags = all(merge(sources)
        .concat_map(|tag| after(1, tag))
        .skip(300)
        .take(400));
    let counts = [0, 1, 2].map(|tag| tags.iter().filter(|it| **it == tag).count());
    assert_eq!(counts, [0, 200, 200]);
}

#[test]
fn a_stream_of_pages_waits_for_the_rows_of_the_last() {
    type Flatten = fn(rx_scheduler::observable::OnceObservable<Vec<usize>>) -> Numbers;
    let flattened: [Flatten; 5] = [
        |pages| pages.merge_map(from_iter).boxed_once(),
        |pages| pages.switch_map(from_iter).boxed_once(),
        |pages| pages.switch_map(from_iter).observe_on(Asap).boxed_once(),
        |pages| {
            let rows = pages.switch_map(from_iter);
            rows.concat_map(|n| after(2, n)).boxed_once()
        },
        |pages| {
            let (sender, rows) = channel(8);
            defer(|| (pages.switch_map(from_iter).send_to(sender), rows).1).boxed_once()
        },
    ];
    for flatten in flattened {
        let made = Count::default();
        let page = {
            let made = made.clone();
            move |page: usize| Vec::from_iter(made.numbers(1500).map(|row| page * 1500 + row))
        };
        let rows = flatten(ready((0..6).map(page)).boxed_once()).concat_map(|n| after(3, n));
        let rows = rows.tap(move |n| assert!(made.get() <= n + 3 * 1500));
        assert!(all(rows).into_iter().eq(0..9000));
    }
}

#[test]
fn many_streams_behind_two_slow_consumers_are_woken_one_at_a_time() {
    let wakes = |streams: usize| {
        let sources = merge((0..streams).map(|_| ready(0..3)));
        let slow = sources.concat_map(|n| after(1, n));
        let slower = slow.concat_map(|n| after(3, n));
        allocation_counter::measure(|| assert_eq!(all(slower).len(), 3 * streams)).count_total
    };
    assert!(wakes(1000) < 11 * wakes(100));
}

#[test]
fn a_reader_of_an_iterator_keeps_a_tokio_loop_running_too() {
    let count = on_tokio(true, async {
        let tokio_loop = TokioLoop::new();
        let slow = from_iter(0..1000).concat_map(|n| after::<_, Infallible>(1, n));
        let items = tokio_loop.enter(|| slow.into_stream(4));
        let read = items.then(|_| tokio::time::sleep(ms(10))).count();
        let both = async { tokio::join!(tokio_loop.run_until_idle(), read).1 };
        tokio::time::timeout(ms(600_000), both).await
    });
    assert_eq!(count, Ok(1000));
}

#[test]
fn room_for_one_value_polls_one_stream() {
    let polls = Count::default();
    let counted = polls.clone();
    let streams = (0..2000).map(move |_| {
        let (count, mut items) = (counted.clone(), 0..3);
        from_stream(futures_lite::stream::poll_fn(move |_| {
            (count.add(), items.next().into()).1
        }))
    });
    assert_eq!(all(merge(streams).concat_map(|n| after(1, n))).len(), 6000);
    assert_eq!(polls.get(), 2000 * 4);
}

#[test]
fn a_stream_that_is_resumed_again_and_again_lets_timers_run() {
    let seen = in_time(|| {
        let calls = ready(0..).concat_map(|n: u64| from_future(async move { n }));
        all_on(&EventLoop::new(), calls.take_until(timer(ms(5))))
    });
    assert!(seen.iter().copied().eq(0..seen.len() as u64));
}

#[test]
fn a_paused_source_is_freed_when_it_is_cancelled_or_can_never_go_on() {
    let token = Rc::new(());
    let source = |token: Rc<()>| from_iter(0..).map(move |_: u64| Rc::strong_count(&token));
    let (replies, event_loop) = (Subject::<()>::new(), EventLoop::virtual_time());
    let waiting = || {
        let reply = replies.clone().into_source();
        source(token.clone())
            .concat_map(move |_| reply.clone())
            .subscribe(drop)
    };
    waiting().unsubscribe();
    source(token.clone())
        .concat_map(|_| never::<(), _>())
        .subscribe(drop);
    drop(source(token.clone()).into_stream(1));
    event_loop.enter(|| {
        source(token.clone())
            .concat_map(|_| timer(ms(1)))
            .subscribe(drop)
    });
    drop(event_loop);
    assert_eq!(Rc::strong_count(&token), 1);
    waiting();
    assert_eq!(Rc::strong_count(&token), 2);
    drop(replies);
    assert_eq!(Rc::strong_count(&token), 1);
}

#[test]
fn a_panic_in_a_resumed_source_ends_its_stream_and_spares_the_values_before_it() {
    let mut items = from_iter(0..)
        .tap(|n| fail_if(*n == 2, "resumed"))
        .into_stream(2);
    assert_eq!(panic_message(|| block_on(items.next())), "resumed");
    let rest: Vec<_> = block_on(items.collect());
    assert_eq!(
        rest,
        [
            Ok(0),
            Ok(1),
            Err(rx_scheduler::futures::AwaitError::Interrupted)
        ]
    );
}

#[test]
fn a_subscription_can_be_paused_by_hand() {
    let (event_loop, seen) = (EventLoop::virtual_time(), Count::default());
    let subscription = event_loop.enter(|| ready(0..10).subscribe(seen.each()));
    let pauses = [subscription.pause(), subscription.pause()];
    for pause in pauses {
        event_loop.run_until_idle();
        assert!(subscription.is_paused() && seen.get() == 0);
        drop(pause);
    }
    assert!(subscription.is_closed() && seen.get() == 10);
}

#[test]
fn a_subject_loses_nothing_unless_it_is_given_a_backlog() {
    let pushed = |apply: fn(Subject<u8>) -> BoxObservable<u8>| {
        let subject = Subject::new();
        let items = apply(subject.clone()).into_stream(1);
        (1..=5).for_each(|n| subject.next(n));
        subject.complete();
        block_on(items.map(Result::unwrap).collect::<Vec<_>>())
    };
    assert_eq!(pushed(|s| s.boxed()), [1, 2, 3, 4, 5]);
    assert_eq!(pushed(|s| s.backlog(2).drop_oldest().boxed()), [1, 4, 5]);
    assert_eq!(pushed(|s| s.backlog(2).drop_newest().boxed()), [1, 2, 3]);
    assert_eq!(pushed(|s| s.backlog(0).drop_oldest().boxed()), [1]);
    assert_eq!(
        pushed(|s| s.backlog(4).catch_error(|_| of([0])).boxed()),
        [1, 2, 3, 4, 5]
    );
    assert_eq!(
        pushed(|s| s.backlog(3).catch_error(|_| of([0])).boxed()),
        [1, 0]
    );
}

#[test]
fn a_backlog_bounds_a_burst_into_observe_on() {
    let burst = create(|out: Subscriber<usize>| {
        (0..50_000).for_each(|n| out.next(n));
        out.complete();
    });
    assert_eq!(
        all(burst.backlog(10).drop_oldest().observe_on(Asap)).len(),
        1024 + 10
    );
}

#[test]
fn a_backlog_keeps_its_source_from_being_paused() {
    let made = Count::default();
    let unpaused = ready(made.numbers(1000)).backlog(usize::MAX).drop_newest();
    let seen = all(unpaused
        .concat_map(|n| after(1, n))
        .map(move |n| (n, made.get())));
    assert!(seen.into_iter().eq((0..1000).map(|n| (n, 1000))));
}
