//! The arithmetic operators: which operand's method is asked, and in what order.

use super::machine;
use crate::object::mapping::{Set, operate_on_sets};
use crate::object::{number, sequence, text};
use crate::prelude::*;

/// The special methods behind an operator.
pub trait OperatorMethods {
    /// The method, its reflection and its form for augmented assignment.
    fn methods(self) -> [&'static str; 3];
    fn name(self) -> &'static Str;
    fn reflected_name(self) -> &'static Str;
    fn in_place_name(self) -> &'static Str;
}

macro_rules! operator_methods {
    ($($op:ident $stem:literal,)*) => {
        impl OperatorMethods for BinaryOp {
            fn methods(self) -> [&'static str; 3] {
                match self {
                    $(Self::$op => [concat!("__", $stem, "__"), concat!("__r", $stem, "__"), concat!("__i", $stem, "__")]),*
                }
            }

            fn name(self) -> &'static Str {
                match self { $(Self::$op => name!(concat!("__", $stem, "__"))),* }
            }

            fn reflected_name(self) -> &'static Str {
                match self { $(Self::$op => name!(concat!("__r", $stem, "__"))),* }
            }

            fn in_place_name(self) -> &'static Str {
                match self { $(Self::$op => name!(concat!("__i", $stem, "__"))),* }
            }
        }
    };
}

operator_methods! {
    Add "add",
    Subtract "sub",
    Multiply "mul",
    Divide "div",
    TrueDivide "truediv",
    FloorDivide "floordiv",
    Modulo "mod",
    Divmod "divmod",
    Power "pow",
    LeftShift "lshift",
    RightShift "rshift",
    And "and",
    Xor "xor",
    Or "or",
}

impl Value {
    #[inline]
    pub fn binary(&self, op: BinaryOp, other: &Value) -> Result<Value> {
        self.operate(op, other, false)
    }

    /// What an augmented assignment such as `+=` stores.
    #[inline]
    pub fn in_place(&self, op: BinaryOp, other: &Value) -> Result<Value> {
        self.operate(op, other, true)
    }

    /// Two floats, or a float and an int, as floats.
    #[inline(always)]
    pub fn float_operands(&self, other: &Value) -> Option<(f64, f64)> {
        match (self.exact_float(), other.exact_float()) {
            (Some(left), Some(right)) => Some((left, right)),
            (Some(left), None) => Some((left, other.exact_int()? as f64)),
            (None, Some(right)) => Some((self.exact_int()? as f64, right)),
            (None, None) => None,
        }
    }

    /// The result for two ints, or for a float with a float or an int, if the machine's arithmetic gives it.
    #[inline(always)]
    pub fn machine_binary(&self, op: BinaryOp, other: &Value) -> Option<Value> {
        match (self.exact_int(), other.exact_int()) {
            (Some(left), Some(right)) => machine::on_ints(op, left, right).map(Value::int),
            _ => self
                .float_operands(other)
                .and_then(|(left, right)| machine::on_floats(op, left, right))
                .map(Value::float),
        }
    }

    pub fn operate(&self, op: BinaryOp, other: &Value, is_in_place: bool) -> Result<Value> {
        match (self.tag(), other.tag()) {
            (Tag::Long, Tag::Long | Tag::Int) | (Tag::Int, Tag::Long) => number::operate_on_longs(self, op, other),
            _ => self.operate_on_any(op, other, is_in_place),
        }
    }

    #[inline(never)]
    fn operate_on_any(&self, op: BinaryOp, other: &Value, is_in_place: bool) -> Result<Value> {
        if let Some(number) = self.machine_binary(op, other) {
            return Ok(number);
        }
        if self.is_plain_number() && other.is_plain_number() {
            let outcome = number::operate(self, op, other)?;
            if !outcome.is_not_implemented() {
                return Ok(outcome);
            }
        }
        if let Some(outcome) = text::shortcuts::operate(self, op, other) {
            return outcome;
        }
        let may_change = is_in_place && self.tag() != Tag::Tuple;
        if !may_change && let Some(outcome) = self.combine_containers(op, other) {
            return outcome;
        }
        if let Some(method) = self.first_builtin_method(op, other, may_change)
            && let Some(outcome) = method.call_as_method_of(self, std::slice::from_ref(other).into())?.implemented()
        {
            return Ok(outcome);
        }
        self.ask_operator_methods(op, other, is_in_place, 0)
    }

    /// An operator that makes a new list, tuple or set from plain ones.
    #[inline(always)]
    fn combine_containers(&self, op: BinaryOp, other: &Value) -> Option<Result<Value>> {
        match self.exact::<Set>() {
            Some(set) if other.exact::<Set>().is_some() => operate_on_sets(set, op, other),
            _ => sequence::shortcuts::operate(self, op, other),
        }
    }

    /// The method of a built-in type, where it is plain that no other is asked before it.
    #[inline(always)]
    fn first_builtin_method(&self, op: BinaryOp, other: &Value, is_in_place: bool) -> Option<Value> {
        if self.tag() == Tag::Instance {
            return None;
        }
        let class = self.class();
        let definition = class.definition?;
        let is_first = match op {
            BinaryOp::Multiply => definition.is_sequence && other.tag() == Tag::Int,
            _ if std::ptr::eq(class, other.class()) => true,
            _ => !definition.is_sequence && other.tag() != Tag::Instance && !other.class().is_subtype_of(class),
        };
        if is_first { class.lookup(if is_in_place { op.in_place_name() } else { op.name() }) } else { None }
    }

