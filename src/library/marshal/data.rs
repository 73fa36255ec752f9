//! Marshals data straight from the VM's values, which is quick and shows which strings are really interned.

use hashbrown::HashMap;

use bytecode::Object;
use bytecode::limits::MAX_MARSHAL_DEPTH;
use bytecode::marshal::{self, Format, TypeCode};
use vm::loading::constants;
use vm::object::mapping::Set;
use vm::object::text::append;
use vm::prelude::*;

pub fn write(value: &Value, format: Format) -> Result<Vec<u8>> {
    let mut writer = Writer { out: Vec::new(), format, interned: HashMap::new() };
    match writer.value(value, 0) {
        Ok(()) => Ok(writer.out),
        Err(Halt::AtCode) => write_constant(&constants::store(value, 0)?, format),
        Err(Halt::Failed(error)) => Err(error),
    }
}

fn write_constant(object: &Object, format: Format) -> Result<Vec<u8>> {
    marshal::write(object, format).map_err(|_| unmarshallable())
}

fn unmarshallable() -> Error {
    value_error!("unmarshallable object")
}

enum Halt {
    /// Code has to come out as in a `.pyc`, so all is left to the writer of those.
    AtCode,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

struct Writer {
    out: Vec<u8>,
    format: Format,
    /// The number of each interned string so far, by its `id`.
    interned: HashMap<i64, usize>,
}

impl Writer {
    fn value(&mut self, value: &Value, depth: usize) -> Result<(), Halt> {
        budget::charge(1)?;
        if depth >= MAX_MARSHAL_DEPTH {
            return Err(constants::too_deep().into());
        }
        match value.tag() {
            Tag::None => self.out.push(TypeCode::None.byte()),
            Tag::Bool => self.out.push(if value.is_true()? { TypeCode::True } else { TypeCode::False }.byte()),
            _ if let Some(number) = value.exact_int() => match i32::try_from(number) {
                Ok(small) => self.tagged(TypeCode::Int, small.to_le_bytes()),
                Err(_) => self.tagged(TypeCode::Int64, number.to_le_bytes()),
            },
            Tag::Float if self.format.level >= 2 => self.tagged(TypeCode::Float, value.to_f64()?.to_le_bytes()),
            _ if let Some(text) = value.exact::<Str>() => self.string(text, value.id())?,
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
            _ if value.exact::<Code>().is_some() => return Err(Halt::AtCode),
            _ => match constants::store(value, depth)? {
                Object::Bytes(bytes) => self.sized(TypeCode::String, &bytes)?,
                Object::Unicode(text) => self.sized(TypeCode::Unicode, text.utf8())?,
                other => append(&mut self.out, &write_constant(&other, self.format)?)?,
            },
        }
        Ok(())
    }

    fn items(&mut self, type_code: TypeCode, items: &[Value], depth: usize) -> Result<(), Halt> {
        budget::check_stack()?;
        self.counted(type_code, items.len())?;
        items.iter().try_for_each(|item| self.value(item, depth + 1))
    }

    fn string(&mut self, text: &Str, id: i64) -> Result<()> {
        if self.format.level == 0 || !text.is_interned() {
            return self.sized(TypeCode::String, text);
        }
        let next = self.interned.len();
        match *self.interned.entry(id).or_insert(next) {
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
