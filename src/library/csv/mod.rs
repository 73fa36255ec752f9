//! The module `_csv`.

mod dialect;
mod reader;
mod writer;

use std::cell::Cell;

use self::dialect::{DIALECT, Dialect, Quoting};
use vm::prelude::*;

static ERROR: TypeDef = exception_class("_csv.Error", &EXCEPTION);

struct Settings {
    dialects: Ref<Dict>,
    field_limit: Cell<i64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { dialects: Dict::new(), field_limit: Cell::new(128 << 10) }
    }
}

pub fn define(members: &mut Members) {
    members.constant("__version__", "1.0");
    members.class(&ERROR);
    members.class(&DIALECT);
    for (name, quoting) in Quoting::ALL {
        members.constant(name, quoting as i64);
    }
    members.function("reader", reader::open);
    members.function("writer", writer::open);
    members.function("register_dialect", |name: Value, options: Args| {
        if !name.is_string() {
            return Err(type_error!("dialect name must be a string or unicode"));
        }
        state::<Settings>().dialects.set(name, Dialect::of(options)?.into())
    });
    members.function("get_dialect", registered);
    members.function("unregister_dialect", |name: &Value| {
        state::<Settings>().dialects.remove(name)?.map(drop).ok_or_else(unknown_dialect)
    });
    members.function("list_dialects", || state::<Settings>().dialects.to_value().to_vec());
    members.function("field_size_limit", |new: Option<&Value>| {
        let limit = &state::<Settings>().field_limit;
        match new {
            Some(new) if new.is_integer() => Ok(limit.replace(new.to_i64()?)),
            Some(_) => Err(type_error!("limit must be an integer")),
            None => Ok(limit.get()),
        }
    });
}

fn registered(name: &Value) -> Result<Value> {
    state::<Settings>().dialects.get(name)?.ok_or_else(unknown_dialect)
}

fn unknown_dialect() -> Error {
    ERROR.error("unknown dialect")
}