    /// Asks the method for in place, the plain one and the reflected one, apart from the first `asked` of them.
    #[inline]
    pub(crate) fn ask_operator_methods(
        &self,
        op: BinaryOp,
        other: &Value,
        is_in_place: bool,
        asked: usize,
    ) -> Result<Value> {
        let (left_class, right_class) = (self.class(), other.class());
        let is_reflectable = !std::ptr::eq(left_class, right_class) || self.is_classic_instance();
        let in_place = if is_in_place { left_class.lookup(op.in_place_name()) } else { None };
        let reflected = if is_reflectable { right_class.lookup(op.reflected_name()) } else { None };
        // `**=` asks no other method if there is an `__ipow__`.
        let is_alone = op == BinaryOp::Power && in_place.is_some();
        let overrides = |method: &Value| {
            right_class.is_subtype_of(left_class)
                && !left_class.lookup(op.reflected_name()).is_some_and(|own| own.is(method))
        };
        let goes_first = reflected.as_ref().is_some_and(overrides);
        let mut attempts =
            [(in_place, self, other), (left_class.lookup(op.name()), self, other), (reflected, other, self)];
        if is_alone {
            attempts[1..].iter_mut().for_each(|(method, ..)| *method = None);
        } else if goes_first {
            attempts.swap(1, 2);
        }
        // Joining and repeating come last, so that any number's method has its turn.
        let is_for_sequences = |method: &Value| {
            matches!(op, BinaryOp::Add | BinaryOp::Multiply)
                && method.exact::<Native>().and_then(|native| native.owner).is_some_and(|owner| owner.is_sequence)
        };
        // After `*=` on an instance of a program's class, a sequence on the right is not repeated.
        if is_in_place && op == BinaryOp::Multiply && !left_class.is_builtin() {
            let on_the_right = &mut attempts[if goes_first { 1 } else { 2 }];
            on_the_right.0.take_if(|method| is_for_sequences(method));
        }
        for is_turn_of_sequences in [false, true] {
            for (method, receiver, operand) in &attempts[asked..] {
                let Some(method) = method else { continue };
                if is_for_sequences(method) != is_turn_of_sequences {
                    continue;
                } else if is_turn_of_sequences && op == BinaryOp::Multiply && !operand.is_index() {
                    return Err(type_error!("can't multiply sequence by non-int of type '{}'", operand.type_name()));
                }
                let outcome = method.call_as_method_of(receiver, std::slice::from_ref(*operand).into())?;
                if !outcome.is_not_implemented() {
                    return Ok(outcome);
                }
            }
        }
        Err(self.unsupported(op, other, is_in_place))
    }

    #[cold]
    pub fn unsupported(&self, op: BinaryOp, other: &Value, is_in_place: bool) -> Error {
        let (left, right) = (self.type_name(), other.type_name());
        let assignment = if is_in_place && op != BinaryOp::Power { "=" } else { "" };
        type_error!("unsupported operand type(s) for {}{assignment}: '{left}' and '{right}'", op.symbol())
    }

    #[inline]
    pub fn unary(&self, op: UnaryOp) -> Result<Value> {
        match self.exact::<Long>() {
            Some(Long(number)) => number::unary_on_long(op, number),
            None => self.unary_on_any(op),
        }
    }

    fn unary_on_any(&self, op: UnaryOp) -> Result<Value> {
        if let Some(outcome) = self.is_plain_number().then(|| number::unary(op, self)).flatten() {
            return outcome;
        }
        let (name, operation) = match op {
            UnaryOp::Negative => (name!("__neg__"), "unary -"),
            UnaryOp::Positive => (name!("__pos__"), "unary +"),
            UnaryOp::Invert => (name!("__invert__"), "unary ~"),
            UnaryOp::Absolute => (name!("__abs__"), "abs()"),
        };
        self.call_special(name, &[])?
            .ok_or_else(|| type_error!("bad operand type for {operation}: '{}'", self.type_name()))
    }

    /// The two values as one type, if the `__coerce__` of either knows how.
    pub fn coerce(&self, other: &Value) -> Result<Option<[Value; 2]>> {
        for (receiver, operand, is_reversed) in [(self, other, false), (other, self, true)] {
            let answer = receiver.call_special(name!("__coerce__"), std::slice::from_ref(operand))?;
            let Some(answer) = answer.and_then(Value::implemented) else { continue };
            return match answer.get::<Tuple>().map(|pair| &**pair) {
                Some([one, two]) if is_reversed => Ok(Some([two.clone(), one.clone()])),
                Some([one, two]) => Ok(Some([one.clone(), two.clone()])),
                _ => Err(type_error!("__coerce__ didn't return a 2-tuple")),
            };
        }
        Ok(None)
    }

    /// Whether its type has `__int__` or `__float__`: CPython's test for a number.
    pub fn is_number(&self) -> bool {
        self.class().has(name!("__int__")) || self.class().has(name!("__float__"))
    }
}

impl Type {
    /// The Python function that alone decides an operator between an instance of this class and another one or a
    /// machine number. If it gives `NotImplemented`, the operands are unsupported.
    #[inline]
    pub fn sole_operator(&self, op: BinaryOp, is_in_place: bool) -> Option<Ref<Function>> {
        let is_plain = !self.is_classic() && self.layout.payload.is_none();
        if !is_plain || is_in_place && self.has(op.in_place_name()) {
            return None;
        }
        self.lookup(op.name())?.into_exact().ok()
    }
}
