use super::Subscription;
use crate::first_panic::FirstPanic;

/// Unsubscribes when it is dropped. Made by [`Subscription::guard`].
///
/// # Examples
///
/// ```
/// use rx_scheduler::Subscription;
///
/// let subscription = Subscription::new();
/// drop(subscription.clone().guard());
/// assert!(subscription.is_closed());
/// ```
#[derive(Debug)]
#[must_use = "a guard unsubscribes as soon as it is dropped"]
pub struct SubscriptionGuard(pub(super) Subscription);

impl Drop for SubscriptionGuard {
    fn drop(&mut self) {
        let mut failure = FirstPanic::default();
        failure.catch(|| self.0.unsubscribe());
        failure.resume_unless_unwinding();
    }
}
