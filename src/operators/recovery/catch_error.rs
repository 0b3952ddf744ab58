use crate::observable::{stateful, Guarded, Observable, Observer};
use crate::operators::handover::Handover;
use crate::Subscription;

/// The observable that [`catch_error`](super::RecoveryOperators::catch_error) returns.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct CatchError<S, F> {
    pub(super) source: S,
    pub(super) recover: F,
}

impl<S, N, F> Observable for CatchError<S, F>
where
    S: Observable,
    N: Observable<Item = S::Item>,
    F: FnOnce(S::Error) -> N + 'static,
{
    type Item = S::Item;
    type Error = N::Error;

    fn attach(self, observer: impl Observer<S::Item, N::Error>, subscription: &Subscription) {
        let (stream, part) = (subscription.clone(), subscription.child());
        let failed = part.clone();
        let switch = move |(next, observer): (N, Guarded<_>)| {
            failed.unsubscribe();
            next.attach(observer, &stream);
        };
        let early = Handover::during(|handover| {
            let switch = switch.clone();
            let observer = stateful(
                Guarded::new(observer, subscription),
                Observer::on_next,
                move |observer, ending| match ending {
                    Err(error) if !observer.is_closed() => {
                        handover.pass(((self.recover)(error), observer), switch);
                    }
                    _ => observer.on_complete(),
                },
            );
            self.source.attach(observer, &part);
        });
        early.into_iter().for_each(switch);
    }
}

debug_only!(CatchError<S, F> { source: S });
