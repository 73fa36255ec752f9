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

/// A bound that is not `given` is unbound.
fn both_bounds(bounds: &[Value], given: usize) -> (&Value, &Value) {
    let open = const { &Value::UNBOUND };
    (
        bounds.first().filter(|_| given & 1 != 0).unwrap_or(open),
        bounds.last().filter(|_| given & 2 != 0).unwrap_or(open),
    )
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
        let operator = BinaryOp::ALL[detail >> 1];
        let is_in_place = detail & 1 != 0;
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

    /// On two tuples of numbers and byte strings.
    fn compare_tuples([left, right], test) {
        let is_scalar = |item: &Value| matches!(item.tag(), Tag::None | Tag::Bool | Tag::Int | Tag::Float | Tag::Str);
        let is_flat = |tuple: &Value| tuple.exact::<Tuple>().is_some_and(|items| items.iter().all(is_scalar));
        or_raise((is_flat(left) && is_flat(right)).then(|| Test::ALL[test].apply(left, right))?)
    }

    /// Of a `long` or a built-in container.
    fn truth([value], _) {
        or_raise(value.is_true()).map(Value::bool)
    }

    /// The `abs` of a complex number with those parts.
    fn magnitude([real, imaginary], _) {
        let radius = number::Complex::new(real.exact_float()?, imaginary.exact_float()?).radius();
        radius.is_finite().then_some(radius.into())
    }

    fn iterator([iterable], _) {
        let is_inert = matches!(iterable.tag(), Tag::Dict) || iterable.exact::<Set>().is_some() || iterable.exact::<Range>().is_some();
        or_raise((is_inert || iterable.is_builtin_iterator()).then(|| iterable.iterator())?)
    }

    fn length([sized], _) {
        sized.builtin_len().map(Value::from)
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
        let (start, stop) = both_bounds(bounds, given);
        or_raise(object.slice(start, stop))
    }

    /// The same for putting one list into another.
    fn store_slice([items, list, bounds @ ..], given) {
        let (start, stop) = both_bounds(bounds, given);
        or_raise(list.write_slice(start, stop, Some(items.clone()))).map(|()| Value::NONE)
    }

    /// Of a built-in sequence, by a slice object of ints.
    fn extended_slice([object, key], _) {
        let Slice { start, stop, step } = key.exact()?;
        let is_plain = [start, stop, step].iter().all(|part| matches!(part.tag(), Tag::None | Tag::Int));
        or_raise(is_plain.then(|| object.item(key))?)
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

    fn make_function([globals, rest @ .., code], has_cells) {
        let (defaults, cells) = rest.split_at(rest.len().checked_sub(has_cells)?);
        let closure = cells.first().map_or(Some(None), |cells| cells.exact_ref().map(Some))?;
        Some(Function::new(code.exact_ref()?, globals.exact_ref()?, closure).with_defaults(defaults))
    }

    fn is_caught([class, classes], _) {
        class.is_caught_by_if_fast(classes).map(Value::bool)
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
