//! The way into the browser's host. It stands apart so that rustdoc can show it on any target.

/// Makes the page's event loop the current host, for good. Needs the `browser` feature, and a
/// wasm target.
///
/// Call it once at the start. From then on any code in the page can schedule, event listeners
/// included. A second call changes nothing.
///
/// Delays are rounded up to whole milliseconds. The browser may lengthen them, and stops frames,
/// while the page is hidden.
///
/// # Failures
///
/// A panic or a JavaScript exception cancels its action or ends its stream, and other work goes
/// on, as on any host. The first failure is thrown to the caller, and later ones are reported to
/// the page as uncaught errors. No destructor runs in the code that failed: what it owned leaks,
/// and a `RefCell` that it had borrowed panics at its next use.
///
/// An exception that leaves the module through your own function, such as an event listener,
/// costs that function's stack for good. Once 256 KiB have gone that way, a call such as
/// [`Subject::next`](crate::Subject::next) reports the failure and returns, and does not throw.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{host, prelude::*};
///
/// host::install_browser();
/// AnimationFrame.schedule(|| { /* paint */ });
/// ```
pub fn install_browser() {
    super::browser::CONTEXT.with(super::HostContext::install);
}
