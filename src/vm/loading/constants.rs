//! The format's plain constants as the VM's values, and back.

use std::sync::Arc;

use hashbrown::HashSet;

use crate::cpu::{is_observed, is_restricted, version};
use crate::inspect::CodeView;
use crate::object::function::CodeParts;
use crate::object::mapping::Set;
use crate::object::number::{Complex, nan};
use crate::prelude::*;
use bytecode::limits::MAX_MARSHAL_DEPTH;
use bytecode::marshal::{self, Observer, Part, ReadError, TypeCode};
use bytecode::{self, Object, Version};

/// Makes values of constants.
#[derive(Clone, Copy)]
pub struct Loader<'a> {
    /// The `co_filename` for the outermost code, and for the code inside it that had the same.
    pub filename: Option<&'a Str>,
    /// That of their bytecode.
    pub version: Version,
}

impl Default for Loader<'_> {
    fn default() -> Self {
        Self { filename: None, version: Version::V2_7 }
    }
}

/// The strings that some marshal data marks as interned, by their addresses.
#[derive(Default)]
struct Interned(HashSet<*const u8>);

/// What marshal data holds.
pub struct Unmarshalled {
    pub object: Object,
    interned: Interned,
    /// The offset of its end.
    pub end: usize,
}

impl Unmarshalled {
    pub fn value(&self) -> Result<Value> {
        Walk {
            filename: None,
            version: version::of_data(),
            interned: Some(&self.interned),
            is_in_code: false,
            outer_filename: b"",
            outer_path: &[],
        }
        .value(&self.object)
    }
}

impl<'a> Loader<'a> {
    pub fn value(self, object: &Object) -> Result<Value> {
        self.walk().value(object)
    }

    pub fn code(self, code: &bytecode::Code) -> Result<Ref<Code>> {
        self.walk().code(code)
    }

    fn walk(self) -> Walk<'a> {
        Walk {
            filename: self.filename,
            version: self.version,
            interned: None,
            is_in_code: true,
            outer_filename: b"",
            outer_path: &[],
        }
    }
}

#[derive(Clone, Copy)]
struct Walk<'a> {
    filename: Option<&'a Str>,
    version: Version,
    /// Without it, those strings are interned that CPython's compiler interns.
    interned: Option<&'a Interned>,
    is_in_code: bool,
    /// What the data gives as the file of the enclosing code.
    outer_filename: &'a [u8],
    /// The [`CodeView::path`] of that code, in an observed run.
    outer_path: &'a [bytecode::Name],
}

