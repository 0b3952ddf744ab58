use crate::observable::{stateful, Guarded, Observable, Observer};
use crate::operators::handover::Handover;
use crate::Subscription;

/// The observable that [`start_with`](super::BasicOperators::start_with) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct StartWith<S: Observable> {
    pub(super) source: S,
    pub(super) first: S::Item,
}

impl<S: Observable> Observable for StartWith<S> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let mut out = Guarded::new(observer, subscription);
        out.on_next(self.first);
        if out.is_closed() {
            return;
        }
        // As in a `concat`, completion comes after the source's teardowns, and after any queue
        // work that subscribing to it has started.
        let part = subscription.child();
        let finished = part.clone();
        let early = Handover::during(|handover| {
            let observer = stateful(out, Observer::on_next, move |out, ending| match ending {
                Err(error) => out.on_error(error),
                Ok(()) => {
                    finished.unsubscribe();
                    handover.pass(out, Observer::<S::Item, S::Error>::on_complete);
                }
            });
            self.source.attach(observer, &part);
        });
        if let Some(out) = early {
            out.on_complete();
        }
    }
}
