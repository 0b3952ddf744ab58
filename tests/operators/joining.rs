//! `zip`, `fork_join`, `race`, `exhaust_map`, `expand`, and the operators with a notifier.

use std::rc::Rc;

use pretty_assertions::assert_eq;
use rx_scheduler::prelude::*;
use rx_scheduler::testing::marbles;

use crate::support::{Log, ms, panic_message};

fn text(row: Vec<char>) -> char {
    char::from_digit(row.len() as u32, 10).unwrap()
}

#[test]
fn zip_ends_when_a_completed_source_is_used_up() {
    marbles(|m| {
        let (short, long) = (m.cold("ab|"), m.cold("---1-2-3|"));
        let pairs = short.zip(long.clone()).map(|pair| pair.0);
        m.expect(pairs).to_be("---a-(b|)");
        m.expect_subscriptions(&long, ["^----!"]);
        m.expect(zip([m.cold("a--#"), m.cold("-----1")]).map(text))
            .to_be("---#");
        m.expect(zip(Vec::<Subject<char>>::new()).map(text))
            .to_be("|");

        let unused = m.cold("a");
        m.expect(empty::<char, _>().zip(unused.clone()).map(|it| it.1))
            .to_be("|");
        m.expect_subscriptions(&unused, []);
    });
}

#[test]
fn fork_join_needs_a_value_and_a_completion_from_each() {
    marbles(|m| {
        let slow = m.cold("a-------|");
        m.expect(fork_join([slow.clone(), m.cold("--|")]).map(text))
            .to_be("--|");
        m.expect_subscriptions(&slow, ["^-!"]);
        m.expect(fork_join([m.cold("a|"), m.cold("b")]).map(text))
            .to_be("-");
        m.expect(fork_join([m.cold("a|"), m.cold("b--#")]).map(text))
            .to_be("---#");
    });
    let log = Log::default();
    let source = of([1]).finalize(log.says("teardown"));
    let says = log.says("result");
    source.fork_join(of([2])).subscribe(move |_| says());
    assert_eq!(log.take(), "teardown result");
}

#[test]
fn a_race_lets_the_losers_go_at_the_first_value() {
    marbles(|m| {
        let (winner, loser, unused) = (m.cold("--a--b|"), m.cold("--x#"), m.cold("y"));
        m.expect(winner.race(loser.clone())).to_be("--a--b|");
        m.expect_subscriptions(&loser, ["^-!"]);
        m.expect(of(['a']).fallible().concat(never()).race(unused.clone()))
            .to_be("a");
        m.expect_subscriptions(&unused, []);
        m.expect(race([m.cold("---a"), m.cold("-|")])).to_be("-|");
        m.expect(race([m.cold("---a"), m.cold("-#")])).to_be("-#");
    });
}

#[test]
fn exhaust_map_waits_for_its_last_inner_stream() {
    marbles(|m| {
        let inner = m.cold("-x-y|");
        let kept = inner.clone();
        m.expect(m.cold("a-b--c|").exhaust_map(move |_| kept.clone()))
            .to_be("-x-y--x-y|");
        m.expect_subscriptions(&inner, ["^---!", "-----^---!"]);
    });
}

#[test]
fn a_notifier_that_completes_changes_nothing_and_one_that_fails_ends_the_stream() {
    marbles(|m| {
        let source = || m.cold("-a-b-c|");
        m.expect(source().skip_until(m.cold("--|")))
            .to_be("------|");
        m.expect(source().skip_until(m.cold("--#"))).to_be("--#");
        let once = m.cold("--x-#");
        m.expect(source().skip_until(once.clone())).to_be("---b-c|");
        m.expect_subscriptions(&once, ["^-!"]);
        m.expect(source().buffer(m.cold("--x|")).map(text))
            .to_be("--1---(2|)");
        m.expect(source().buffer(m.cold("--x-#")).map(text))
            .to_be("--1-#");
    });
}

fn all<T: 'static>(source: impl Observable<Item = T, Error = Infallible>) -> Vec<T> {
    let all = Rc::new(std::cell::Cell::new(Vec::new()));
    let slot = all.clone();
    EventLoop::virtual_time().run(|| source.collect().subscribe(move |it| slot.set(it)));
    all.take()
}

/// A tree that is 100 deep, with a leaf on either side of the trunk.
fn children(node: i32) -> Vec<i32> {
    match node {
        1..100 => vec![-node, node + 1, -node - 1000],
        _ => vec![],
    }
}

#[test]
fn expand_goes_depth_first_at_any_depth_and_breadth_first_with_a_limit_of_one() {
    fn preorder(node: i32) -> Vec<i32> {
        let below = children(node).into_iter().flat_map(preorder);
        [node].into_iter().chain(below).collect()
    }
    let tree = || of([1]).expand(|node| from_iter(children(node)));
    assert_eq!(all(tree()), preorder(1));
    let levels = [1].into_iter().chain((1..100).flat_map(children));
    assert_eq!(all(tree().limit(1)), Vec::from_iter(levels));
}

#[test]
fn expand_needs_no_stack_and_does_not_project_a_value_that_ends_the_stream() {
    let chain = || all(of([0]).expand(|n| of([n + 1])).take(200_000)).len();
    let thread = std::thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(chain);
    assert_eq!(thread.unwrap().join().unwrap(), 200_000);
    assert_eq!(all(of([1_u8]).expand(|n| of([n * 2])).take(8))[7], 128);
}

#[test]
fn buffers_by_count_overlap_or_leave_gaps() {
    let buffers = |size, step| all(from_iter(1..=5).buffer_count(size).every(step));
    assert_eq!(buffers(3, 2), [vec![1, 2, 3], vec![3, 4, 5], vec![5]]);
    assert_eq!(buffers(1, 3), [[1], [4]]);
    assert_eq!(all(of([1, 2]).buffer_count(usize::MAX)), [[1, 2]]);
    assert_eq!(all(of([1, 2]).buffer_count(2)), [[1, 2]]);
    assert!(panic_message(|| of([1]).buffer_count(0)).contains("at least 1"));
    assert!(panic_message(|| of([1]).buffer_count(1).every(0)).contains("at least 1"));
}

#[test]
fn reduce_sends_its_seed_for_no_values_and_tap_all_sees_each_ending_first() {
    assert_eq!(all(empty::<u8, _>().reduce(7, |_, n| n)), [7]);
    let log = Log::default();
    let (failed, heard) = (log.clone(), log.clone());
    let watched = throw::<u8, _>("lost").tap_all(|_| {}, move |e| failed.push(e), || {});
    watched.subscribe_all(drop, move |_| heard.push("heard"), || {});
    let watched = timer(ms(1)).tap_all(|_| {}, |_| {}, log.says("ended"));
    EventLoop::virtual_time().run(|| watched.subscribe_all(drop, drop, log.says("heard")));
    assert_eq!(log.take(), "lost heard ended heard");
}
