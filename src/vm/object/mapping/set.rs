//! `set` and `frozenset`.

use super::Table;
use crate::vm::prelude::*;

pub static SET: TypeDef = TypeDef::new("set", |_| {}).subclassable().weak();

pub struct Set {
    table: Table<()>,
}

payload!(Set: SET, traces(table));

impl Set {
    pub fn new() -> Ref<Self> {
        Ref::new(Self { table: Table::default() })
    }

    pub fn add(&self, key: Value) -> Result<()> {
        self.table.insert(key.hash()?, key, ()).map(drop)
    }
}
