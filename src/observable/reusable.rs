/// An observable that can be subscribed to more than once, which is any that is `Clone`.
///
/// It exists for the compiler's message when one is not.
///
/// # Examples
///
/// A future runs once, so this does not compile. [`defer`](crate::sources::defer) makes a new one
/// for each attempt.
///
/// ```compile_fail,E0277
/// use rx_scheduler::prelude::*;
///
/// let _ = of([1]).boxed_once().retry(3);
/// ```
#[diagnostic::on_unimplemented(
    message = "this observable can be subscribed to only once, since it is not `Clone`",
    label = "this needs to subscribe again",
    note = "to retry or repeat an async call, make it anew each time: \
            `defer(move || from_try_future(call())).retry(3)`. What that closure captures must be `Clone`",
    note = "to share a stream or a channel, put `.boxed_once()` before `.share()`"
)]
pub trait Reusable: Clone {}

#[diagnostic::do_not_recommend]
impl<S: Clone + super::Observable> Reusable for S {}

/// Gives a source that cannot be started again its own `share` and `share_replay`.
macro_rules! shares_once {
    ($name:ident<$($param:ident $(: $bound:path)?),*>) => {
        impl<$($param $(: $bound)?),*> $name<$($param),*>
        where
            $($param: 'static,)*
            Self: $crate::Observable<Item: Clone, Error: Clone>,
        {
            /// Like [`share`](crate::operators::CombiningOperators::share), for a source that cannot
            /// be started again.
            ///
            /// With no subscriber it is paused, and the next gets what has waited. It is dropped
            /// when the clones of the result have gone too. Whoever subscribes after its ending
            /// gets that ending.
            pub fn share(self) -> $crate::operators::Share<Self> {
                $crate::operators::Share::once(self)
            }

            /// Like [`share_replay`](crate::operators::CombiningOperators::share_replay), for a
            /// source that cannot be started again. An error is remembered too.
            ///
            /// # Panics
            ///
            /// If `size` is zero.
            #[track_caller]
            pub fn share_replay(self, size: usize) -> $crate::operators::ShareReplay<Self> {
                self.share().replaying(size)
            }
        }
    };
}

pub(crate) use shares_once;
