//! `int`, `bool`, `long`, `float` and `complex`.

mod bool;
mod complex;
mod convert;
mod float;
pub mod float_format;
pub mod float_text;
mod hexadecimal;
mod int;
mod long;
pub mod nan;
pub mod parse;

use std::borrow::Cow;

use dashu_int::IBig;

pub(crate) use self::convert::integral_to_integer;
pub use self::convert::{float_to_integer, to_complex, to_float, to_int, to_long, to_masked, to_unsigned};
pub use self::long::{on_small_longs, operate as operate_on_longs, spell_with_prefix, unary as unary_on_long};
use crate::prelude::*;
pub use semantics::arithmetic::Complex;
use semantics::arithmetic::{big, operate};
use semantics::{Budget, Failure};

pub static INT: TypeDef = TypeDef::new("int", int::define).subclassable();
pub static BOOL: TypeDef = TypeDef::new("bool", bool::define).base(&INT);
pub static LONG: TypeDef = TypeDef::new("long", long::define).subclassable();
pub static FLOAT: TypeDef = TypeDef::new("float", float::define).subclassable();
pub static COMPLEX: TypeDef = TypeDef::new("complex", complex::define).subclassable();

pub struct Long(pub IBig);

contents!(for Long, unsafe(Tag::Long));
payload!(impl Long: LONG);
payload!(Complex: COMPLEX);

impl From<Complex> for Value {
    #[inline]
    fn from(number: Complex) -> Self {
        Value::new(number)
    }
}

impl operate::Number for Value {
    fn pair(quotient: Self, remainder: Self) -> Self {
        (quotient, remainder).into()
    }
}

/// The run's limits, for the operations that the VM shares with the compiler.
pub struct RunBudget;

impl Budget for RunBudget {
    type Error = Error;

    #[inline]
    fn charge(&self, fuel: usize) -> Result<()> {
        budget::charge(fuel)
    }

    #[inline]
    fn reserve<T>(&self, count: usize) -> Result<()> {
        budget::reserve::<T>(count)
    }
}

impl From<Failure> for Error {
    #[cold]
    fn from(failure: Failure) -> Self {
        const ERANGE: i32 = 34;
        match failure {
            Failure::ZeroDivision(message) => ZERO_DIVISION_ERROR.error(message),
            Failure::Overflow(message) => OVERFLOW_ERROR.error(message),
            Failure::OutOfRange => Error::new(OVERFLOW_ERROR.value(), (ERANGE, "Numerical result out of range").into()),
            Failure::Type(message) => TYPE_ERROR.error(message),
            Failure::Value(message) => VALUE_ERROR.error(message),
        }
    }
}

impl Value {
    /// An `int` if the number fits in one, else a `long`.
    pub fn integer(number: IBig) -> Self {
        i64::try_from(&number).map_or_else(|_| number.into(), Value::int)
    }

    /// Whether it is an `int` or a `long`, or of a subclass.
    #[inline]
    pub fn is_integer(&self) -> bool {
        matches!(self.unwrapped().tag(), Tag::Int | Tag::Bool | Tag::Long)
    }

    /// Whether it is of one of the five built-in number types itself.
    #[inline(always)]
    pub fn is_plain_number(&self) -> bool {
        matches!(self.tag(), Tag::Int | Tag::Bool | Tag::Long | Tag::Float) || self.exact::<Complex>().is_some()
    }

    /// The number in a plain `int`, or in a plain `long` that would fit in one.
    #[inline]
    pub fn plain_i64(&self) -> Option<i64> {
        self.exact_int().or_else(|| (&self.exact::<Long>()?.0).try_into().ok())
    }

    /// The number in an `int` or a `long`, without a copy.
    #[inline]
    pub fn borrow_integer(&self) -> Option<Cow<'_, IBig>> {
        match self.get::<Long>() {
            Some(Long(number)) => Some(Cow::Borrowed(number)),
            None => self.as_int().map(|number| Cow::Owned(number.into())),
        }
    }
}

/// What the method of the wider operand's type gives for two plain numbers.
#[inline]
pub fn operate(left: &Value, op: BinaryOp, right: &Value) -> Result<Value> {
    let operate = match (left.tag(), right.tag()) {
        (Tag::Other, _) | (_, Tag::Other) => complex::operate,
        (Tag::Float, _) | (_, Tag::Float) => float::operate,
        (Tag::Long, _) | (_, Tag::Long) => long::operate,
        (Tag::Bool, Tag::Bool) => bool::operate,
        _ => int::operate,
    };
    operate(left, op, right)
}

/// What the method of the wider operand's type gives, for two plain numbers that are not both integers.
pub fn compare(left: &Value, comparison: Comparison, right: &Value) -> Result<Value> {
    match (left.tag(), right.tag()) {
        (Tag::Other, _) => complex::compare(left, comparison, right),
        (_, Tag::Other) => complex::compare(right, comparison.swapped(), left),
        (Tag::Float, _) => float::compare(left, comparison, right),
        _ => float::compare(right, comparison.swapped(), left),
    }
}

