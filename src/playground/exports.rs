//! What JavaScript calls, and is called for. One buffer holds each request and then its answer.
#![allow(unsafe_code, reason = "exported and imported names are unsafe to declare")]

use std::alloc::System;
use std::cell::RefCell;
use std::ffi::c_void;

use serde_json::json;

use crate::stepper::Stepper;
use vm::memory::allocator::Counting;

#[global_allocator]
static ALLOCATOR: Counting<System> = Counting(System);

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static STEPPER: RefCell<Option<Stepper>> = const { RefCell::new(None) };
}

// SAFETY: the page supplies these functions, which take and give only numbers.
#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// The milliseconds since 1970.
    pub safe fn now() -> f64;
    /// Of the browser's secure generator.
    pub safe fn random_byte() -> u8;
    /// Abandons this instance. The page repeats its requests to the full module.
    pub safe fn needs_full_module() -> !;
    /// Calls [`do_work`] once with that address, on a new stack if the browser can make one.
    unsafe fn work_on_new_stack(work: *mut c_void);
}

/// A [`NewStack`](vm::hooks::NewStack).
pub fn on_new_stack(mut work: &mut dyn FnMut()) {
    // SAFETY: the call ends before `work` does.
    unsafe { work_on_new_stack((&raw mut work).cast()) }
}

/// # Safety
/// The address is that of the call of `work_on_new_stack` in progress.
#[unsafe(no_mangle)]
unsafe extern "C" fn do_work(work: *mut c_void) {
    unsafe { (*work.cast::<&mut dyn FnMut()>())() }
}

/// Makes the buffer so many bytes long, and gives its address.
#[unsafe(no_mangle)]
extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the request in the buffer with `{"value": …}` or `{"error": …}`, and gives the length of that.
#[unsafe(no_mangle)]
extern "C" fn answer() -> usize {
    let request = serde_json::from_slice(&BUFFER.take()).map_err(crate::message);
    let answer = match request.and_then(|request| STEPPER.with_borrow_mut(|stepper| crate::answer(request, stepper))) {
        Ok(value) => format!(r#"{{"value":{value}}}"#),
        Err(error) => json!({ "error": error }).to_string(),
    };
    let length = answer.len();
    BUFFER.set(answer.into_bytes());
    length
}
