//! `send_to`, and senders that wait, give up or panic.

use std::future::{Future, poll_fn};
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Wake, Waker};
use std::thread;

use futures_lite::future::block_on;
use pretty_assertions::assert_eq;
use rx_scheduler::futures::from_future;
use rx_scheduler::host::TokioLoop;
use rx_scheduler::prelude::*;
use rx_scheduler::threads::{Sender, channel};

use crate::support::*;

#[test]
fn a_loop_pauses_its_stream_until_a_late_receiver_makes_room() {
    let ((sender, numbers), made) = (channel(16), Count::default());
    let rows = made.numbers(100_000);
    let producer = thread::spawn(|| {
        EventLoop::new()
            .run(|| ready(rows).send_to(sender))
            .is_closed()
    });
    thread::sleep(ms(50));
    let checked = numbers.tap(move |n| assert!(made.get() <= n + 1 + 16 + 1));
    assert!(all(checked).into_iter().eq(0..100_000) && producer.join().unwrap());
}

#[test]
fn a_loop_sends_all_that_a_subject_pushes_into_a_full_channel() {
    let ((sender, numbers), subject) = (channel(1), Subject::<u32>::new());
    EventLoop::new().run(|| {
        subject.clone().send_to(sender);
        (0..1_200_000).for_each(|n| subject.next(n));
        subject.complete();
    });
    assert!(all(numbers).into_iter().eq(0..1_200_000));
}

#[test]
fn so_does_a_tokio_task_and_its_budget_is_left_as_it_was() {
    let (sender, numbers) = channel::<_, Infallible>(16);
    let received = in_time(|| {
        on_tokio(false, async {
            let task = tokio::spawn(async {
                drop(from_iter(0..500).send_to(sender));
                tokio::task::coop::has_budget_remaining()
            });
            let all = TokioLoop::new()
                .run_async(numbers.collect::<Vec<_>>().last_value())
                .await;
            (all, task.await.unwrap())
        })
    });
    assert_eq!(received, (Ok(Vec::from_iter(0..500)), true));
}

#[test]
fn a_stream_with_nothing_more_to_say_neither_breaks_nor_completes() {
    for has_loop in [true, false] {
        let ((sender, numbers), event_loop) =
            (channel::<_, Infallible>(16), EventLoop::virtual_time());
        let send = || drop(of([1, 2]).concat(never()).send_to(sender));
        if has_loop {
            event_loop.enter(send)
        } else {
            send()
        }
        let until_late = numbers.concat(of([3])).take_until(timer(ms(50)));
        assert_eq!(all_on(&event_loop, until_late), [1, 2]);
    }
}

fn panics(sender: Sender<u8>) {
    let task = move || {
        sender.try_send(1).unwrap();
        fail("a bug in one handler");
    };
    assert!(thread::spawn(task).join().is_err());
}

fn finishes(sender: Sender<u8>) {
    sender.try_send(1).unwrap();
}

fn its_pipeline_panics(sender: Sender<u8>) {
    let source = of([1, 2]).tap(|n| fail_if(*n == 2, "a bug"));
    panic_message(|| source.send_to(sender));
}

#[test]
fn one_failed_task_among_several_takes_down_nothing() {
    type Task = fn(Sender<u8>);
    let programs: [(Task, Task); 4] = [
        (panics, finishes),
        (finishes, panics),
        (its_pipeline_panics, finishes),
        (finishes, its_pipeline_panics),
    ];
    for (first, second) in programs {
        let (sender, events) = channel(8);
        let clone = sender.clone();
        first(sender);
        second(clone);
        assert_eq!(all(events.buffer_time(ms(5000))), [[1, 1]]);
    }
}

#[test]
fn a_stream_whose_only_producer_fails_is_cut_short() {
    let programs: [fn(Sender<u8>); 4] = [
        panics,
        its_pipeline_panics,
        |sender| {
            let clone = sender.clone();
            drop(sender);
            panics(clone);
        },
        |sender| {
            finishes(sender.clone());
            panics(sender);
        },
    ];
    for program in programs {
        let (sender, events) = channel(8);
        program(sender);
        assert!(panic_message(|| all(events)).contains("stopped before its stream had ended"));
    }
}

#[test]
fn each_waiting_sender_is_polled_a_few_times_however_many_there_are() {
    let ((sender, numbers), polls) = (channel::<_, Infallible>(8), Count::default());
    let counted = polls.clone();
    let sends = from_iter(0..4000).merge_map(move |n| {
        let (sender, polls) = (sender.clone(), counted.clone());
        from_future(async move {
            let mut send = pin!(sender.send(n));
            poll_fn(|cx| (polls.add(), send.as_mut().poll(cx)).1)
                .await
                .unwrap();
            -1
        })
    });
    assert!(
        all(sends.filter(|_| false).merge(numbers))
            .into_iter()
            .eq(0..4000)
    );
    assert!(polls.get() <= 3 * 4000, "{}", polls.get());
}

struct Task(Count);

impl Wake for Task {
    fn wake(self: Arc<Self>) {
        self.0.add();
    }
}

#[test]
fn a_cancelled_send_leaves_nothing_behind_and_passes_its_turn_on() {
    let ((sender, numbers), event_loop) = (channel::<u8, Infallible>(1), EventLoop::new());
    sender.try_send(0).unwrap();
    let tasks = [(); 3].map(|()| Arc::new(Task(Count::default())));
    let [gives_up, too_late, patient] = [0, 1, 2].map(|n| {
        let (mut send, waker) = (
            Box::pin(sender.send(n as u8)),
            Waker::from(tasks[n].clone()),
        );
        assert!(
            send.as_mut()
                .poll(&mut Context::from_waker(&waker))
                .is_pending()
        );
        send
    });
    drop(gives_up);
    assert_eq!(Arc::strong_count(&tasks[0]), 1);
    let wakes = || tasks.each_ref().map(|task| task.0.get());
    event_loop.enter(|| numbers.subscribe(drop));
    event_loop.run_for(ms(1));
    assert_eq!(wakes(), [0, 1, 0]);
    drop(too_late);
    assert_eq!((wakes(), block_on(patient)), ([0, 1, 1], Ok(())));
}

#[test]
fn one_sender_can_complete_the_stream_for_all() {
    let (sender, numbers) = channel::<_, Infallible>(1);
    let other = sender.clone();
    other.try_send(1).unwrap();
    let waiting = thread::spawn(move || other.blocking_send(2));
    sender.complete();
    assert_eq!(
        waiting.join().unwrap(),
        Err(rx_scheduler::threads::SendError::Closed(2))
    );
    assert_eq!(all(numbers), [1]);
}
