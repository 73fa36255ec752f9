//! The module `marshal`, over the reader and writer of the `.pyc` format.

mod data;
mod plain;

use bytecode::Version;
use bytecode::marshal::{Format, ReadError, ReadErrorKind};
use vm::loading::{constants, dump};
use vm::object::file::File;
use vm::prelude::*;

const LATEST_LEVEL: i32 = 2;

pub fn define(members: &mut Members) {
    members.constant("version", default_level());
    members.function("dumps", to_bytes);
    members.function("dump", |value: &Value, file: &Value, level: Option<i32>| {
        let file = file.get::<File>().ok_or_else(|| type_error!("marshal.dump() 2nd arg must be file"))?;
        file.write(&to_bytes(value, level)?)
    });
    members.function("loads", load_from_bytes);
    members.function("load", load_from_file);
}

fn default_level() -> i32 {
    match vm::cpu::version::of_program() {
        Version::V2_3 => 0,
        Version::V2_4 => 1,
        _ => LATEST_LEVEL,
    }
}

fn to_bytes(value: &Value, level: Option<i32>) -> Result<Vec<u8>> {
    let format =
        Format { version: Version::V2_7, level: level.unwrap_or_else(default_level).clamp(0, LATEST_LEVEL) as u8 };
    data::write(value, format)
}

fn load_from_bytes(data: ReadOnlyBytes) -> Result<Value> {
    match plain::read(&data)? {
        Some(value) => Ok(value),
        None => load(&constants::read(&data, 0)?.map_err(|error| failure(error, &data))?),
    }
}

fn load_from_file(file: &Value) -> Result<Value> {
    let file = file.get::<File>().ok_or_else(|| type_error!("marshal.load() arg must be file"))?;
    let mut stream = file.reader()?;
    let data = loop {
        match constants::read(stream.unread(), 0)? {
            Ok(data) => {
                stream.skip(data.end);
                break data;
            }
            Err(error) if error.kind == ReadErrorKind::CutShort && stream.read_more()? => {}
            Err(error) => {
                let data = stream.unread().to_vec();
                drop(stream);
                return Err(failure(error, &data));
            }
        }
    };
    drop(stream);
    load(&data)
}

fn load(data: &constants::Unmarshalled) -> Result<Value> {
    let value = data.value()?;
    dump::save_all_in(&data.object, "unmarshalled")?;
    if let Some(code) = value.exact_ref() {
        vm::report::note_code(&code);
    }
    Ok(value)
}

fn failure(error: ReadError, data: &[u8]) -> Error {
    dump::save_other_version(data);
    match error.kind {
        ReadErrorKind::CutShort => EOF_ERROR.error("EOF read where object expected"),
        ReadErrorKind::UnknownType(_) => value_error!("bad marshal data (unknown type code)"),
        ReadErrorKind::TooDeep => value_error!("recursion limit exceeded"),
        other => value_error!("{other}"),
    }
}
