//! What machine code calls without writing out its frames. So none of this may run Python code or look at a frame.
//!
//! A helper declines the operands for which it cannot promise that, and the cached CPU does the step instead.

use std::cell::Cell;

use vm::cpu::operations::compare::Test;
use vm::cpu::operations::{containers, text};
use vm::object::mapping::Set;
use vm::object::number;
use vm::object::sequence::Range;
use vm::prelude::*;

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

pub fn or_raise<T>(outcome: Result<T>) -> Option<T> {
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
    /// The lowest bit of the detail says whether it works in place, which shows only in a message.
    fn binary([left, right], detail) {
        let (operator, is_in_place) = (BinaryOp::ALL[detail >> 1], detail & 1 != 0);
        let has_long = left.tag() == Tag::Long || right.tag() == Tag::Long;
        let quick = if has_long { number::on_small_longs(left, operator, right) } else { left.machine_binary(operator, right) };
        quick.or_else(|| or_raise(left.operate(operator, right, is_in_place)))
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
        Some(containers::build_slice(parts))
    }

    fn build_list(items, _) {
        Some(List::new(items.to_vec()).into())
    }

    fn build_dict([], room) {
        or_raise(containers::build_map(room as u32))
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
