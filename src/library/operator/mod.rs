//! The module `operator`.

mod getters;

use vm::native::IntoNative;
use vm::prelude::*;

pub fn define(members: &mut Members) {
    define_arithmetic(members);
    define_for_sequences(members);
    for comparison in Comparison::ALL {
        with_alias(members, comparison.method(), move |left: &Value, right: &Value| left.compare(comparison, right));
    }
    with_alias(members, "__not__", |truth: bool| !truth);
    members.function("truth", |truth: bool| truth);
    members.function("is_", Value::is).unpacked();
    members.function("is_not", |left: &Value, right: &Value| !left.is(right)).unpacked();
    members.function("isCallable", Value::is_callable);
    members.function("isNumberType", Value::is_number);
    members.function("isSequenceType", Value::is_sequence);
    members.function("isMappingType", Value::is_mapping);
    members.function("_compare_digest", compare_digests);
    [&getters::ATTRIBUTE_GETTER, &getters::ITEM_GETTER, &getters::METHOD_CALLER]
        .into_iter()
        .for_each(|class| members.class(class));
}

/// Adds a function under the name of a special method, and under that name without the underscores.
fn with_alias<S>(members: &mut Members, special: &'static str, function: impl IntoNative<S>) {
    let plain = match special.trim_matches('_') {
        "and" | "or" | "not" => &special[2..special.len() - 1],
        stem => stem,
    };
    let function = members.function(plain, function);
    if !function.accepts(1) {
        function.unpacked();
    }
    members.constant(special, function);
}

fn define_arithmetic(members: &mut Members) {
    for &op in BinaryOp::ALL.iter().filter(|&&op| op != BinaryOp::Divmod) {
        let [plain, _, in_place] = op.methods();
        with_alias(members, plain, move |left: &Value, right: &Value| left.binary(op, right));
        with_alias(members, in_place, move |left: &Value, right: &Value| left.in_place(op, right));
    }
    for (name, op) in [
        ("__neg__", UnaryOp::Negative),
        ("__pos__", UnaryOp::Positive),
        ("__abs__", UnaryOp::Absolute),
        ("__inv__", UnaryOp::Invert),
        ("__invert__", UnaryOp::Invert),
    ] {
        with_alias(members, name, move |operand: &Value| operand.unary(op));
    }
    with_alias(members, "__index__", Value::index);
}

fn define_for_sequences(members: &mut Members) {
    for (concatenate, repeat, is_in_place) in
        [("__concat__", "__repeat__", false), ("__iconcat__", "__irepeat__", true)]
    {
        with_alias(members, concatenate, move |left: &Value, right: &Value| {
            require_sequence(left, "can't be concatenated")?.operate(BinaryOp::Add, right, is_in_place)
        });
        with_alias(members, repeat, move |items: &Value, times: i64| {
            require_sequence(items, "can't be repeated")?.operate(BinaryOp::Multiply, &times.into(), is_in_place)
        });
    }
    with_alias(members, "__getitem__", Value::item);
    with_alias(members, "__setitem__", Value::set_item);
    with_alias(members, "__delitem__", Value::delete_item);
    with_alias(members, "__getslice__", |items: &Value, start: i64, stop: i64| {
        items.slice(&start.into(), &stop.into())
    });
    with_alias(members, "__setslice__", |items: &Value, start: i64, stop: i64, new: Value| {
        items.write_slice(&start.into(), &stop.into(), Some(new))
    });
    with_alias(members, "__delslice__", |items: &Value, start: i64, stop: i64| {
        items.write_slice(&start.into(), &stop.into(), None)
    });
    with_alias(members, "__contains__", Value::contains);
    members.function("sequenceIncludes", Value::contains).unpacked();
    members.function("indexOf", index_of).unpacked();
    members.function("countOf", count_of).unpacked();
}

fn require_sequence<'a>(value: &'a Value, complaint: &str) -> Result<&'a Value> {
    if value.is_sequence() { Ok(value) } else { Err(type_error!("'{}' object {complaint}", value.type_name())) }
}

fn index_of(items: &Value, wanted: &Value) -> Result<usize> {
    items.find_by_iterating(wanted)?.ok_or_else(|| value_error!("sequence.index(x): x not in sequence"))
}

fn count_of(items: &Value, wanted: &Value) -> Result<usize> {
    let iterator = items.iter().catch(&TYPE_ERROR)?;
    let mut iterator =
        iterator.ok_or_else(|| type_error!("argument of type '{}' is not iterable", items.type_name()))?;
    iterator.try_fold(0, |count, item| Ok(count + usize::from(wanted.equals(&item?)?)))
}

/// Takes the same time wherever the two differ.
fn compare_digests(left: &Value, right: &Value) -> Result<bool> {
    fn are_equal<U: Copy + Into<u32>>(left: &[U], right: &[U]) -> Result<bool> {
        budget::charge_bytes(left.len())?;
        let mix = |differences, (&one, &other): (&U, &U)| std::hint::black_box(differences | one.into() ^ other.into());
        Ok(left.iter().zip(right).fold(u32::from(left.len() != right.len()), mix) == 0)
    }
    match (left.get::<Unicode>(), right.get::<Unicode>()) {
        (Some(left), Some(right)) => are_equal(left, right),
        (None, None) if let (Some(left), Some(right)) = (left.to_bytes()?, right.to_bytes()?) => {
            are_equal(&left, &right)
        }
        _ if left.is_string() && right.is_string() => Err(type_error!("'unicode' does not have the buffer interface")),
        _ => {
            let (left, right) = (left.type_name(), right.type_name());
            Err(type_error!("unsupported operand types(s) or combination of types: '{left}' and '{right}'"))
        }
    }
}
