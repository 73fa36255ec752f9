//! Walks the VM's values for `marshal.dumps`. Unlike constants, they show which strings are really interned.

use hashbrown::HashMap;

use bytecode::Object;
use bytecode::limits::MAX_MARSHAL_DEPTH;
use bytecode::literal::float_with_precision;
use bytecode::marshal::{self, Field, Format, TypeCode};
use vm::loading::constants;
use vm::object::mapping::Set;
use vm::object::number::nan;
use vm::object::text::append;
use vm::prelude::*;

pub fn write(value: &Value, format: Format) -> Result<Vec<u8>> {
    let mut writer = Writer { out: Vec::new(), format, interned: HashMap::new() };
    writer.value(value, 0)?;
    Ok(writer.out)
}

fn unmarshallable() -> Error {
    value_error!("unmarshallable object")
}

struct Writer {
    out: Vec<u8>,
    format: Format,
    /// The number of each interned string so far, by its address.
    interned: HashMap<*const Str, usize>,
}

impl Writer {
    fn value(&mut self, value: &Value, depth: usize) -> Result<()> {
        budget::charge(1)?;
        if depth >= MAX_MARSHAL_DEPTH {
            return Err(constants::too_deep());
        }
        match value.tag() {
            Tag::None => self.out.push(TypeCode::None.byte()),
            Tag::Bool => self.out.push(if value.is_true()? { TypeCode::True } else { TypeCode::False }.byte()),
            _ if let Some(Ok(number)) = value.exact_int().map(i32::try_from) => {
                self.tagged(TypeCode::Int, number.to_le_bytes());
            }
            Tag::Float if self.format.level >= 2 => {
                self.tagged(TypeCode::Float, nan::without_serial(value.to_f64()?).to_le_bytes());
            }
            _ if let Some(text) = value.exact::<Str>() => self.string(text)?,
            _ if let Some(items) = value.exact::<Tuple>() => self.items(TypeCode::Tuple, items, depth)?,
            Tag::List => self.items(TypeCode::List, &value.to_vec()?, depth)?,
            _ if let Some(dict) = value.exact::<Dict>() => {
                budget::check_stack()?;
                self.out.push(TypeCode::Dict.byte());
                dict.items().flat_map(<[Value; 2]>::from).try_for_each(|part| self.value(&part, depth + 1))?;
                self.out.push(TypeCode::End.byte());
            }
            _ if let Some(set) = value.exact::<Set>() => {
                self.items(if set.is_frozen() { TypeCode::FrozenSet } else { TypeCode::Set }, &value.to_vec()?, depth)?;
            }
            _ if let Some(code) = value.exact::<Code>() => {
                self.out.push(TypeCode::Code.byte());
                Field::all_in(self.format.version).try_for_each(|field| self.field(code, field, depth + 1))?;
            }
            _ => self.constant(&constants::store(value, depth)?)?,
        }
        Ok(())
    }

    /// Writes what holds no other object.
    fn constant(&mut self, object: &Object) -> Result<()> {
        match *object {
            Object::Bytes(ref bytes) => self.sized(TypeCode::String, bytes),
            Object::Unicode(ref text) => self.sized(TypeCode::Unicode, text.utf8()),
            Object::Float(number) if self.format.level < 2 => self.digits(TypeCode::TextFloat, &[number]),
            Object::Complex(real, imaginary) if self.format.level < 2 => {
                self.digits(TypeCode::TextComplex, &[real, imaginary])
            }
            _ => append(&mut self.out, &marshal::write(object, self.format).map_err(|_| unmarshallable())?),
        }
    }

    /// Unlike the versions whose files have floats as text, 2.7 puts no `.0` after a whole number.
    fn digits(&mut self, type_code: TypeCode, parts: &[f64]) -> Result<()> {
        self.out.push(type_code.byte());
        parts.iter().try_for_each(|&part| {
            let text = float_with_precision(part, 17);
            let text = text.strip_suffix(".0").unwrap_or(&text);
            self.out.push(text.len() as u8);
            append(&mut self.out, text.as_bytes())
        })
    }

    fn field(&mut self, code: &Code, field: Field, depth: usize) -> Result<()> {
        let mut number = |number: i32| append(&mut self.out, &number.to_le_bytes());
        let names = match field {
            Field::ArgCount => return number(code.arg_count.cast_signed()),
            Field::LocalCount => return number(code.local_count.cast_signed()),
            Field::StackSize => return number(code.stack_size),
            Field::Flags => return number(code.flags.cast_signed()),
            Field::FirstLine => return number(code.first_line),
            Field::Bytecode => return self.string(&code.bytecode),
            Field::Filename => return self.string(&code.filename),
            Field::Name => return self.string(&code.name),
            Field::LineTable => return self.string(&code.line_table),
            Field::Consts => return self.items(TypeCode::Tuple, &code.consts, depth),
            Field::Names => &code.names,
            Field::Locals => &code.locals,
            Field::FreeVars => &code.free_vars,
            Field::CellVars => &code.cell_vars,
            _ => return Err(unmarshallable()),
        };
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
        self.counted(type_code, bytes.len())?;
        append(&mut self.out, bytes)
    }

    fn counted(&mut self, type_code: TypeCode, count: usize) -> Result<()> {
        let count = i32::try_from(count).map_err(|_| unmarshallable())?;
        self.tagged(type_code, count.to_le_bytes());
        Ok(())
    }

    fn tagged<const SIZE: usize>(&mut self, type_code: TypeCode, bytes: [u8; SIZE]) {
        self.out.push(type_code.byte());
        self.out.extend_from_slice(&bytes);
    }
}
