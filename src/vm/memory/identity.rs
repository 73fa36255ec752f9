//! Serial numbers in place of addresses, so that `id`, default hashes and `repr` come out the same in a replay.

use std::cell::{Cell, RefCell};

use super::heap::{Header, flag};
use super::{AddressMap, address_map, memory};

/// The numbers look like addresses: they are far from 0, and aligned.
const FIRST: i64 = 0x7f00_0000_0000;
const SPACING: i64 = 16;

pub(super) struct Numbers {
    is_on: Cell<bool>,
    /// An entry outlives its object, but the next object at that address starts without the flag.
    by_address: RefCell<AddressMap<i64>>,
    count: Cell<i64>,
}

impl Numbers {
    pub const fn new() -> Self {
        Self { is_on: Cell::new(false), by_address: RefCell::new(address_map()), count: Cell::new(0) }
    }
}

/// Forgets the numbers given so far, and says whether to give any from now on.
pub(crate) fn restart(uses_serial_numbers: bool) {
    let numbers = &memory().numbers;
    numbers.is_on.set(uses_serial_numbers);
    numbers.by_address.take();
    numbers.count.set(0);
}

#[inline]
pub fn of(object: &Header) -> i64 {
    let address = std::ptr::from_ref(object).addr();
    if memory().numbers.is_on.get() { serial_number(object, address) } else { address as i64 }
}

#[cold]
fn serial_number(object: &Header, address: usize) -> i64 {
    let numbers = &memory().numbers;
    let mut by_address = numbers.by_address.borrow_mut();
    if !object.has(flag::NUMBERED) {
        object.set(flag::NUMBERED, true);
        by_address.remove(&address);
    }
    *by_address.entry(address).or_insert_with(|| FIRST + SPACING * numbers.count.replace(numbers.count.get() + 1))
}
