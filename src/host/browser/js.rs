//! The few functions of a web page that the host calls.

use wasm_bindgen::prelude::*;

use crate::first_panic::{AssertUnwindSafe, Panic, catch_unwind};

/// JavaScript throws an `Err` once the module has returned, and so has its whole stack back.
type Outcome = Result<(), JsValue>;

pub(super) type Callback = Closure<dyn Fn() -> Outcome>;

pub(super) fn callback(work: impl Fn() + 'static) -> Callback {
    Closure::new(move || outcome_of(&work))
}

/// Its argument is the id of an interval, or the time of a frame.
pub(super) type NumberCallback = Closure<dyn Fn(f64) -> Outcome>;

pub(super) fn number_callback(work: impl Fn(f64) + 'static) -> NumberCallback {
    Closure::new(move |number| outcome_of(|| work(number)))
}

fn outcome_of(work: impl FnOnce()) -> Outcome {
    catch_unwind(AssertUnwindSafe(work)).map_err(Panic::into_thrown)
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    pub(super) fn performance_now() -> f64;

    #[wasm_bindgen(js_name = setInterval)]
    pub(super) fn set_interval(callback: &NumberCallback, milliseconds: i32, id: f64) -> i32;
    #[wasm_bindgen(js_name = clearInterval)]
    pub(super) fn clear_interval(handle: i32);

    #[wasm_bindgen(js_name = queueMicrotask)]
    pub(super) fn queue_microtask(callback: &Callback);

    #[wasm_bindgen(js_name = requestAnimationFrame)]
    pub(super) fn request_animation_frame(callback: &NumberCallback) -> u32;
    #[wasm_bindgen(js_name = cancelAnimationFrame)]
    pub(super) fn cancel_animation_frame(handle: u32);

    pub(super) type MessageChannel;
    #[wasm_bindgen(constructor)]
    pub(super) fn new() -> MessageChannel;
    #[wasm_bindgen(method, getter)]
    pub(super) fn port1(this: &MessageChannel) -> MessagePort;
    #[wasm_bindgen(method, getter)]
    pub(super) fn port2(this: &MessageChannel) -> MessagePort;

    pub(super) type MessagePort;
    #[wasm_bindgen(method, setter)]
    pub(super) fn set_onmessage(this: &MessagePort, callback: &Callback);
    #[wasm_bindgen(method, js_name = postMessage)]
    pub(super) fn post_message(this: &MessagePort, message: &JsValue);
}
