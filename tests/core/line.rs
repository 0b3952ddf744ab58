use pretty_assertions::assert_eq;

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
