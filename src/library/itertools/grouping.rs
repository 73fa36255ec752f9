//! `groupby`.

use super::iterator_type;
use vm::prelude::*;

iterator_type!(GROUP_BY "groupby", |members| {
    let new = |items: &Value, key_function: Option<Value>| {
        let source = items.iterator()?;
        let key_function = key_function.unwrap_or_default();
        let reader = Ref::new(Reader { source, key_function, item: Field::default(), key: Field::default() });
        Ok::<_, Error>(Value::new(GroupBy { reader, last_key: Field::default() }))
    };
    members.constructor(new).keywords(&["iterable", "key"]);
});

static READER: TypeDef = TypeDef::new("itertools._reader", |_| {});

/// What a `groupby` shares with its groups.
struct Reader {
    source: Value,
    key_function: Value,
    /// The item that has been read ahead, and its key.
    item: Field<Option<Value>>,
    key: Field<Option<Value>>,
}

payload!(Reader: READER, traces(source, key_function, item, key));

impl Reader {
    /// Reads the next item, and gives its key.
    fn read(&self) -> Result<Option<Value>> {
        budget::charge(1)?;
        let Some(item) = self.source.next()? else { return Ok(None) };
        let function = self.key_function.unless_none();
        let key = function.map_or_else(|| Ok(item.clone()), |function| function.call(std::slice::from_ref(&item)))?;
        self.item.set(Some(item));
        self.key.set(Some(key.clone()));
        Ok(Some(key))
    }

    fn peek_key(&self) -> Result<Option<Value>> {
        self.key.get().map_or_else(|| self.read(), |key| Ok(Some(key)))
    }
}

struct GroupBy {
    reader: Ref<Reader>,
    /// The key of the group that was given last.
    last_key: Field<Option<Value>>,
}

payload!(GroupBy: GROUP_BY, traces(reader, last_key), iterator);

impl GroupBy {
    fn advance(&self) -> Result<Option<Value>> {
        let mut next = self.reader.peek_key()?;
        while let Some(key) = next {
            if !self.last_key.get().map_or(Ok(false), |last| last.equals(&key))? {
                self.last_key.set(Some(key.clone()));
                return Ok(Some((key.clone(), Value::new(Group { reader: self.reader.clone(), key })).into()));
            }
            next = self.reader.read()?;
        }
        Ok(None)
    }
}

static GROUP: TypeDef = TypeDef::new("itertools._grouper", Members::iterator);

struct Group {
    reader: Ref<Reader>,
    key: Value,
}

payload!(Group: GROUP, traces(reader, key), iterator);

impl Group {
    fn advance(&self) -> Result<Option<Value>> {
        if !self.reader.peek_key()?.map_or(Ok(false), |key| self.key.equals(&key))? {
            return Ok(None);
        }
        self.reader.key.set(None);
        Ok(self.reader.item.take())
    }
}
