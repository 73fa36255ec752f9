//! Serial numbers in place of addresses, so that `id`, default hashes and `repr` come out the same in a replay.

use std::cell::{Cell, RefCell};

use hashbrown::HashMap;

use super::heap::{Header, flag};
use crate::state::state;

/// The numbers look like addresses: they are far from 0, and aligned.
const FIRST: i64 = 0x7f00_0000_0000;
const SPACING: i64 = 16;

thread_local! {
    static IS_ON: Cell<bool> = const { Cell::new(false) };
}

/// An entry outlives its object, but the next object at that address starts without the flag.
#[derive(Default)]
struct Numbers {
    by_address: RefCell<HashMap<usize, i64>>,
    count: Cell<i64>,
}

/// Call it before any code runs.
pub fn use_serial_numbers(is_on: bool) {
    IS_ON.set(is_on);
}

#[inline]
pub fn of(object: &Header) -> i64 {
    let address = std::ptr::from_ref(object).addr();
    if IS_ON.get() { serial_number(object, address) } else { address as i64 }
}

#[cold]
fn serial_number(object: &Header, address: usize) -> i64 {
    let numbers = state::<Numbers>();
    let mut by_address = numbers.by_address.borrow_mut();
    if !object.has(flag::NUMBERED) {
        object.set(flag::NUMBERED, true);
        by_address.insert(address, FIRST + SPACING * numbers.count.replace(numbers.count.get() + 1));
    }
    by_address[&address]
}
