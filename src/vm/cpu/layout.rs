//! Where machine code finds the fields of objects and the counters of the run. Offsets count from an object's header.

use std::any::TypeId;
use std::cell::RefCell;
use std::mem::offset_of;

pub use super::objects::{GeneratorLayout, GeneratorState};
use crate::machine::vm;
use crate::memory::heap::{self, Header, flag};
use crate::memory::{Kind, safepoint};
pub use crate::object::array::ArrayLayout;
pub use crate::object::class::InstanceLayout;
pub use crate::object::function::FunctionLayout;
pub use crate::object::mapping::TableLayout;
use crate::object::payload::Operations;
pub use crate::object::sequence::{ListLayout, PositionIteratorLayout, RangeIteratorLayout};
use crate::prelude::*;

pub const VALUE_SIZE: usize = size_of::<Value>();
pub const TAG: usize = Value::TAG_OFFSET;
pub const BITS: usize = Value::BITS_OFFSET;

pub const COUNT: usize = offset_of!(Header, count);
pub const KIND: usize = offset_of!(Header, kind);
pub const PAYLOAD: usize = size_of::<Header>();
/// In an object's kind: the function that frees it.
pub const DESTROY: usize = offset_of!(Kind, destroy);

/// In the same: what tells its payload from all others.
pub const PAYLOAD_ID: usize = offset_of!(Kind, id);

/// Of a tuple and of a string.
pub const LENGTH: usize = PAYLOAD;
pub const TUPLE_ITEMS: usize = PAYLOAD + size_of::<Tuple>();
pub const TEXT_UNITS: usize = PAYLOAD + size_of::<Str>();

/// Where the three words of a vector lie.
#[derive(Clone, Copy)]
pub struct VectorLayout {
    pub items: usize,
    pub len: usize,
    pub capacity: usize,
}

impl VectorLayout {
    /// Their order is not laid down, so it is read off an example.
    #[allow(unsafe_code, reason = "looks inside a vector")]
    pub fn measure<T>(item: T) -> Option<Self> {
        const { assert!(size_of::<Vec<T>>() == size_of::<[usize; 3]>()) };
        let mut example = Vec::with_capacity(2);
        example.push(item);
        // SAFETY: a vector is three words with no padding.
        let words = unsafe { (&raw const example).cast::<[usize; 3]>().read() };
        let offset_of = |wanted| Some(words.iter().position(|&word| word == wanted)? * size_of::<usize>());
        let [items, len, capacity] = [example.as_ptr().addr(), example.len(), example.capacity()].map(offset_of);
        Some(Self { items: items?, len: len?, capacity: capacity? })
    }

    /// The same for a vector in a `RefCell`.
    pub fn measure_in_cell<T>(item: T) -> Option<Self> {
        let Self { items, len, capacity } = Self::measure(item)?;
        let cell = RefCell::new(Vec::<T>::new());
        let vector = cell.as_ptr().addr() - (&raw const cell).addr();
        Some(Self { items: vector + items, len: vector + len, capacity: vector + capacity })
    }
}

/// The addresses of this thread's counters.
pub struct Counters {
    /// The instructions until the next safepoint, and whether one has been requested.
    pub countdown: *mut i64,
    pub is_safepoint_requested: *mut bool,
    pub instructions_issued: *mut i64,
    pub spare_slices: *mut i64,
    pub work_left: *mut i64,
    pub depth_left: *mut i64,
    pub stack_floor: *mut usize,
}

pub fn counters() -> Counters {
    let budget = &vm().budget;
    let (countdown, is_safepoint_requested) = safepoint::addresses();
    Counters {
        countdown,
        is_safepoint_requested,
        instructions_issued: budget.instructions_issued.as_ptr(),
        spare_slices: budget.spare_slices.as_ptr(),
        work_left: budget.work_left.as_ptr(),
        depth_left: budget.depth_left.as_ptr(),
        stack_floor: budget.stack_floor.as_ptr(),
    }
}

/// How to make an object of one type and size.
#[derive(Clone, Copy)]
pub struct Allocation {
    /// The head of the list of free cells of that size. A free cell has the address of the next at [`KIND`].
    pub free_list: *mut *mut u8,
    /// The two words of the header of an object in such a cell.
    pub header: [u64; 2],
    pub payload_bytes: usize,
    /// Makes the header where the list is empty, given `payload_bytes`. The caller writes the payload at once.
    pub allocate: unsafe extern "C" fn(usize) -> *mut u8,
}

impl Allocation {
    pub fn of<T: Payload>(tail_bytes: usize) -> Self {
        let payload_bytes = size_of::<T>() + tail_bytes;
        let (free_list, header) = heap::recipe(payload_bytes, T::TAG, Operations::of::<T>(), flags::<T>());
        Self { free_list, header, payload_bytes, allocate: allocate::<T> }
    }
}

fn flags<T: Payload>() -> u16 {
    if T::TRACED { flag::TRACED } else { 0 }
}

/// # Safety
/// The caller writes a `T` before anything else looks at the heap.
#[allow(unsafe_code, reason = "hands out an object without its payload")]
unsafe extern "C" fn allocate<T: Payload>(payload_bytes: usize) -> *mut u8 {
    unsafe { heap::allocate(payload_bytes, T::TAG, Operations::of::<T>(), flags::<T>()) }.as_ptr().cast()
}

/// The words at [`PAYLOAD_ID`] for a payload.
#[allow(unsafe_code, reason = "looks inside a type's identity")]
pub fn words_of(payload: TypeId) -> [u64; 2] {
    // SAFETY: it has no padding.
    unsafe { std::mem::transmute(payload) }
}

/// The two words of a value.
pub fn parts(value: &Value) -> (Tag, u64) {
    (value.tag(), value.bits())
}
