//! The methods of code objects.

use super::CodeParts;
use crate::cpu::version;
use crate::prelude::*;
use crate::protocol::hash;

type Getter = fn(&Code) -> Value;

/// Those that comparison looks at come first, in its order.
const FIELDS: [(&str, Getter); 14] = [
    ("co_name", |code| code.name.to_value()),
    ("co_argcount", |code| code.arg_count.into()),
    ("co_nlocals", |code| code.local_count.into()),
    ("co_flags", |code| (code.flags as i32).into()),
    ("co_code", |code| code.bytecode.to_value()),
    ("co_consts", |code| code.consts.to_value()),
    ("co_names", |code| tuple_of(&code.names)),
    ("co_varnames", |code| tuple_of(&code.locals)),
    ("co_freevars", |code| tuple_of(&code.free_vars)),
    ("co_cellvars", |code| tuple_of(&code.cell_vars)),
    ("co_firstlineno", |code| code.first_line.into()),
    ("co_stacksize", |code| code.stack_size.into()),
    ("co_filename", |code| code.filename.to_value()),
    ("co_lnotab", |code| code.line_table.to_value()),
];
const HASHED_FIELDS: usize = 10;
const COMPARED_FIELDS: usize = 11;

pub fn define(members: &mut Members) {
    members.constructor(new);
    for (name, get) in FIELDS {
        members.read_only(name, move |code: &Code| get(code));
    }
    members.method("__repr__", |code: This<Code>| {
        let line = if code.first_line == 0 { -1 } else { code.first_line };
        format!("<code object {} at {:#x}, file \"{}\", line {line}>", code.name, code.value.id(), code.filename)
    });
    members.method("__hash__", |code: &Code| {
        // The numbers count as they are, where the hash of -1 would be -2.
        let hash_of = |field: Value| field.exact_int().map_or_else(|| field.hash(), Ok);
        FIELDS[..HASHED_FIELDS]
            .iter()
            .try_fold(0, |all, (_, get)| Ok::<_, Error>(all ^ hash_of(get(code))?))
            .map(hash::valid)
    });
    members.comparisons(|left, comparison, right| {
        let (Some(left), Some(right)) = (left.get::<Code>(), right.get::<Code>()) else {
            return Ok(Value::NOT_IMPLEMENTED);
        };
        comparison_key(left)?.compare(comparison, &comparison_key(right)?)
    });
}

fn tuple_of(names: &[Ref<Str>]) -> Value {
    Tuple::new(names.iter().map(Ref::to_value)).into()
}

fn comparison_key(code: &Code) -> Result<Value> {
    let fields = FIELDS[..COMPARED_FIELDS].iter().map(|(_, get)| get(code));
    Ok((Tuple::new(fields), constant_key(&code.consts.to_value())?).into())
}

/// Tells apart constants that are equal but behave differently, such as `1` and `1.0`, or `0.0` and `-0.0`.
fn constant_key(constant: &Value) -> Result<Value> {
    budget::check_stack()?;
    budget::charge(1)?;
    match constant.exact::<Tuple>() {
        Some(items) => items.iter().map(constant_key).collect::<Result<Vec<_>>>().map(Value::from),
        None if constant.is_number() && !constant.is_integer() => constant.repr().map(Value::from),
        None => Ok(constant.type_name().into()),
    }
}

fn new(given: &[Value]) -> Result<Ref<Code>> {
    if !(12..=14).contains(&given.len()) {
        let (bound, wanted) = if given.len() < 12 { ("least", 12) } else { ("most", 14) };
        return Err(type_error!("code() takes at {bound} {wanted} arguments ({} given)", given.len()));
    }
    let count = |position: usize, name| {
        u32::try_from(given[position].to_i32()?).map_err(|_| value_error!("code: {name} must not be negative"))
    };
    let parts = CodeParts {
        arg_count: count(0, "argcount")?,
        local_count: count(1, "nlocals")?,
        stack_size: given[2].to_i32()?,
        flags: given[3].to_i32()? as u32,
        bytecode: argument(given, 4)?,
        consts: argument(given, 5)?,
        names: names(given, 6)?,
        locals: names(given, 7)?,
        filename: argument(given, 8)?,
        name: argument(given, 9)?,
        first_line: given[10].to_i32()?,
        line_table: argument(given, 11)?,
        free_vars: names(given, 12)?,
        cell_vars: names(given, 13)?,
    };
    let code = Code::new(parts, version::of_data());
    crate::loading::dump::save_new(&code, "built")?;
    Ok(code)
}

fn argument<T: Payload>(given: &[Value], position: usize) -> Result<Ref<T>> {
    given[position].get_ref().ok_or_else(|| {
        let expected = if T::TAG == Tag::Str { "string" } else { T::definition().name };
        type_error!("code() argument {} must be {expected}, not {}", position + 1, given[position].type_name())
    })
}

fn names(given: &[Value], position: usize) -> Result<Box<[Ref<Str>]>> {
    if position >= given.len() {
        return Ok(Box::default());
    }
    let intern = |name: &Value| match name.get::<Str>() {
        Some(text) => Ok(text.interned()),
        None => Err(type_error!("name tuples must contain only strings, not '{}'", name.type_name())),
    };
    argument::<Tuple>(given, position)?.iter().map(intern).collect()
}
