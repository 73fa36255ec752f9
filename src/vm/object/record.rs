//! Read-only sequences whose items also have names, such as `time.struct_time` and `sys.version_info`.

use crate::prelude::*;

static RECORD: TypeDef = TypeDef::new("structseq", |_| {});

/// A type of record. Its definition calls [`Schema::define`].
pub struct Schema {
    pub class: TypeDef,
    /// An empty name stands for an item that has only a position.
    pub fields: &'static [&'static str],
    /// How many of the fields belong to the sequence. The others are only attributes.
    pub len: usize,
}

pub struct Record {
    schema: &'static Schema,
    items: Ref<Tuple>,
    further: Ref<Tuple>,
}

payload!(Record: RECORD, traces(items, further), {
    fn class(&self) -> &Type {
        self.schema.class.get()
    }
});

/// Declares a [`Schema`]: `record!(POINT "geometry.point", 2, ["x", "y", "colour"])`.
#[macro_export]
macro_rules! record {
    ($schema:ident $name:literal, $len:literal, $fields:expr) => {
        static $schema: $crate::object::record::Schema = $crate::object::record::Schema {
            class: TypeDef::new($name, |members| $schema.define(members)).sequence(),
            fields: &$fields,
            len: $len,
        };
    };
}
pub use record;

impl Schema {
    /// Fields that are left out are `None`.
    pub fn make(&'static self, values: impl IntoIterator<Item = Value>) -> Value {
        let mut values: Vec<_> = values.into_iter().collect();
        values.resize(self.fields.len(), Value::NONE);
        let further = Tuple::new(values.split_off(self.len));
        Value::new(Record { schema: self, items: Tuple::new(values), further })
    }

    pub fn define(&'static self, members: &mut Members) {
        members
            .constructor(move |items: &Value, named: Option<&Value>| self.construct(items, named))
            .keywords(&["sequence", "dict"]);
        for (index, name) in self.fields.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            members.getter(name, move |record: &Record| {
                record.items.iter().chain(record.further.iter()).nth(index).cloned()
            });
        }
        for name in
            ["__len__", "__getitem__", "__getslice__", "__contains__", "__hash__", "__add__", "__mul__", "__rmul__"]
        {
            members.method(name, move |record: &Record, arguments: &[Value]| {
                record.items.to_value().call_method(&Str::intern(name.as_bytes()), arguments)
            });
        }
        members.comparisons(|left, comparison, right| as_tuple(left).compare(comparison, &as_tuple(right)));
        members.method("__repr__", Record::repr);
        members.method("__reduce__", Record::reduce);
        members.constant("n_sequence_fields", self.len);
        members.constant("n_fields", self.fields.len());
        members.constant("n_unnamed_fields", self.fields.iter().filter(|name| name.is_empty()).count());
    }

    fn construct(&'static self, items: &Value, named: Option<&Value>) -> Result<Value> {
        let name = self.class.name;
        let least = self.len;
        let most = self.fields.len();
        let mut values =
            items.to_vec().catch(&TYPE_ERROR)?.ok_or_else(|| type_error!("constructor requires a sequence"))?;
        let named = named
            .map(|named| named.get::<Dict>().ok_or_else(|| type_error!("{name}() takes a dict as second arg, if any")));
        let (named, given) = (named.transpose()?, values.len());
        if !(least..=most).contains(&given) {
            let wanted = if least == most {
                format!("a {least}")
            } else if given < least {
                format!("an at least {least}")
            } else {
                format!("an at most {most}")
            };
            return Err(type_error!("{name}() takes {wanted}-sequence ({given}-sequence given)"));
        }
        for (index, field) in self.fields.iter().enumerate().skip(given) {
            // A field that repeats an unnamed item, as `st_mtime` does, falls back on that item.
            let unnamed = (0..least).filter(|&place| self.fields[place].is_empty()).nth(index - least);
            let by_name = named.and_then(|named| named.get_name(&Str::intern(field.as_bytes())));
            values.push(by_name.or_else(|| unnamed.map(|place| values[place].clone())).unwrap_or_default());
        }
        Ok(self.make(values))
    }
}

/// The items of a record, or any other value itself.
pub fn as_tuple(value: &Value) -> Value {
    value.exact::<Record>().map_or_else(|| value.clone(), |record| record.items.to_value())
}

impl Record {
    fn repr(&self) -> Result<String> {
        let names = self.schema.fields.iter().filter(|name| !name.is_empty());
        let fields = names.zip(self.items.iter()).map(|(name, item)| Ok(format!("{name}={}", item.repr()?)));
        Ok(format!("{}({})", self.schema.class.name, fields.collect::<Result<Vec<_>>>()?.join(", ")))
    }

    fn reduce(&self) -> Value {
        let named = Dict::new();
        for (name, value) in self.schema.fields[self.schema.len..].iter().zip(self.further.iter()) {
            named.set_name(&Str::intern(name.as_bytes()), value.clone());
        }
        // A tuple that is shared would get a place in a pickle's memo.
        (self.schema.class.value(), (Tuple::from_slice(&self.items), named)).into()
    }
}
