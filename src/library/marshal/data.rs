//! Walks the VM's values for `marshal.dumps`. Unlike constants, they show which strings are really interned.

use hashbrown::HashMap;

use bytecode::limits::MAX_MARSHAL_DEPTH;
use bytecode::literal::float_with_precision;
use bytecode::marshal::{Field, Format, Output, TypeCode};
use semantics::arithmetic::big;
use vm::loading::constants;
use vm::object::mapping::Set;
use vm::object::number::{Complex, nan};
use vm::object::text::codec::encode_utf8;
use vm::prelude::*;

pub fn write(value: &Value, format: Format) -> Result<Vec<u8>> {
    let mut walk = Walk { out: Output::default(), format, interned: HashMap::new() };
    walk.value(value, 0)?;
    budget::reserve::<u8>(walk.out.bytes.len())?;
    Ok(walk.out.bytes)
}

fn unmarshallable<Cause>(_: Cause) -> Error {
    value_error!("unmarshallable object")
}

struct Walk {
    out: Output,
    format: Format,
    /// The number of each interned string so far, by its address.
    interned: HashMap<*const Str, usize>,
}

impl Walk {
    /// Writes a type code, for its content to follow.
    fn start(&mut self, type_code: TypeCode) -> &mut Output {
        self.out.bytes.push(type_code.byte());
        &mut self.out
    }

    fn value(&mut self, value: &Value, depth: usize) -> Result<()> {
        budget::charge(1)?;
        if depth >= MAX_MARSHAL_DEPTH {
            return Err(constants::too_deep());
        }
        match value.tag() {
            Tag::None => _ = self.start(TypeCode::None),
            Tag::Ellipsis => _ = self.start(TypeCode::Ellipsis),
            Tag::Bool => _ = self.start(if value.is_true()? { TypeCode::True } else { TypeCode::False }),
            _ if let Some(number) = value.exact_int() => match i32::try_from(number) {
                Ok(_) => self.start(TypeCode::Int).number(number, 4),
                Err(_) => self.start(TypeCode::Int64).number(number, 8),
            },
            _ if let Some(number) = value.exact_float() => {
                self.floats([TypeCode::TextFloat, TypeCode::Float], &[number])
            }
            _ if let Some(text) = value.exact::<Str>() => self.string(text)?,
            _ if let Some(text) = value.exact::<Unicode>() => self.sized(TypeCode::Unicode, &encode_utf8(text)?)?,
            _ if let Some(Long(number)) = value.exact() => {
                budget::reserve::<[u8; 2]>(big::size(number))?;
                self.start(TypeCode::Long).long(number).map_err(unmarshallable)?;
            }
            _ if let Some(items) = value.exact::<Tuple>() => self.items(TypeCode::Tuple, items, depth)?,
            Tag::List => self.items(TypeCode::List, &value.to_vec()?, depth)?,
            _ if let Some(dict) = value.exact::<Dict>() => {
                budget::check_stack()?;
                self.start(TypeCode::Dict);
                dict.items().flat_map(<[Value; 2]>::from).try_for_each(|part| self.value(&part, depth + 1))?;
                self.start(TypeCode::End);
            }
            _ if let Some(set) = value.exact::<Set>() => {
                self.items(if set.is_frozen() { TypeCode::FrozenSet } else { TypeCode::Set }, &value.to_vec()?, depth)?;
            }
            _ if let Some(&Complex { real, imaginary }) = value.exact() => {
                self.floats([TypeCode::TextComplex, TypeCode::Complex], &[real, imaginary]);
            }
            _ if let Some(code) = value.exact::<Code>() => {
                let own = code.version();
                let expected = vm::cpu::version::of_data();
                if own != expected {
                    return Err(value_error!("code of Python {own} cannot be marshalled as code of {expected}"));
                }
                self.start(TypeCode::Code);
                Field::all_in(self.format.version).try_for_each(|field| self.field(code, field, depth + 1))?;
            }
            _ if value.is(&STOP_ITERATION.value()) => _ = self.start(TypeCode::StopIteration),
            _ => self.sized(TypeCode::String, &value.to_bytes()?.ok_or_else(|| unmarshallable(value))?)?,
        }
        Ok(())
    }

    fn floats(&mut self, [as_text, as_bits]: [TypeCode; 2], parts: &[f64]) {
        let is_text = self.format.level < 2;
        let out = self.start(if is_text { as_text } else { as_bits });
        for &part in parts {
            if is_text {
                // Unlike the versions whose files have floats as text, 2.7 puts no `.0` after a whole number.
                out.digits(float_with_precision(part, 17).trim_end_matches(".0").as_bytes());
            } else {
                out.float(nan::without_serial(part));
            }
        }
    }

    fn field(&mut self, code: &Code, field: Field, depth: usize) -> Result<()> {
        match field {
            Field::ArgCount => self.out.number(code.arg_count.into(), 4),
            Field::LocalCount => self.out.number(code.local_count.into(), 4),
            Field::StackSize => self.out.number(code.stack_size.into(), 4),
            Field::Flags => self.out.number(code.flags.into(), 4),
            Field::FirstLine => self.out.number(code.first_line.into(), 4),
            Field::Bytecode => self.string(&code.bytecode)?,
            Field::Filename => self.string(&code.filename)?,
            Field::Name => self.string(&code.name)?,
            Field::LineTable => self.string(&code.line_table)?,
            Field::Consts => self.items(TypeCode::Tuple, &code.consts, depth)?,
            Field::Names => self.names(&code.names)?,
            Field::Locals => self.names(&code.locals)?,
            Field::FreeVars => self.names(&code.free_vars)?,
            Field::CellVars => self.names(&code.cell_vars)?,
            of_later_version => return Err(unmarshallable(of_later_version)),
        }
        Ok(())
    }

    fn names(&mut self, names: &[Ref<Str>]) -> Result<()> {
        self.counted(TypeCode::Tuple, names.len())?;
        names.iter().try_for_each(|name| self.string(name))
    }

    fn items(&mut self, type_code: TypeCode, items: &[Value], depth: usize) -> Result<()> {
        budget::check_stack()?;
        self.counted(type_code, items.len())?;
        items.iter().try_for_each(|item| self.value(item, depth + 1))
    }

    fn string(&mut self, text: &Str) -> Result<()> {
        // CPython interns the shortest strings as it enters them in its table of those.
        let is_interned = text.is_interned() || text.len() < 2 && std::ptr::eq(text, &*Str::new(text));
        if self.format.level == 0 || !is_interned {
            return self.sized(TypeCode::String, text);
        }
        let next = self.interned.len();
        match *self.interned.entry(text).or_insert(next) {
            number if number < next => self.counted(TypeCode::StringReference, number),
            _ => self.sized(TypeCode::Interned, text),
        }
    }

    fn sized(&mut self, type_code: TypeCode, bytes: &[u8]) -> Result<()> {
        budget::reserve::<u8>(bytes.len())?;
        self.start(type_code).string(bytes, type_code).map_err(unmarshallable)
    }

    fn counted(&mut self, type_code: TypeCode, count: usize) -> Result<()> {
        self.start(type_code).length(count, type_code).map_err(unmarshallable)
    }
}