/// `None` if the number's type lacks the operator.
pub fn unary(op: UnaryOp, number: &Value) -> Option<Result<Value>> {
    match number.unwrapped().tag() {
        Tag::Int | Tag::Bool => Some(Ok(operate::on_int(op, number.as_int()?))),
        Tag::Long => Some(long::unary(op, &number.get::<Long>()?.0)),
        Tag::Float => operate::on_float(op, number.as_float()?).map(|number| Ok(number.into())),
        _ => Some(operate::on_complex(op, *number.get()?)?.map_err(Error::from)),
    }
}

/// Equal numbers have equal hashes, whatever their types.
pub fn hash(number: &Value) -> Result<i64> {
    let hash = if let Some(Long(number)) = number.get() {
        budget::charge_bytes(big::size(number))?;
        long::hash(number)
    } else if let Some(number) = number.get::<Complex>() {
        float::hash(number.real).wrapping_add(float::hash(number.imaginary).wrapping_mul(1_000_003))
    } else {
        number.as_int().or_else(|| number.as_float().map(float::hash)).unwrap_or_default()
    };
    Ok(crate::protocol::hash::valid(hash))
}

/// `pow` with three arguments as the built-in type of `receiver` does it, or `NotImplemented`.
pub fn modular_power(receiver: &Value, base: &Value, exponent: &Value, modulus: &Value) -> Result<Value> {
    match receiver.unwrapped().tag() {
        Tag::Int | Tag::Bool => int::modular_power(base, exponent, modulus),
        Tag::Long => long::modular_power(base, exponent, modulus),
        Tag::Float => Err(type_error!("pow() 3rd argument not allowed unless all arguments are integers")),
        _ if receiver.holds::<Complex>() => Err(value_error!("complex modulo")),
        _ => Ok(Value::NOT_IMPLEMENTED),
    }
}

type Operate = fn(&Value, BinaryOp, &Value) -> Result<Value>;

fn define_operator(members: &mut Members, op: BinaryOp, operate: Operate) {
    let [forward, reflected, _] = op.methods();
    if op != BinaryOp::Power {
        members.method(forward, move |left: &Value, right: &Value| operate(left, op, right));
        members.method(reflected, move |right: &Value, left: &Value| operate(left, op, right));
        return;
    }
    for (name, is_reflected) in [(forward, false), (reflected, true)] {
        members.method(name, move |own: &Value, other: &Value, modulus: Option<&Value>| {
            let (base, exponent) = if is_reflected { (other, own) } else { (own, other) };
            match modulus.and_then(Value::unless_none) {
                Some(modulus) => modular_power(own, base, exponent, modulus),
                None => operate(base, op, exponent),
            }
        });
    }
}

/// The methods that every number type has. Only the integers have the bitwise operators.
fn define_arithmetic(members: &mut Members, operate: Operate, is_integer: bool) {
    for &op in BinaryOp::ALL.iter().filter(|&&op| is_integer || !op.is_bitwise()) {
        define_operator(members, op, operate);
    }
    let signs = [("__neg__", UnaryOp::Negative), ("__pos__", UnaryOp::Positive), ("__abs__", UnaryOp::Absolute)];
    for (name, op) in signs.into_iter().chain(is_integer.then_some(("__invert__", UnaryOp::Invert))) {
        members.method(name, move |number: &Value| unary(op, number).transpose());
    }
    members.method("__hash__", hash);
}

/// The methods by which a real number stands in for a complex one. `plain` gives it as the built-in type itself.
fn define_real_parts(members: &mut Members, plain: fn(&Value) -> Value, zero: fn() -> Value) {
    members.getter("real", plain);
    members.getter("imag", move |_: &Value| zero());
    members.method("conjugate", plain);
    members.method("__getnewargs__", move |number: &Value| (plain(number),));
}

/// What `int` and `long` have in common.
fn define_integer(members: &mut Members, operate: Operate, plain: fn(&Value) -> Value, one: fn() -> Value) {
    define_arithmetic(members, operate, true);
    members.getter("numerator", plain);
    members.getter("denominator", move |_: &Value| one());
    members.method("__index__", plain);
    members.method("__trunc__", plain);
    members.method("__float__", |number: &Value| float::operand(number));
}

/// What `__coerce__` returns once the other operand has been converted, if it could be.
fn coerced(own: &Value, other: Option<Value>) -> Value {
    other.map_or(Value::NOT_IMPLEMENTED, |other| (own, other).into())
}

fn wrong_comparand(own: &Value, other: &Value) -> Error {
    let class = own.type_name();
    type_error!("{class}.__cmp__(x,y) requires y to be a '{class}', not a '{}'", other.type_name())
}
