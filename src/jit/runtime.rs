//! The functions that machine code calls with bare addresses. Like the [helpers](crate::helpers), they run no Python code.

use std::cell::Cell;
use std::mem::ManuallyDrop;

use vm::cpu::{Generator, layout, tiering};
use vm::memory::safepoint;
use vm::object::class::Super;
use vm::object::mapping::{Entry, Stored, Table};
use vm::prelude::*;
use vm::protocol::location;

use crate::helpers::or_raise;
use crate::unit::Unit;

/// The object's address, which takes its count along.
fn hand_over(object: Value) -> u64 {
    layout::parts(&ManuallyDrop::new(object)).1
}

pub extern "C" fn strings_equal(left: &Str, right: &Str) -> usize {
    left.equals(right).into()
}

pub extern "C" fn make_room(list: &List, _: usize) {
    list.reserve(1);
}

/// Takes the place of an empty free list. The size is passed in the place of the result.
pub unsafe extern "C" fn allocate(allocate: usize, size_and_result: *mut usize) {
    // SAFETY: the address is that of an `Allocation`'s function, and machine code fills the object at once.
    unsafe {
        let allocate = std::mem::transmute::<usize, unsafe extern "C" fn(usize) -> *mut u8>(allocate);
        size_and_result.write(allocate(size_and_result.read()).expose_provenance());
    }
}

/// Gives machine code more fuel, unless it has to leave: then the countdown stays below zero.
pub extern "C" fn renew_slice(unit: &Unit, _: usize) {
    unit.entry.site.code.cache.heat.add_slices(1);
    if unit.is_current() && or_raise(tiering::renew_slice()).is_none() {
        safepoint::request();
    }
}

/// Takes over a class and an instance of it, and gives the address of their `super` object.
pub unsafe extern "C" fn make_super(values: *mut [Value; 2], _: usize) -> u64 {
    // SAFETY: machine code has moved the two values there.
    let [class, instance] = unsafe { values.read() };
    let made = Super::of_instance(&class, &instance).expect("the instance was checked");
    hand_over(made)
}

pub fn dict_of_keywords(pairs: &[Value]) -> Value {
    let dict = Dict::new();
    for [name, value] in pairs.as_chunks().0 {
        let hash = name.exact::<Str>().expect("the name is a constant").hash();
        dict.table.insert_keyword(Entry { hash, key: name.clone(), value: value.clone() });
    }
    dict.into()
}

/// Takes over names and their values, and gives the address of their dict.
pub unsafe extern "C" fn make_keywords(values: *mut Value, len: usize) -> u64 {
    let pairs = std::ptr::slice_from_raw_parts_mut(values, len);
    // SAFETY: machine code has moved that many values there. The dict keeps them alive.
    let made = dict_of_keywords(unsafe { &*pairs });
    unsafe { pairs.drop_in_place() };
    hand_over(made)
}

/// Takes over a function and the variables of a call of it, and gives the address of their generator.
pub unsafe extern "C" fn make_generator(values: *mut Value, len: usize) -> u64 {
    // SAFETY: machine code has moved that many values there.
    let (function, variables) = unsafe { (values.read(), std::slice::from_raw_parts_mut(values.add(1), len - 1)) };
    hand_over(Generator::unstarted(function.into_exact().ok().expect("it was checked"), variables))
}

pub extern "C" fn offer(generator: &Generator, item: &Value) -> usize {
    generator.offer(item).into()
}

/// What [`find`] gives for a key that is not there, and for one that only Python code can tell about.
pub const ABSENT: usize = 0;
pub const UNDECIDED: usize = 1;

/// The address of a key's value in a table. With a `TAG` other than that of an unbound value, the key has that one.
pub unsafe extern "C" fn find<V: Stored, const TAG: u8>(table: &Table<V>, tag: u32, bits: u64) -> usize {
    let tag = Tag::ALL[if TAG == Tag::Unbound as u8 { tag as usize } else { TAG.into() }];
    // SAFETY: machine code keeps the key alive.
    let key = ManuallyDrop::new(unsafe { Value::from_parts(tag, bits) });
    match table.position_without_calls(&key) {
        Some(Some(position)) => table.address(position).expose_provenance(),
        Some(None) => ABSENT,
        None => UNDECIDED,
    }
}

/// Like [`find`], and it notes the position for the next time.
pub extern "C" fn find_name(table: &Table<Value>, name: &Str, hint: &Cell<usize>) -> usize {
    match table.position_without_calls(&name.to_value()) {
        Some(Some(position)) => {
            hint.set(position);
            table.address(position).expose_provenance()
        }
        Some(None) => ABSENT,
        None => UNDECIDED,
    }
}

/// See [`location::address_of`]. It gives 0 for none.
pub extern "C" fn find_attribute<const WANTS_FUNCTION: bool>(instance: &Instance, name: &Str) -> usize {
    location::address_of(instance, name, WANTS_FUNCTION).map_or(0, <*const Value>::expose_provenance)
}

pub type FloatFunction = extern "C" fn(f64, f64) -> f64;

pub extern "C" fn power(base: f64, exponent: f64) -> f64 {
    base.powf(exponent)
}

/// The function of `math` with that name, if for one argument it is the C library's wherever that gives a finite result.
pub fn math_function(name: &str) -> Option<FloatFunction> {
    macro_rules! by_name {
        ($($name:literal => $method:ident),*) => {
            match name {
                $($name => {
                    extern "C" fn apply(number: f64, _: f64) -> f64 {
                        number.$method()
                    }
                    Some(apply)
                })*
                _ => None,
            }
        };
    }
    by_name!("sin" => sin, "cos" => cos, "tan" => tan, "exp" => exp, "log" => ln, "floor" => floor, "fabs" => abs)
}

pub const FAILED: usize = 2;

/// Puts the next item in the place of a borrowed iterator, and gives 1. At the end it gives 0.
pub unsafe extern "C" fn advance(place: *mut Value) -> usize {
    // SAFETY: machine code has written the iterator there.
    let Some(item) = or_raise(unsafe { &*place }.next()) else { return FAILED };
    item.map_or(0, |item| {
        unsafe { place.write(item) };
        1
    })
}

/// The address of a new reference to the string of that one unit.
pub extern "C" fn make_character(unit: usize) -> u64 {
    hand_over(Value::from(Unicode::single(unit as u32)))
}
