//! The module `array`.

mod convert;
mod item;
pub mod scalar;
mod sequence;

use std::cell::{Cell, RefCell};
use std::ops::Range;

use self::item::ItemType;
use self::scalar::IS_BIG_ENDIAN;
use crate::object::class::footprint;
use crate::prelude::*;
use crate::protocol::Buffer;

static ARRAY: TypeDef = TypeDef::new("array.array", define_array).subclassable().weak().sequence();
static ARRAY_ITERATOR: TypeDef = TypeDef::new("arrayiterator", Members::iterator);

pub struct Array {
    item: ItemType,
    bytes: RefCell<Vec<u8>>,
}

payload!(Array: ARRAY, {
    fn buffer(&self) -> Option<&dyn Buffer> {
        Some(self)
    }
});

impl Buffer for Array {
    fn read(&self, visit: &mut dyn FnMut(&[u8])) {
        visit(&self.bytes.borrow());
    }

    fn write(&self, visit: &mut dyn FnMut(&mut [u8])) -> bool {
        visit(&mut self.bytes.borrow_mut());
        true
    }
}

impl Array {
    /// Another array with items of the same type.
    fn sibling(&self, bytes: Vec<u8>) -> Value {
        Value::new(Self { item: self.item, bytes: bytes.into() })
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.bytes.borrow().len() >> self.item.size.trailing_zeros()
    }

    pub fn typecode(&self) -> u8 {
        self.item.code
    }

    /// Where those items lie among the bytes.
    #[inline]
    fn extent(&self, items: Range<usize>) -> Range<usize> {
        items.start * self.item.size..items.end * self.item.size
    }

    #[inline(always)]
    fn get(&self, position: usize) -> Option<Value> {
        self.item.read(&self.bytes.borrow(), position)
    }

    /// Follows changes to the array.
    fn values(&self) -> impl Iterator<Item = Value> {
        (0..).map_while(|position| self.get(position))
    }

    fn contents(&self) -> Result<Vec<u8>> {
        let bytes = self.bytes.borrow();
        budget::reserve::<u8>(bytes.len())?;
        Ok(bytes.clone())
    }

    /// Puts whole items in the place of others.
    fn replace(&self, items: Range<usize>, replacement: &[u8]) -> Result<()> {
        let extent = self.extent(items);
        let mut bytes = self.bytes.borrow_mut();
        budget::reserve::<u8>(replacement.len())?;
        if extent.end == bytes.len() {
            bytes.truncate(extent.start);
            bytes.extend_from_slice(replacement);
        } else if extent.len() == replacement.len() {
            bytes[extent].copy_from_slice(replacement);
        } else {
            budget::charge_bytes(bytes.len() - extent.end)?;
            bytes.splice(extent, replacement.iter().copied());
        }
        Ok(())
    }

    fn push_bytes(&self, items: &[u8]) -> Result<()> {
        self.replace(self.len()..self.len(), items)
    }

    #[inline]
    fn push_bits(&self, bits: u64) {
        let mut bytes = self.bytes.borrow_mut();
        let end = bytes.len();
        bytes.extend_from_slice(&[0; 8]);
        bytes.truncate(end + self.item.size);
        scalar::store(&mut bytes[end..], bits, IS_BIG_ENDIAN);
    }

    fn append(&self, value: &Value) -> Result<()> {
        self.item.encode(value).map(|bits| self.push_bits(bits))
    }

    fn append_each(&self, values: &Value) -> Result<()> {
        values.walk()?.try_for_each(|value| self.append(&value?))
    }
}

/// Where machine code finds the fields of an array, from the start of its payload.
pub struct ArrayLayout;

impl ArrayLayout {
    pub const TYPECODE: usize = std::mem::offset_of!(Array, item.code);
    pub const BYTES: usize = std::mem::offset_of!(Array, bytes);
}

/// Unlike a list's, it goes on after its end if the array grows.
struct ArrayIterator {
    array: Ref<Array>,
    /// The array again, or else the instance of a subclass that holds it, which must live as long.
    owner: Value,
    next: Cell<usize>,
}

payload!(ArrayIterator: ARRAY_ITERATOR, traces(array, owner), iterator);

impl ArrayIterator {
    fn over(owner: This<Array>) -> Option<Value> {
        Some(Value::new(Self { array: owner.value.get_ref()?, owner: owner.value.clone(), next: Cell::new(0) }))
    }

    #[inline(always)]
    fn advance(&self) -> Result<Option<Value>> {
        let Some(item) = self.array.get(self.next.get()) else { return Ok(None) };
        self.next.update(|next| next + 1);
        Ok(Some(item))
    }
}

fn create(args: Args) -> Result<Value> {
    let (code, source) = match args.positional {
        [code] => (code, None),
        [code, source] => (code, Some(source)),
        [] => return Err(type_error!("array() takes at least 1 argument (0 given)")),
        many => return Err(type_error!("array() takes at most 2 arguments ({} given)", many.len())),
    };
    let array = Array { item: ItemType::from_code(code)?, bytes: RefCell::default() };
    if let Some(source) = source {
        match (source.get_ref::<Str>(), source.get::<Unicode>()) {
            (Some(bytes), _) => array.append_string(Bytes(bytes))?,
            (_, Some(text)) if array.item.code == b'u' => array.append_unicode(text)?,
            _ => array.append_each(source)?,
        }
    }
    Ok(Value::new(array))
}

/// A subclass may take keywords of its own, so they are refused only here.
fn initialize(array: &Value, args: Args) -> Result<()> {
    if array.exact::<Array>().is_some() { args.without_keywords("array.array()").map(drop) } else { Ok(()) }
}

fn define_array(members: &mut Members) {
    members.constructor(create);
    members.method("__init__", initialize);
    members.unhashable();
    members.getter("typecode", |array: &Array| Str::single(array.item.code));
    members.getter("itemsize", |array: &Array| array.item.size);
    members.method("__iter__", ArrayIterator::over);
    members.method("__sizeof__", |array: This<Array>| footprint::size_with(array.value, array.bytes.borrow().len()));
    sequence::define(members);
    convert::define(members);
}

pub fn define(members: &mut Members) {
    members.class(&ARRAY);
    members.constant("ArrayType", ARRAY.value());
}
