//! Marshal bytes to values.

use std::sync::Arc;

use byteorder::{ByteOrder, LittleEndian};
use dashu_int::{IBig, UBig};

use super::digits::parse_float;
use super::format::{LAMBDA_NAME, LONG_DIGIT_BITS};
use super::{Field, TypeCode};
use crate::limits::{MAX_MARSHAL_DEPTH, max_expansion};
use crate::{Code, Name, Object, Unicode, Version, descend};

/// Why bytes could not be read, and where.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("offset {offset}: {kind}")]
pub struct ReadError {
    /// The offset of the first byte that could not be explained.
    pub offset: usize,
    /// The cause.
    pub kind: ReadErrorKind,
}

/// The cause of a [`ReadError`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ReadErrorKind {
    /// The data ends inside an object.
    #[error("the data is cut short")]
    CutShort,
    /// The version has no such type code.
    #[error("bad marshal data (unknown type code {0:#04x})")]
    UnknownType(u8),
    /// An object's content is malformed.
    #[error("bad marshal data ({0})")]
    Malformed(&'static str),
    /// A field of a code object holds the wrong type.
    #[error("bad marshal data ({} has the wrong type)", .0.name())]
    WrongField(Field),
    /// Objects are nested past [`MAX_MARSHAL_DEPTH`].
    #[error("objects are nested more than {MAX_MARSHAL_DEPTH} deep")]
    TooDeep,
    /// Back-references expand the data past [`max_expansion`].
    #[error("back-references expand the data past {0} bytes")]
    TooLarge(usize),
}

