//! Catching in a web page, where nothing unwinds.
//!
//! A panic traps, and JavaScript sees a trap as an exception. So one `try` in JavaScript catches
//! both. The Rust frames in between are gone by then, and their destructors never run.

use std::cell::{Cell, RefCell};
use std::panic::AssertUnwindSafe;
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::{CleanUp, on_panic};

#[wasm_bindgen]
extern "C" {
    /// `Function.prototype.call.call(work)` is `work()`, and needs no script of our own.
    #[wasm_bindgen(catch, js_namespace = ["Function", "prototype", "call"], js_name = call)]
    fn try_call(work: &dyn Fn()) -> Result<(), JsValue>;

    #[wasm_bindgen(catch, js_name = reportError)]
    fn report_error(error: &JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(error: &JsValue);
}

thread_local! {
    /// How many catches are further up the stack.
    static CATCHES: Cell<usize> = const { Cell::new(0) };
    /// The owners of the protected work that has begun and not returned, innermost last.
    static OWNERS: RefCell<Vec<Rc<dyn CleanUp>>> = const { RefCell::new(Vec::new()) };
    /// The highest address from which we have thrown to a caller. The stack grows downwards.
    static STACK_TOP: Cell<usize> = const { Cell::new(0) };
}

/// A quarter of the stack that Rust gives a module by default.
const STACK_TO_SPARE: usize = 256 * 1024;

#[cfg(feature = "futures")]
pub(crate) const RUNS_DESTRUCTORS: bool = false;

/// What was thrown. No hook has shown an exception, so one that is not passed on reports itself.
#[derive(Debug)]
pub(crate) struct Panic(Option<JsValue>);

impl Panic {
    pub(crate) fn into_thrown(mut self) -> JsValue {
        self.0.take().unwrap_or_default()
    }
}

impl Drop for Panic {
    fn drop(&mut self) {
        if let Some(thrown) = self.0.take() {
            report_error(&thrown).unwrap_or_else(|_| log_error(&thrown));
        }
    }
}

pub(crate) fn catch_unwind<R>(work: AssertUnwindSafe<impl FnOnce() -> R>) -> Result<R, Panic> {
    let (work, result) = (Cell::new(Some(work)), Cell::new(None));
    catch(&|| result.set(work.take().map(|work| work())))?;
    Ok(result.take().expect("the page has called `work`"))
}

fn catch(work: &dyn Fn()) -> Result<(), Panic> {
    let owners = OWNERS.with_borrow(Vec::len);
    let catches = CATCHES.replace(CATCHES.get() + 1);
    let outcome = try_call(&work);
    CATCHES.set(catches);
    clean_up_after(owners);
    outcome.map_err(|thrown| Panic(Some(thrown)))
}

/// Throws `panic` again, or reports it and returns if the stack cannot afford that.
///
/// A frame gives back its part of the stack, and that of all its callees, as it returns. An
/// exception that leaves the module skips every return, so those parts are lost for good.
pub(crate) fn resume_unwind(panic: Panic) {
    if CATCHES.get() > 0 || has_stack_to_spare() {
        wasm_bindgen::throw_val(panic.into_thrown());
    }
}

fn has_stack_to_spare() -> bool {
    let local = 0_u8;
    let here = std::ptr::from_ref(&local).addr();
    STACK_TOP.set(STACK_TOP.get().max(here));
    STACK_TOP.get() - here < STACK_TO_SPARE
}

/// The standard library's answer stays `true` for ever after a trap.
pub(super) fn panicking() -> bool {
    false
}

/// A trip through JavaScript is too slow for every value, so this leaves `owner` for the nearest
/// catch to find, if there is one.
#[inline]
pub(crate) fn protect(owner: &Rc<impl CleanUp>, work: impl FnOnce()) {
    if CATCHES.get() == 0 {
        return on_panic(work, || owner.clean_up());
    }
    let count = OWNERS.with_borrow_mut(|owners| {
        owners.push(owner.clone());
        owners.len()
    });
    work();
    // The page's own code may have caught a failure before it reached a catch of ours.
    clean_up_after(count);
    OWNERS.with_borrow_mut(Vec::pop);
}

/// Any owner after the first `count` belongs to work that has failed.
#[inline]
fn clean_up_after(count: usize) {
    while OWNERS.with_borrow(Vec::len) > count {
        clean_up_last();
    }
}

#[cold]
fn clean_up_last() {
    if let Some(owner) = OWNERS.with_borrow_mut(Vec::pop) {
        let _later_panic = catch_unwind(AssertUnwindSafe(move || owner.clean_up()));
    }
}

pub(crate) fn with_guard<R>(guard: Option<impl Sized>, work: impl FnOnce() -> R) -> R {
    if guard.is_none() {
        return work();
    }
    finally(work, || drop(guard))
}

pub(crate) fn finally<R>(work: impl FnOnce() -> R, after: impl FnOnce()) -> R {
    let outcome = catch_unwind(AssertUnwindSafe(work));
    after();
    outcome.unwrap_or_else(|panic| wasm_bindgen::throw_val(panic.into_thrown()))
}