impl Walk<'_> {
    fn value(self, object: &Object) -> Result<Value> {
        budget::charge(1)?;
        Ok(match object {
            Object::None => Value::NONE,
            Object::Ellipsis => Value::ELLIPSIS,
            Object::StopIteration => STOP_ITERATION.value(),
            Object::Bool(truth) => Value::bool(*truth),
            Object::Int(number) => Value::int(*number),
            Object::Long(number) => (**number).clone().into(),
            Object::Float(number) => Value::from(*number),
            &Object::Complex(real, imaginary) => Value::new(Complex { real, imaginary }),
            Object::Bytes(bytes) if self.is_in_code && is_like_a_name(bytes) => Str::intern(bytes).into(),
            // The compiler takes a character that needs no escape from the table of short strings.
            Object::Bytes(bytes) => self.string(bytes, matches!(**bytes, [b' '..=b'[' | b']'..=b'~']))?.into(),
            Object::Unicode(text) => {
                budget::reserve::<u32>(text.utf8().len())?;
                text.code_points().collect::<Vec<_>>().into()
            }
            // Only 3.14 and later marshal slices, and their code is never loaded.
            Object::Tuple(items) | Object::Slice(items) => Tuple::new(self.all(items)?).into(),
            Object::List(items) => self.all(items)?.into(),
            Object::Set(items) => Set::of(&self.all(items)?.into())?.into(),
            Object::FrozenSet(items) => {
                let set = Set::of(&self.all(items)?.into())?;
                set.freeze();
                set.into()
            }
            Object::Dict(pairs) => {
                let dict = Dict::new();
                pairs.iter().try_for_each(|(key, value)| dict.set(self.value(key)?, self.value(value)?))?;
                dict.into()
            }
            Object::Code(_) if self.interned.is_some() && is_restricted() => {
                return Err(runtime_error!("cannot unmarshal code objects in restricted execution mode"));
            }
            Object::Code(code) => {
                Self { filename: self.filename.filter(|_| *code.filename == *self.outer_filename), ..self }
                    .code(code)?
                    .into()
            }
        })
    }

    /// `is_usually_interned` says what the compiler makes of the string.
    fn string(self, bytes: &[u8], is_usually_interned: bool) -> Result<Ref<Str>> {
        budget::reserve::<u8>(bytes.len())?;
        let is_interned = self.interned.map_or(is_usually_interned, |interned| interned.0.contains(&bytes.as_ptr()));
        Ok(if is_interned || bytes.is_empty() { Str::intern(bytes) } else { Str::concat(&[bytes]) })
    }

    fn all(self, objects: &[Object]) -> Result<Vec<Value>> {
        budget::check_stack()?;
        objects.iter().map(|object| self.value(object)).collect()
    }

    fn code(self, code: &bytecode::Code) -> Result<Ref<Code>> {
        let names = |names: &[bytecode::Name]| names.iter().map(|name| Str::intern(name)).collect();
        let count =
            |count: i32| u32::try_from(count).map_err(|_| value_error!("bad marshal data (negative count in code)"));
        let filename = match self.filename {
            Some(filename) => filename.to_ref(),
            None => self.string(&code.filename, code.filename.len() == 1)?,
        };
        let is_comprehension = matches!(&*code.name, b"<genexpr>" | b"<setcomp>" | b"<dictcomp>");
        let path = if is_observed() { CodeView::path_inside(self.outer_path, &code.name) } else { Vec::new() };
        let inside = Walk { is_in_code: true, outer_filename: &code.filename, outer_path: &path, ..self };
        let parts = CodeParts {
            arg_count: count(code.arg_count)?,
            local_count: count(code.local_count)?,
            stack_size: code.stack_size,
            flags: code.flags,
            bytecode: self.string(&code.bytecode, false)?,
            consts: Tuple::new(inside.all(&code.consts)?),
            names: names(&code.names),
            locals: names(&code.locals),
            free_vars: names(&code.free_vars),
            cell_vars: names(&code.cell_vars),
            filename,
            name: self.string(&code.name, !is_comprehension)?,
            first_line: code.first_line,
            line_table: self.string(&code.line_table, false)?,
        };
        let loaded = Code::new(parts, self.version);
        if !path.is_empty() {
            loaded.cache.path.get_or_init(|| path.into());
        }
        Ok(loaded)
    }
}

pub(crate) fn load_code(code: &bytecode::Code, version: Version) -> Result<Ref<Code>> {
    Loader { filename: None, version }.code(code)
}

/// Reads marshal data within the budget: one byte of it may stand for a whole object.
pub fn read(data: &[u8], start: usize) -> Result<Result<Unmarshalled, ReadError>> {
    struct Meter {
        verdict: Result<()>,
        interned: Interned,
    }

    impl Observer for Meter {
        fn see(&mut self, _: usize, part: Part<'_>) {
            if let Part::Leaf(TypeCode::Interned, Object::Bytes(bytes)) = part {
                self.interned.0.insert(bytes.as_ptr());
            }
        }

        fn wants_more(&mut self) -> bool {
            self.verdict = budget::charge(1);
            self.verdict.is_ok()
        }
    }

    budget::reserve::<u8>(data.len())?;
    let mut meter = Meter { verdict: Ok(()), interned: Interned::default() };
    let outcome = marshal::read_observed(data, start, Version::V2_7, &mut meter);
    let Meter { verdict, interned } = meter;
    verdict.map(|()| outcome.map(|(object, end)| Unmarshalled { object, interned, end }))
}

