//! What machine code calls without writing out its frames. So none of this may run Python code or look at a frame.
//!
//! A helper declines the operands for which it cannot promise that, and the cached CPU does the step instead.

use std::cell::Cell;

use vm::cpu::operations::compare::Test;
use vm::cpu::operations::text;
use vm::cpu::tiering;
use vm::object::mapping::Set;
use vm::object::number;
use vm::object::sequence::Range;
use vm::prelude::*;

use crate::unit::Unit;

/// Gets borrowed operands, their count, and a number whose meaning is its own. It puts its result in the place of the
/// first operand, or an unbound value if it declines or fails.
pub type Helper = unsafe extern "C" fn(*mut Value, usize, usize);

thread_local! {
    /// For the exit that follows a helper's failure to raise.
    static ERROR: Cell<Option<Error>> = const { Cell::new(None) };
}

pub fn take_error() -> Option<Error> {
    ERROR.take()
}

fn or_raise<T>(outcome: Result<T>) -> Option<T> {
    outcome.map_err(|error| ERROR.set(Some(error))).ok()
}

macro_rules! helpers {
    ($($(#[$doc:meta])* fn $name:ident($operands:pat, $detail:pat) $body:block)*) => {$(
        $(#[$doc])*
        pub unsafe extern "C" fn $name(values: *mut Value, count: usize, detail: usize) {
            #[inline(always)]
            fn apply(operands: &[Value], $detail: usize) -> Option<Value> {
                #[allow(irrefutable_let_patterns, reason = "some take any number of operands")]
                let $operands = operands else { return None };
                $body
            }
            // SAFETY: machine code has written that many values, and has room for one.
            unsafe { values.write(apply(std::slice::from_raw_parts(values, count), detail).unwrap_or(Value::UNBOUND)) }
        }
    )*};
}

helpers! {
    /// On numbers, or on strings and sequences whose operator only copies.
    fn binary([left, right], operator) {
        let operator = BinaryOp::ALL[operator];
        let has_long = left.tag() == Tag::Long || right.tag() == Tag::Long;
        let quick = if has_long { number::on_small_longs(left, operator, right) } else { left.machine_binary(operator, right) };
        quick.or_else(|| or_raise(left.binary(operator, right)))
    }

    /// A long sum is left to the cached CPU, which can append in place.
    fn add_strings([left, right], _) {
        let is_short = left.builtin_len()? + right.builtin_len()? < 256;
        text::add_short(left, right).or_else(|| or_raise(is_short.then(|| left.binary(BinaryOp::Add, right))?))
    }

    /// On two numbers, or two strings of one kind.
    fn compare([left, right], test) {
        or_raise(Test::ALL[test].apply(left, right))
    }

    fn contains([key, container], _) {
        let position = match container.exact::<Dict>() {
            Some(dict) => dict.table.position_without_calls(key)?,
            None => container.exact::<Set>()?.table.position_without_calls(key)?,
        };
        Some(position.is_some().into())
    }

    fn length([sized], _) {
        sized.builtin_len().map(Value::from)
    }

    fn dict_item([dict, key], _) {
        let table = &dict.exact::<Dict>()?.table;
        Some(table.value_at(table.position_without_calls(key)??))
    }

    fn dict_get([dict, key, default @ ..], _) {
        let table = &dict.exact::<Dict>()?.table;
        let found = table.position_without_calls(key)?.map(|position| table.value_at(position));
        Some(found.or_else(|| default.first().cloned()).unwrap_or_default())
    }

    fn set_dict_item([dict, key, value], _) {
        let dict = dict.exact::<Dict>().filter(|dict| dict.table.is_plain())?;
        dict.table.insert_without_calls(key, value.clone()).map(|_| Value::NONE)
    }

    /// Of a string or an array of numbers, at an int.
    fn item([object, index], _) {
        object.builtin_item_at(index.exact_int()?)
    }

    /// Of a built-in sequence, between ints. The bits of the detail say which bounds there are.
    fn slice([object, bounds @ ..], given) {
        let start = bounds.first().filter(|_| given & 1 != 0).unwrap_or(const { &Value::UNBOUND });
        let stop = bounds.last().filter(|_| given & 2 != 0).unwrap_or(const { &Value::UNBOUND });
        or_raise(object.slice(start, stop))
    }

    fn build_slice(parts, _) {
        Some(vm::cpu::operations::containers::build_slice(parts))
    }

    fn build_list(items, _) {
        Some(List::new(items.to_vec()).into())
    }

    fn build_dict([], room) {
        or_raise(vm::cpu::operations::containers::build_map(room as u32))
    }

    fn add_member([set, member], _) {
        let set = set.exact::<Set>().filter(|set| !set.is_frozen())?;
        set.table.insert_without_calls(member, ()).map(|_| Value::NONE)
    }

    /// The address of a value's class, as an int.
    fn class_address([value], _) {
        Some(Value::int(std::ptr::from_ref(value.class()).addr() as i64))
    }

    fn bind_method([function, receiver, class], _) {
        Some(Value::new(Method { function: function.clone(), receiver: receiver.clone(), class: class.clone() }))
    }

    fn count_through(bounds, is_list) {
        let bound = |index: usize, default| bounds.get(index).map_or(Some(default), Value::exact_int);
        let (start, stop) = if bounds.len() == 1 { (0, bound(0, 0)?) } else { (bound(0, 0)?, bound(1, 0)?) };
        Range::loop_iterator(start, stop, bound(2, 1)?, is_list != 0)
    }

    /// A built-in type that runs no Python code for such an argument.
    fn convert([class, argument], _) {
        or_raise(class.exact::<Type>()?.call_builtin(std::slice::from_ref(argument), &[]).result())
    }

    fn class_of([value], _) {
        Some(value.class().to_value())
    }

    fn is_instance([object, classes], _) {
        object.is_instance_if_fast(classes).map(Value::bool)
    }

    /// A built-in function that runs no Python code for such arguments.
    fn call_native([native, arguments @ ..], _) {
        or_raise(native.exact::<Native>()?.call_packed(arguments, &[]).result())
    }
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
    if unit.is_current() && or_raise(tiering::renew_slice()).is_none() {
        vm::memory::safepoint::request();
    }
}

/// Takes over a class and an instance of it, and gives the address of their `super` object.
pub unsafe extern "C" fn make_super(values: *mut [Value; 2], _: usize) -> u64 {
    // SAFETY: machine code has moved the two values there.
    let [class, instance] = unsafe { values.read() };
    let made = vm::object::class::Super::of_instance(&class, &instance).expect("the instance was checked");
    vm::cpu::layout::parts(&std::mem::ManuallyDrop::new(made)).1
}

pub fn dict_of_keywords(pairs: &[Value]) -> Value {
    let dict = Dict::new();
    for [name, value] in pairs.as_chunks().0 {
        let hash = name.exact::<Str>().expect("the name is a constant").hash();
        dict.table.insert_keyword(vm::object::mapping::Entry { hash, key: name.clone(), value: value.clone() });
    }
    dict.into()
}

/// Takes over names and their values, and gives the address of their dict.
pub unsafe extern "C" fn make_keywords(values: *mut Value, len: usize) -> u64 {
    let pairs = std::ptr::slice_from_raw_parts_mut(values, len);
    // SAFETY: machine code has moved that many values there. The dict keeps them alive.
    let made = dict_of_keywords(unsafe { &*pairs });
    unsafe { pairs.drop_in_place() };
    vm::cpu::layout::parts(&std::mem::ManuallyDrop::new(made)).1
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
    vm::cpu::layout::parts(&std::mem::ManuallyDrop::new(Value::from(Unicode::single(unit as u32)))).1
}
