//! `raise`, `except`, `finally` and `with`.

use bytecode::Version;

use crate::cpu::blocks::{Block, BlockKind, Departure, Landing, WHY_BREAK, WHY_CONTINUE, WHY_RETURN};
use crate::cpu::frame::Frame;
use crate::cpu::objects::Traceback;
use crate::cpu::{handled_exception, observer, version};
use crate::error::{Raised, is_exception_class};
use crate::machine::vm;
use crate::output::warning;
use crate::prelude::*;
use crate::protocol::class_of;

/// An exception on its way out of an instruction.
pub enum Thrown {
    /// The frame is yet to be added to its traceback.
    New(Error),
    /// It has a traceback of its own, and goes on as it is.
    Again(Error),
}

impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        Self::New(error)
    }
}

impl Thrown {
    #[inline]
    pub fn with_traceback(self, frame: &Frame) -> Error {
        match self {
            Self::New(mut error) => {
                let traceback = &mut error.raised_mut().traceback;
                *traceback = Traceback::prepend(std::mem::take(traceback), frame.object(), frame.offset().unwrap_or(0));
                if error.stop().is_none() {
                    observer::report_exception(frame, &error);
                }
                error
            }
            Self::Again(error) => error,
        }
    }
}

/// What `raise` with up to three operands throws.
pub fn raise(operands: &mut [Value]) -> Thrown {
    let [class, value, traceback] =
        std::array::from_fn(|index| operands.get_mut(index).map_or(Value::NONE, Value::vacate));
    let mut raised = if operands.is_empty() { handled_exception() } else { Raised { class, value, traceback } };
    if !raised.traceback.is_none() && !raised.traceback.holds::<Traceback>() {
        return type_error!("raise: arg 3 must be a traceback or None").into();
    }
    while let Some(first) = raised.class.get::<Tuple>().and_then(|classes| classes.first()) {
        raised.class = first.clone();
    }
    let unfit = |name| type_error!("exceptions must be old-style classes or derived from BaseException, not {name}");
    let error = match normalize(raised, unfit) {
        Ok(error) => error,
        Err(failure) => return failure.into(),
    };
    let Raised { class, value, traceback } = error.raised();
    if !is_exception(value) && !is_string_exception(class) && error.stop().is_none() {
        let class = class.exact::<Type>().map(Type::short_name);
        let made = value.type_name();
        let class = class.unwrap_or(made.clone());
        return type_error!("calling {class}() should have returned an instance of BaseException, not {made}").into();
    }
    if traceback.is_none() { Thrown::New(error) } else { Thrown::Again(error) }
}

/// Up to 2.5 a string can stand in the place of the class. Its value is never made into an instance.
fn is_string_exception(class: &Value) -> bool {
    class.tag() == Tag::Str && version::has_string_exceptions()
}

fn is_exception(value: &Value) -> bool {
    is_exception_class(&class_of(value).into())
}

/// The exception for a class and its arguments, or for an instance. `unfit` complains of any other type.
pub fn normalize(raised: Raised, unfit: fn(Ref<Str>) -> Error) -> Result<Error> {
    if is_exception_class(&raised.class) {
        let mut error = Error::from(raised);
        error.instance();
        return Ok(error);
    } else if is_string_exception(&raised.class) {
        if version::of_program() == Version::V2_5 {
            warning::warn(&DEPRECATION_WARNING, "raising a string exception is deprecated")?;
        }
        return Ok(raised.into());
    }
    let Raised { class: instance, value, traceback } = raised;
    if !is_exception(&instance) {
        Err(unfit(instance.type_name()))
    } else if !value.is_none() {
        Err(type_error!("instance exception may not have a separate value"))
    } else {
        Ok(Raised { class: class_of(&instance).into(), value: instance, traceback }.into())
    }
}

/// The innermost block with a handler, and how many lie inside it. Nothing catches the end of the run.
pub fn find_handler(blocks: impl Iterator<Item = Block>) -> Option<(usize, Block)> {
    blocks.enumerate().find(|(_, block)| block.has_handler()).filter(|_| !budget::is_exhausted())
}

