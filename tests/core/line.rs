use std::collections::BTreeMap;

use pretty_assertions::assert_eq;
use rx_scheduler::scheduler::{Line, Ticket};

#[test]
fn a_line_behaves_like_a_sorted_map() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut line, mut model) = (Line::default(), BTreeMap::new());
        // Some lines are seldom popped, so that holes pile up.
        let pops = [0, 1, 30][seed as usize % 3];
        for next in (0..1000).map(Ticket) {
            assert_eq!((line.next_ticket(), line.push_back(next.0)), (next, next));
            model.insert(next, next.0);
            let near = Ticket(next.0.saturating_sub(random.u64(0..2)));
            let any = Ticket(random.u64(0..next.0 + 3));
            for ticket in [near, near.max(next), any]
                .into_iter()
                .filter(|_| random.u8(0..10) < 8)
            {
                assert_eq!(line.remove(ticket), model.remove(&ticket));
            }
            if random.u8(0..100) < pops {
                let first = model.first_entry().filter(|first| *first.key() < any);
                assert_eq!(line.pop_before(any), first.map(|first| first.remove()));
            }
            assert_eq!(
                (line.len(), line.is_empty()),
                (model.len(), model.is_empty())
            );
        }
        assert!(std::iter::from_fn(|| line.pop_front()).eq(model.into_values()));
    }
}

#[test]
fn a_subject_keeps_its_order_when_most_subscribers_have_left() {
    use rx_scheduler::prelude::*;
    let (log, subject) = (crate::support::Log::default(), Subject::new());
    let join = |n: u32| {
        let log = log.clone();
        subject.clone().subscribe(move |()| log.push(n))
    };
    let subscriptions: Vec<_> = (0..100).map(join).collect();
    (0..100)
        .filter(|n| n % 40 != 1)
        .for_each(|n| subscriptions[n].unsubscribe());
    subject.next(());
    join(100);
    subscriptions[41].unsubscribe();
    subject.next(());
    assert_eq!(log.take(), "1 41 81 1 81 100");
}
