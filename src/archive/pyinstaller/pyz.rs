//! The PYZ archive: a header, each module's marshal data compressed, and a marshalled table of contents.

use std::collections::HashMap;
use std::ops::Range;

use bytecode::{Object, Version, marshal};

use crate::edit::{Edit, Splice};
use crate::field::{Field, slice, span};
use crate::member::{Change, Content, Interpreter, Slot};
use crate::packing::{Method, Packed};
use crate::{Damage, Error, Member, name};

pub const PYZ_SIGNATURE: &[u8] = b"PYZ\0";
const MAGIC: Field = Field::big(4, 4);
const TABLE_OFFSET: Field = Field::big(8, 4);
/// 1 if the modules are encrypted. The oldest archives have their first module here, which never starts so.
const CIPHER: Field = Field::big(12, 1);

const MODULE: i64 = 0;
const PACKAGE: i64 = 1;
const NAMESPACE_PACKAGE: i64 = 3;

/// The tables of a PYZ archive. Its offsets count from its own start.
pub struct Pyz {
    pub interpreter: Interpreter,
    range: Range<u64>,
    table: Range<u64>,
    /// Early archives have a dict for a table, and later ones a list of pairs.
    is_dict: bool,
    entries: Vec<Entry>,
}

/// A pair of a name and `(type, offset, size)`.
struct Entry {
    name: Object,
    type_code: Object,
    data: Range<u64>,
}

impl Pyz {
    /// Reads the archive in a range of a file. `table` numbers it among the file's tables.
    pub fn read(
        file: &[u8],
        range: Range<u64>,
        table: usize,
        stated: Option<Version>,
    ) -> Result<(Self, Vec<Member>), Damage> {
        let get = |field: Field| field.of(range.start).get(file);
        let interpreter = Interpreter::of_magic((get(MAGIC)? as u32).to_be_bytes(), stated);
        let table_start = get(TABLE_OFFSET)?;
        let damage = |cause| Damage::at(range.start + table_start, format!("the table of modules {cause}"));
        let (object, size) =
            marshal::read(slice(file, range.start + table_start..range.end)?, table_format(interpreter))
                .map_err(|error| damage(format!("cannot be read: {}", error.kind)))?;
        let entries = entries_of(&object).ok_or_else(|| damage("is not a list of names and places".to_owned()))?;

        let is_encrypted = get(CIPHER)? == 1;
        let member = |(index, entry): (usize, &Entry)| {
            let range = range.start + entry.data.start..range.start + entry.data.end;
            let packed = Packed { range, method: Method::Zlib, size: None, crc: None };
            let (name, content) = match number(&entry.type_code)? {
                NAMESPACE_PACKAGE => return None,
                type_code @ (MODULE | PACKAGE) => {
                    (name::of_module(text(&entry.name)?, type_code == PACKAGE), Content::Module(packed, interpreter))
                }
                _ => (text(&entry.name)?.to_vec(), Content::File(packed)),
            };
            let cipher = "PyInstaller's --key option; the key is a constant of pyimod00_crypto_key.pyc";
            let content = if is_encrypted { Content::Unreadable(Error::Encrypted(cipher)) } else { content };
            Some(Member::new(&name, Slot { table, entry: index }, content))
        };
        // Of two modules with one name, the program imports the later.
        let members = entries.iter().enumerate().rev().filter_map(member).collect();
        let is_dict = matches!(object, Object::Dict(_));
        Ok((Self { interpreter, range, table: span(table_start, size as u64), is_dict, entries }, members))
    }

    /// The archive alone, with the changes made.
    pub fn rewrite(&self, file: &[u8], changes: Vec<Change>) -> Result<Vec<u8>, Error> {
        let sizes: HashMap<usize, usize> =
            changes.iter().map(|change| (change.slot.entry, change.packed.len())).collect();
        let splice = |change: Change| Splice { old: self.entries[change.slot.entry].data.clone(), new: change.packed };
        let mut edit = Edit::new(slice(file, self.range.clone())?, changes.into_iter().map(splice).collect())?;
        let table = edit.moved(self.table.start)..edit.moved(self.table.end);
        edit.set(TABLE_OFFSET, table.start)?;

        let pairs = self.entries.iter().enumerate().map(|(index, Entry { name, type_code, data })| {
            let size = sizes.get(&index).map_or(data.end - data.start, |&size| size as u64);
            let place = [type_code.clone(), Object::Int(edit.moved(data.start) as i64), Object::Int(size as i64)];
            (name.clone(), Object::Tuple(place.into()))
        });
        let object = if self.is_dict {
            Object::Dict(pairs.collect())
        } else {
            Object::List(pairs.map(|(name, place)| Object::Tuple([name, place].into())).collect())
        };
        let new = marshal::write(&object, table_format(self.interpreter)).or(Err(Error::Full))?;
        Ok(Edit::new(&edit.bytes, vec![Splice { old: table, new }])?.bytes)
    }
}

/// Lists, strings and numbers have been marshalled alike since 3.4.
fn table_format(interpreter: Interpreter) -> Version {
    interpreter.version.unwrap_or(Version::V3_4)
}

fn entries_of(table: &Object) -> Option<Vec<Entry>> {
    let entry = |name: &Object, place: &Object| {
        let [type_code, offset, size] = &place.items()?[..] else { return None };
        let unsigned = |object| u32::try_from(number(object)?).ok().map(u64::from);
        text(name).and(number(type_code))?;
        Some(Entry { name: name.clone(), type_code: type_code.clone(), data: span(unsigned(offset)?, unsigned(size)?) })
    };
    if let Object::Dict(pairs) = table {
        return pairs.iter().map(|(name, place)| entry(name, place)).collect();
    }
    let of_pair = |pair: &Object| match &pair.items()?[..] {
        [name, place] => entry(name, place),
        _ => None,
    };
    table.items()?.iter().map(of_pair).collect()
}

fn text(object: &Object) -> Option<&[u8]> {
    match object {
        Object::Bytes(bytes) => Some(bytes),
        Object::Unicode(text) => Some(text.utf8()),
        _ => None,
    }
}

fn number(object: &Object) -> Option<i64> {
    match object {
        Object::Bool(value) => Some(i64::from(*value)),
        Object::Int(value) => Some(*value),
        Object::Long(value) => i64::try_from(&**value).ok(),
        _ => None,
    }
}