/// Hands an exception to the block that [`find_handler`] gave, from a stack of that depth.
#[inline(always)]
pub fn catch(frame: &Frame, (inner, block): (usize, Block), depth: u32, mut error: Error) -> Landing {
    if block.kind != BlockKind::Finally {
        error.instance();
        let outer = vm().calls.handled.replace(error.raised().clone());
        frame.extras().outer_exception.borrow_mut().get_or_insert(outer);
    }
    let Raised { class, value, traceback } = error.into_raised();
    Landing::at(block, inner, depth, [traceback, value, class].into())
}

/// How many values, from `top` down, say why a `finally` clause runs.
pub fn reason_size(top: &Value) -> usize {
    match top.exact_int() {
        Some(WHY_RETURN | WHY_CONTINUE) => 2,
        None if !top.is_none() => 3,
        _ => 1,
    }
}

/// The top `count` values of a stack.
pub fn top_values<'a>(frame: &Frame, stack: &'a mut [Value], count: usize) -> Result<&'a mut [Value]> {
    match stack.len().checked_sub(count) {
        Some(below) => Ok(&mut stack[below..]),
        None => Err(frame.fault(format_args!("stack underflow: it needs {count} values"))),
    }
}

/// What `END_FINALLY` takes up again, unless it is to go straight on. It takes the reason's values from the top of the
/// stack, and says how many.
pub fn end_finally(frame: &Frame, stack: &mut [Value]) -> Result<Option<(Departure, u32)>, Thrown> {
    let Some(top) = stack.last().filter(|top| !top.is_none()) else { return Ok(None) };
    let is_departure = matches!(top.exact_int(), Some(WHY_RETURN | WHY_BREAK | WHY_CONTINUE));
    if !is_departure && !is_exception_class(top) && !is_string_exception(top) {
        let found = top.type_name();
        let cause = format_args!("END_FINALLY finds '{found}', which is no reason to run a finally clause");
        return Err(frame.fault(cause).into());
    }
    let count = reason_size(top);
    let departure = match top_values(frame, stack, count)? {
        [traceback, value, class] => {
            let [traceback, value, class] = [traceback, value, class].map(std::mem::take);
            let traceback = if traceback.holds::<Traceback>() { traceback } else { Value::NONE };
            return Err(Thrown::Again(Raised { class, value, traceback }.into()));
        }
        [result, why] if why.exact_int() == Some(WHY_RETURN) => Departure::Return(std::mem::take(result)),
        [offset, _] => {
            let offset = offset.exact_int().and_then(|offset| offset.try_into().ok());
            Departure::Continue(offset.ok_or_else(|| frame.fault("there is no offset to continue at"))?)
        }
        _ => Departure::Break,
    };
    Ok(Some((departure, count as u32)))
}

/// A context manager's `__exit__` and `__enter__`, bound.
pub fn context_methods(manager: &Value) -> Result<[Value; 2]> {
    let method = |name: &Str| match manager.is_classic_instance() {
        true => manager.attribute(name),
        false => manager.special(name)?.ok_or_else(|| ATTRIBUTE_ERROR.error(name)),
    };
    Ok([method(name!("__exit__"))?, method(name!("__enter__"))?])
}

/// The call of `__exit__` that `WITH_CLEANUP` makes.
pub struct ExitCall {
    method: Value,
    exception: Option<[Value; 3]>,
}

impl ExitCall {
    /// Takes `__exit__` out from under the reason for leaving the block. That moves down, and leaves the top unbound.
    /// In 2.5 it lies on top of the reason.
    pub fn take(frame: &Frame, stack: &mut [Value]) -> Result<Self> {
        let is_on_top = frame.code().version() == Version::V2_5;
        let count = stack.iter().nth_back(is_on_top.into()).map_or(1, reason_size) + 1;
        let values = top_values(frame, stack, count)?;
        if !is_on_top {
            values.rotate_left(1);
        }
        let method = values[count - 1].vacate();
        let exception = match values {
            [traceback, value, class, _] => Some([class.clone(), value.clone(), traceback.clone()]),
            _ => None,
        };
        Ok(Self { method, exception })
    }

    /// Says whether it silences an exception. One `None` then takes the place of the exception's three values.
    pub fn make(self) -> Result<bool> {
        match &self.exception {
            Some(exception) => self.method.call(exception)?.is_true(),
            None => self.method.call(&[const { Value::NONE }; 3]).map(|_| false),
        }
    }
}