/// What a run of bytes in the stream means.
#[derive(Debug, Clone, Copy)]
pub enum Part<'a> {
    /// The type code and length that open a container.
    Open(TypeCode, Option<usize>),
    /// The end of the container last opened, and the whole of it.
    Close(&'a Object),
    /// A whole object that holds no others, or a reference to any object.
    Leaf(TypeCode, &'a Object),
    /// The name of the field that comes next. It has no bytes.
    Field(Field),
    /// A number field of a code object.
    Number(i32),
}

/// Is told the meaning of each byte as it is read.
pub trait Observer {
    /// Whether it looks at what it is told. If not, less has to be built.
    const IS_WATCHING: bool = true;

    /// The bytes from the end of the last part up to `end` are this part.
    fn see(&mut self, end: usize, part: Part<'_>);

    /// Asked before each object. Saying no ends the reading, as if the data ended there.
    #[inline]
    fn wants_more(&mut self) -> bool {
        true
    }
}

impl Observer for () {
    const IS_WATCHING: bool = false;

    #[inline]
    fn see(&mut self, _: usize, _: Part<'_>) {}
}

/// Reads one object from the start of `bytes`, and gives it with the number of bytes that it took.
pub fn read(bytes: &[u8], version: Version) -> Result<(Object, usize), ReadError> {
    read_observed(bytes, 0, version, &mut ())
}

/// Reads the object at offset `start`, explaining its bytes to an observer, and gives it with the offset of its end.
pub fn read_observed(
    bytes: &[u8],
    start: usize,
    version: Version,
    observer: &mut impl Observer,
) -> Result<(Object, usize), ReadError> {
    let referable = Vec::new();
    let mut reader = Reader { bytes, position: start, version, referable, depth: 0, deepest: 0, copied: 0, observer };
    match reader.object() {
        Ok(object) => Ok((object, reader.position)),
        Err(error) => Err(*error),
    }
}

/// Every level of a nest may claim the whole file, so only this much of a length is taken on trust.
const TRUSTED_LENGTH: usize = 64;

type Outcome<T> = Result<T, Box<ReadError>>;

fn fail<T>(offset: usize, kind: ReadErrorKind) -> Outcome<T> {
    Err(Box::new(ReadError { offset, kind }))
}

/// An object that later ones may refer to, with what a reference to it adds to the whole.
struct Referable {
    object: Object,
    /// Its bytes, with its own references written out.
    size: usize,
    /// How many levels of containers it has.
    height: usize,
}

struct Reader<'a, Watcher> {
    bytes: &'a [u8],
    position: usize,
    version: Version,
    /// By number. An entry is empty while its object is being read.
    referable: Vec<Option<Referable>>,
    depth: usize,
    /// The greatest depth reached inside the current object, references followed.
    deepest: usize,
    /// The bytes that the references so far stand for.
    copied: usize,
    observer: &'a mut Watcher,
}

impl<'a, Watcher: Observer> Reader<'a, Watcher> {
    fn take(&mut self, count: usize) -> Outcome<&'a [u8]> {
        let Some(bytes) = self.bytes.get(self.position..).and_then(|rest| rest.get(..count)) else {
            return fail(self.position, ReadErrorKind::CutShort);
        };
        self.position += count;
        Ok(bytes)
    }

    fn int(&mut self) -> Outcome<i32> {
        self.take(4).map(LittleEndian::read_i32)
    }

    fn length(&mut self, type_code: TypeCode) -> Outcome<usize> {
        if type_code.is_short() {
            return Ok(self.take(1)?[0].into());
        }
        let start = self.position;
        usize::try_from(self.int()?).or_else(|_| fail(start, ReadErrorKind::Malformed("size out of range")))
    }

    fn object(&mut self) -> Outcome<Object> {
        let (start, copied) = (self.position, self.copied);
        let byte = self.take(1)?[0];
        let Some((type_code, flagged)) = TypeCode::split(byte, self.version) else {
            return fail(start, ReadErrorKind::UnknownType(byte));
        };
        if self.depth >= MAX_MARSHAL_DEPTH {
            return fail(start, ReadErrorKind::TooDeep);
        } else if !self.observer.wants_more() {
            return fail(start, ReadErrorKind::CutShort);
        }
        let number = type_code.takes_number(flagged).then(|| {
            self.referable.push(None);
            self.referable.len() - 1
        });
        let outer_deepest = std::mem::replace(&mut self.deepest, self.depth);
        let object = self.content(type_code, start)?;
        if let Some(number) = number {
            let size = self.position - start + self.copied - copied;
            self.referable[number] =
                Some(Referable { object: object.clone(), size, height: self.deepest - self.depth });
        }
        self.deepest = self.deepest.max(outer_deepest);
        Ok(object)
    }

    fn content(&mut self, type_code: TypeCode, start: usize) -> Outcome<Object> {
        let object = match type_code {
            TypeCode::End => return fail(start, ReadErrorKind::Malformed("NULL object")),
            TypeCode::None => Object::None,
            TypeCode::False => Object::Bool(false),
            TypeCode::True => Object::Bool(true),
            TypeCode::StopIteration => Object::StopIteration,
            TypeCode::Ellipsis => Object::Ellipsis,
            TypeCode::Int => Object::Int(self.int()?.into()),
            TypeCode::Int64 => Object::Int(LittleEndian::read_i64(self.take(8)?)),
            TypeCode::Long => self.long(start)?,
            TypeCode::Float | TypeCode::TextFloat => Object::Float(self.float(type_code)?),
            TypeCode::Complex | TypeCode::TextComplex => {
                Object::Complex(self.float(type_code)?, self.float(type_code)?)
            }
            TypeCode::String | TypeCode::Interned => Object::Bytes(self.string(type_code)?.into()),
            TypeCode::Unicode | TypeCode::InternedUnicode => match Unicode::from_utf8(self.string(type_code)?) {
                Some(text) => Object::Unicode(text),
                None => return fail(start, ReadErrorKind::Malformed("text that is not UTF-8")),
            },
            TypeCode::Ascii | TypeCode::InternedAscii | TypeCode::ShortAscii | TypeCode::InternedShortAscii => {
                Object::Unicode(match self.string(type_code)? {
                    ascii if ascii.is_ascii() => Unicode(ascii.into()),
                    latin1 => latin1.iter().map(|&byte| u32::from(byte)).collect(),
                })
            }
            TypeCode::Reference | TypeCode::StringReference => self.reference(start)?,
            TypeCode::Tuple | TypeCode::ShortTuple => return self.sequence(type_code, Object::Tuple),
            TypeCode::List => return self.sequence(type_code, Object::List),
            TypeCode::Set => return self.sequence(type_code, Object::Set),
            TypeCode::FrozenSet => return self.sequence(type_code, Object::FrozenSet),
            TypeCode::Slice => return self.container(type_code, None, Self::slice),
            TypeCode::Dict => return self.container(type_code, None, Self::dict),
            TypeCode::Code | TypeCode::OldCode => return self.container(type_code, None, Self::code),
        };
        self.observer.see(self.position, Part::Leaf(type_code, &object));
        Ok(object)
    }

    fn string(&mut self, type_code: TypeCode) -> Outcome<&'a [u8]> {
        let length = self.length(type_code)?;
        self.take(length)
    }

    fn float(&mut self, type_code: TypeCode) -> Outcome<f64> {
        if matches!(type_code, TypeCode::Float | TypeCode::Complex) {
            return self.take(8).map(LittleEndian::read_f64);
        }
        let start = self.position;
        let length = self.take(1)?[0];
        let value = parse_float(self.take(length.into())?);
        value.map_or_else(|| fail(start, ReadErrorKind::Malformed("text that is no float")), Ok)
    }

    fn long(&mut self, start: usize) -> Outcome<Object> {
        let signed_count = self.int()?;
        let digits = self.take((signed_count.unsigned_abs() as usize).saturating_mul(2))?;
        if digits.ends_with(&[0, 0]) {
            return fail(start, ReadErrorKind::Malformed("unnormalized long data"));
        }
        let mut packed = Vec::with_capacity(digits.len() + 4);
        let (mut pending, mut pending_bits) = (0u32, 0);
        for digit in digits.chunks_exact(2).map(LittleEndian::read_u16) {
            if digit >> LONG_DIGIT_BITS != 0 {
                return fail(start, ReadErrorKind::Malformed("digit out of range in long"));
            }
            pending |= u32::from(digit) << pending_bits;
            pending_bits += LONG_DIGIT_BITS;
            while pending_bits >= 8 {
                packed.push(pending as u8);
                (pending, pending_bits) = (pending >> 8, pending_bits - 8);
            }
        }
        packed.push(pending as u8);
        let value = IBig::from(UBig::from_le_bytes(&packed)) * signed_count.signum();
        Ok(match i64::try_from(&value) {
            Ok(small) if self.version.is_python3() => Object::Int(small),
            _ => Object::Long(value.into()),
        })
    }

    fn reference(&mut self, start: usize) -> Outcome<Object> {
        let number = self.int()? as usize;
        let target = match self.referable.get(number) {
            Some(Some(target)) => target,
            Some(None) => return fail(start, ReadErrorKind::Malformed("an object that contains itself")),
            None => return fail(start, ReadErrorKind::Malformed("reference out of range")),
        };
        self.copied += target.size;
        self.deepest = self.depth + target.height;
        if self.copied > max_expansion(self.bytes.len()) {
            return fail(start, ReadErrorKind::TooLarge(max_expansion(self.bytes.len())));
        } else if self.deepest >= MAX_MARSHAL_DEPTH {
            return fail(start, ReadErrorKind::TooDeep);
        }
        Ok(target.object.clone())
    }

    fn container(
        &mut self,
        type_code: TypeCode,
        length: Option<usize>,
        content: impl FnOnce(&mut Self) -> Outcome<Object>,
    ) -> Outcome<Object> {
        self.observer.see(self.position, Part::Open(type_code, length));
        self.depth += 1;
        let object = descend(self.depth, || content(self))?;
        self.depth -= 1;
        self.observer.see(self.position, Part::Close(&object));
        Ok(object)
    }

    fn sequence(&mut self, type_code: TypeCode, wrap: fn(Arc<[Object]>) -> Object) -> Outcome<Object> {
        let length = self.length(type_code)?;
        self.container(type_code, Some(length), |reader| {
            let mut items = Vec::with_capacity(length.min(TRUSTED_LENGTH));
            for _ in 0..length {
                items.push(reader.object()?);
            }
            // An empty table, as most are, needs no memory of its own.
            Ok(wrap(if items.is_empty() { Arc::default() } else { items.into() }))
        })
    }

    fn slice(&mut self) -> Outcome<Object> {
        Ok(Object::Slice([self.object()?, self.object()?, self.object()?].into()))
    }

    fn dict(&mut self) -> Outcome<Object> {
        let mut pairs = Vec::new();
        while self.bytes.get(self.position) != Some(&TypeCode::End.byte()) {
            pairs.push((self.object()?, self.object()?));
        }
        self.position += 1;
        Ok(Object::Dict(pairs.into()))
    }

    fn code(&mut self) -> Outcome<Object> {
        let mut code = Code::default();
        for field in Field::all_in(self.version) {
            self.observer.see(self.position, Part::Field(field));
            match field {
                Field::ArgCount => code.arg_count = self.number()?,
                Field::PositionalOnlyCount => code.positional_only_count = self.number()?,
                Field::KeywordOnlyCount => code.keyword_only_count = self.number()?,
                Field::LocalCount => code.local_count = self.number()?,
                Field::StackSize => code.stack_size = self.number()?,
                Field::Flags => code.flags = self.number()?.cast_unsigned(),
                Field::Bytecode => code.bytecode = self.field(field, as_bytes)?,
                Field::Consts => code.consts = self.field(field, as_table)?,
                Field::Names => code.names = self.names(field)?,
                Field::Locals => code.locals = self.names(field)?,
                Field::LocalKinds => code.local_kinds = self.field(field, as_bytes)?,
                Field::FreeVars => code.free_vars = self.names(field)?,
                Field::CellVars => code.cell_vars = self.names(field)?,
                Field::Filename => code.filename = self.field(field, as_name)?,
                Field::Name => code.name = self.field(field, as_code_name)?,
                Field::QualifiedName => code.qualified_name = self.field(field, as_name)?,
                Field::FirstLine => code.first_line = self.number()?,
                Field::LineTable => code.line_table = self.field(field, as_bytes)?,
                Field::ExceptionTable => code.exception_table = self.field(field, as_bytes)?,
            }
        }
        if self.version.has_merged_variables() {
            code.local_count = code.locals.len() as i32;
        }
        Ok(Object::Code(code.into()))
    }

    fn number(&mut self) -> Outcome<i32> {
        let is_short = Field::numbers_are_short(self.version);
        let number = if is_short { LittleEndian::read_u16(self.take(2)?).into() } else { self.int()? };
        self.observer.see(self.position, Part::Number(number));
        Ok(number)
    }

    /// A table of names. Unless its tuple may be referred to or is watched, it is never built.
    fn names(&mut self, field: Field) -> Outcome<Vec<Name>> {
        let start = self.position;
        let opening = self.bytes.get(start).and_then(|&byte| TypeCode::split(byte, self.version));
        let can_skip_tuple = !Watcher::IS_WATCHING && self.depth < MAX_MARSHAL_DEPTH;
        let type_code = match opening {
            Some((type_code @ (TypeCode::Tuple | TypeCode::ShortTuple), false)) if can_skip_tuple => type_code,
            _ => return self.field(field, as_names),
        };
        self.position += 1;
        let length = self.length(type_code)?;
        let mut names = Vec::with_capacity(length.min(TRUSTED_LENGTH));
        self.deepest = self.deepest.max(self.depth);
        self.depth += 1;
        for _ in 0..length {
            let Some(name) = as_name(self.object()?, self.version) else {
                return fail(start, ReadErrorKind::WrongField(field));
            };
            names.push(name);
        }
        self.depth -= 1;
        Ok(names)
    }

    fn field<T>(&mut self, field: Field, convert: fn(Object, Version) -> Option<T>) -> Outcome<T> {
        let start = self.position;
        convert(self.object()?, self.version).map_or_else(|| fail(start, ReadErrorKind::WrongField(field)), Ok)
    }
}

fn as_bytes(object: Object, _: Version) -> Option<Arc<[u8]>> {
    if let Object::Bytes(bytes) = object { Some(bytes) } else { None }
}

#[inline]
fn as_name(object: Object, version: Version) -> Option<Name> {
    match (object, version.is_python3()) {
        (Object::Bytes(name), false) | (Object::Unicode(Unicode(name)), true) => Some(name),
        _ => None,
    }
}

fn as_code_name(object: Object, version: Version) -> Option<Name> {
    match (&object, version) {
        (Object::None, Version::V1_0) => Some(LAMBDA_NAME.into()),
        _ => as_name(object, version),
    }
}

fn as_table(object: Object, version: Version) -> Option<Arc<[Object]>> {
    match object {
        Object::Tuple(items) => Some(items),
        Object::List(items) if version < Version::V1_3 => Some(items),
        _ => None,
    }
}

fn as_names(object: Object, version: Version) -> Option<Vec<Name>> {
    as_table(object, version)?.iter().map(|name| as_name(name.clone(), version)).collect()
}
