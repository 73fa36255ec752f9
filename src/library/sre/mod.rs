//! `_sre`: pattern and match objects, under both the embedded `re` and that of a real 2.7 library.

mod engine;
mod match_object;
mod pattern;
mod scanner;
mod subject;
mod substitute;
mod template;

use dashu_int::IBig;

use self::engine::{InvalidCode, Program, lowercase_rule};
use self::pattern::Pattern;
use vm::object::text::Character;
use vm::prelude::*;

/// The revision of the code words, which `sre_compile` checks.
const MAGIC: i64 = 20_031_017;

const PROPERTIES: engine::Unicode = engine::Unicode {
    to_lowercase: u32::to_lower,
    is_decimal: |code| semantics::unicode::decimal(code).is_some(),
    is_space: u32::is_space,
    is_alphanumeric: u32::is_alphanumeric,
    is_line_break: u32::is_line_break,
};

pub fn define(members: &mut Members) {
    members.constant("MAGIC", MAGIC);
    members.constant("CODESIZE", size_of::<u32>());
    members.constant("MAXREPEAT", IBig::from(u32::MAX));
    members.function("compile", compile);
    members.function("getcodesize", size_of::<u32>);
    members.function("getlower", |code: i32, flags: i32| lowercase_rule(flags as u32, &PROPERTIES)(code as u32));
}

fn compile(
    source: Value,
    flags: i32,
    code: &List,
    groups: Option<Index>,
    numbers_by_name: Option<Value>,
    names_by_number: Option<Value>,
) -> Result<Value> {
    let words: Vec<u32> = code.iter().map(|word| code_word(&word)).collect::<Result<_>>()?;
    budget::charge(words.len() * 16)?;
    let groups = usize::try_from(groups.map_or(0, |Index(count)| count)).map_err(|_| InvalidCode::Malformed)?;
    let program = Program::new(&words, flags as u32, groups, &PROPERTIES)?;
    let numbers_by_name = numbers_by_name.into();
    let names_by_number = names_by_number.into();
    let matcher = Default::default();
    Ok(Value::new(Pattern { program, matcher, source, flags, groups, numbers_by_name, names_by_number }))
}

fn code_word(word: &Value) -> Result<u32> {
    let number = word.to_i64().catch(&OVERFLOW_ERROR)?;
    Ok(number.and_then(|number| number.try_into().ok()).ok_or(InvalidCode::TooLarge)?)
}

impl From<InvalidCode> for Error {
    fn from(fault: InvalidCode) -> Self {
        let class = if fault == InvalidCode::TooLarge { &OVERFLOW_ERROR } else { &RUNTIME_ERROR };
        class.error(fault.to_string())
    }
}
