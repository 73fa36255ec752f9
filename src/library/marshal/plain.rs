//! The fast path of `marshal.loads`: everyday data goes straight to values, with no constants in between.

use bytecode::Version;
use bytecode::marshal::TypeCode;
use vm::prelude::*;

/// Deeper data is left to the general reader, which knows the limit.
const DEEPEST: usize = 50;

/// `None` if the data has another type in it, or a fault.
pub fn read(bytes: &[u8]) -> Result<Option<Value>> {
    budget::reserve::<u8>(bytes.len())?;
    match (Reader { rest: bytes, interned: Vec::new() }).value(0) {
        Ok(value) => Ok(Some(value)),
        Err(None) => Ok(None),
        Err(Some(error)) => Err(error),
    }
}

/// Without an error, the reader gives up.
type Outcome<T> = Result<T, Option<Error>>;

struct Reader<'a> {
    rest: &'a [u8],
    interned: Vec<Ref<Str>>,
}

impl<'a> Reader<'a> {
    #[inline(always)]
    fn fixed<const LEN: usize>(&mut self) -> Outcome<[u8; LEN]> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or(None)?;
        self.rest = rest;
        Ok(*bytes)
    }

    #[inline(always)]
    fn count(&mut self) -> Outcome<usize> {
        usize::try_from(i32::from_le_bytes(self.fixed()?)).map_err(|_| None)
    }

    fn string(&mut self) -> Outcome<&'a [u8]> {
        let len = self.count()?;
        self.rest.split_off(..len).ok_or(None)
    }

    #[inline(always)]
    fn value(&mut self, depth: usize) -> Outcome<Value> {
        budget::charge(1)?;
        let [byte] = self.fixed()?;
        Ok(match TypeCode::from_byte(byte, Version::V2_7).ok_or(None)? {
            TypeCode::None => Value::NONE,
            TypeCode::False => Value::bool(false),
            TypeCode::True => Value::bool(true),
            TypeCode::Int => Value::int(i32::from_le_bytes(self.fixed()?).into()),
            TypeCode::Int64 => Value::int(i64::from_le_bytes(self.fixed()?)),
            TypeCode::Float => Value::from(f64::from_le_bytes(self.fixed()?)),
            other => return self.object(other, depth),
        })
    }

    fn object(&mut self, type_code: TypeCode, depth: usize) -> Outcome<Value> {
        Ok(match type_code {
            TypeCode::String => match self.string()? {
                [] => Str::intern(b"").into(),
                bytes => Str::concat(&[bytes]).into(),
            },
            TypeCode::Interned => {
                let text = Str::intern(self.string()?);
                self.interned.push(text.clone());
                text.into()
            }
            TypeCode::StringReference => {
                let number = self.count()?;
                self.interned.get(number).ok_or(None)?.to_value()
            }
            _ if depth == DEEPEST => return Err(None),
            TypeCode::Tuple => Tuple::new(self.items(depth + 1)?).into(),
            TypeCode::List => self.items(depth + 1)?.into(),
            TypeCode::Dict => {
                let dict = Dict::new();
                while self.rest.first() != Some(&TypeCode::End.byte()) {
                    dict.set(self.value(depth + 1)?, self.value(depth + 1)?)?;
                }
                self.fixed::<1>()?;
                dict.into()
            }
            _ => return Err(None),
        })
    }

    fn items(&mut self, depth: usize) -> Outcome<Vec<Value>> {
        /// Each level may claim all of the data.
        const MOST_TRUSTED: usize = 1024;
        let count = self.count()?;
        let mut items = Vec::with_capacity(count.min(MOST_TRUSTED));
        for _ in 0..count {
            items.push(self.value(depth)?);
        }
        Ok(items)
    }
}
