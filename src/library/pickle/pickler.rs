//! The `Pickler` object: its settings, and where its bytes go.

use std::cell::{Cell, RefCell};

use super::writer::Writer;
use super::{HIGHEST_PROTOCOL, PICKLING_ERROR, define_hook, define_memo};
use vm::prelude::*;

static PICKLER: TypeDef = TypeDef::new("cPickle.Pickler", define);

/// CPython's two modules write different bytes for one object.
#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// `cPickle` numbers from 1, and only the objects that can turn up again.
    C,
    /// `pickle` numbers every object, from 0.
    Python,
}

pub struct Pickler {
    pub protocol: u8,
    pub manner: Manner,
    /// The file's `write`. Without one the bytes gather in `pending`.
    write: Option<Value>,
    pub pending: RefCell<Vec<u8>>,
    /// From an object's `id` to its number and the object.
    pub memo: Field<Ref<Dict>>,
    /// Whether to do without the memo.
    pub is_fast: Cell<bool>,
    pub persistent_id: Field<Option<Value>>,
    /// Asked only about objects that have no instruction of their own.
    pub instance_persistent_id: Field<Option<Value>>,
}

payload!(Pickler: PICKLER, traces(write, memo, persistent_id, instance_persistent_id));

impl Pickler {
    pub fn new(file: Option<&Value>, protocol: Option<i32>) -> Result<Self> {
        let protocol = protocol.unwrap_or(0);
        if protocol > HIGHEST_PROTOCOL.into() {
            return Err(value_error!(
                "pickle protocol {protocol} asked for; the highest available protocol is {HIGHEST_PROTOCOL}"
            ));
        }
        let write = file.map(|file| {
            file.optional_attribute(name!("write"))?.ok_or_else(|| type_error!("argument must have 'write' attribute"))
        });
        Ok(Self {
            protocol: protocol.try_into().unwrap_or(HIGHEST_PROTOCOL),
            manner: Manner::C,
            write: write.transpose()?,
            pending: RefCell::default(),
            memo: Dict::new().into(),
            is_fast: Cell::new(false),
            persistent_id: Field::default(),
            instance_persistent_id: Field::default(),
        })
    }

    pub fn in_python_manner(file: &Value, protocol: i32) -> Result<Self> {
        Ok(Self { manner: Manner::Python, ..Self::new(Some(file), Some(protocol))? })
    }

    pub fn dump(&self, object: &Value) -> Result<()> {
        let bytes = Writer::write(self, object)?;
        match &self.write {
            Some(write) => drop(write.call(&[bytes.into()])?),
            None => self.pending.borrow_mut().extend(bytes),
        }
        Ok(())
    }

    fn take_value(&self, clears: Option<bool>) -> Result<Vec<u8>> {
        match (&self.write, clears) {
            (Some(_), _) => Err(PICKLING_ERROR.error("Attempt to getvalue() a non-list-based pickler")),
            (None, Some(false)) => Ok(self.pending.borrow().clone()),
            (None, _) => Ok(self.pending.take()),
        }
    }
}

fn define(members: &mut Members) {
    members.method("dump", |pickler: This<Pickler>, object: &Value, gives_value: Option<bool>| {
        pickler.dump(object)?;
        if gives_value == Some(true) { pickler.take_value(None).map(Value::from) } else { Ok(pickler.value.clone()) }
    });
    members.method("getvalue", Pickler::take_value);
    members.method("clear_memo", |pickler: &Pickler| pickler.memo.get().table.clear());
    members.getter("binary", |pickler: &Pickler| i64::from(pickler.protocol > 0));
    members.getter("PicklingError", |_: &Value| PICKLING_ERROR.value());
    members.property(
        "fast",
        |pickler: &Pickler| i64::from(pickler.is_fast.get()),
        |pickler: &Pickler, is_fast: bool| pickler.is_fast.set(is_fast),
    );
    define_memo(members, |pickler: &Pickler| &pickler.memo);
    define_hook(members, "persistent_id", |pickler: &Pickler| &pickler.persistent_id);
    define_hook(members, "inst_persistent_id", |pickler: &Pickler| &pickler.instance_persistent_id);
}