/// CPython interns such constants, so programs can see two of them as one object.
fn is_like_a_name(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The constant for a value that marshal can hold. `depth` counts the containers around it.
pub fn store(value: &Value, depth: usize) -> Result<Object> {
    budget::reserve::<Object>(1)?;
    budget::charge(1)?;
    if depth >= MAX_MARSHAL_DEPTH {
        return Err(too_deep());
    }
    let items = || store_all(&value.to_vec()?, depth);
    Ok(match value.tag() {
        Tag::None => Object::None,
        Tag::Ellipsis => Object::Ellipsis,
        Tag::Bool => Object::Bool(value.is_true()?),
        Tag::Int => Object::Int(value.to_i64()?),
        Tag::Float => Object::Float(nan::without_serial(value.to_f64()?)),
        Tag::Long => Object::Long(Arc::new(value.as_big_integer().unwrap_or_default())),
        Tag::Tuple => Object::Tuple(items()?),
        Tag::List => Object::List(items()?),
        _ if value.is(&STOP_ITERATION.value()) => Object::StopIteration,
        _ if let Some(set) = value.exact::<Set>() => {
            if set.is_frozen() {
                Object::FrozenSet(items()?)
            } else {
                Object::Set(items()?)
            }
        }
        _ => store_object(value, depth)?,
    })
}

pub fn too_deep() -> Error {
    value_error!("object too deeply nested to marshal")
}

fn store_object(value: &Value, depth: usize) -> Result<Object> {
    if let Some(text) = value.exact::<Unicode>() {
        budget::reserve::<u32>(text.len())?;
        Ok(Object::Unicode(text.iter().copied().collect()))
    } else if let Some(number) = value.exact::<Complex>() {
        Ok(Object::Complex(nan::without_serial(number.real), nan::without_serial(number.imaginary)))
    } else if let Some(dict) = value.exact::<Dict>() {
        let pairs = dict.items().map(|(key, value)| Ok((store(&key, depth + 1)?, store(&value, depth + 1)?)));
        pairs.collect::<Result<_>>().map(Object::Dict)
    } else if let Some(code) = value.exact::<Code>() {
        Ok(Object::Code(Arc::new(store_code(code, depth + 1)?)))
    } else {
        let bytes = value.to_bytes()?.ok_or_else(|| value_error!("unmarshallable object"))?;
        budget::reserve::<u8>(bytes.len())?;
        Ok(Object::Bytes(bytes[..].into()))
    }
}

fn store_all(values: &[Value], depth: usize) -> Result<Arc<[Object]>> {
    budget::check_stack()?;
    values.iter().map(|value| store(value, depth + 1)).collect()
}

pub(crate) fn store_code(code: &Code, depth: usize) -> Result<bytecode::Code> {
    budget::reserve::<u8>(code.bytecode.len() + code.line_table.len())?;
    Ok(with_constants(code, store_all(&code.consts, depth)?))
}

/// The fields of a code object as plain data, with these constants in place of its own.
pub(crate) fn with_constants(code: &Code, consts: Arc<[Object]>) -> bytecode::Code {
    let names = |names: &[Ref<Str>]| names.iter().map(|name| name[..].into()).collect();
    bytecode::Code {
        arg_count: code.arg_count as i32,
        keyword_only_count: 0,
        local_count: code.local_count as i32,
        stack_size: code.stack_size,
        flags: code.flags,
        bytecode: code.bytecode[..].into(),
        consts,
        names: names(&code.names),
        locals: names(&code.locals),
        free_vars: names(&code.free_vars),
        cell_vars: names(&code.cell_vars),
        filename: code.filename[..].into(),
        name: code.name[..].into(),
        first_line: code.first_line,
        line_table: code.line_table[..].into(),
        ..bytecode::Code::default()
    }
}
