//! The package: the entries' data, a table of contents, and a cookie that says where the two start.

use std::collections::BTreeMap;
use std::ops::Range;

use bytecode::Version;
use memchr::memmem;

use super::{PYZ_SIGNATURE, Pyz};
use crate::edit::{Edit, Splice};
use crate::field::{Field, c_string, has_at, slice, span};
use crate::member::{Change, Content, Interpreter, Slot};
use crate::packing::{Method, Packed};
use crate::{Damage, Error, Member, executable, name};

mod cookie {
    use super::Field;

    pub const SIGNATURE: &[u8] = b"MEI\x0c\x0b\x0a\x0b\x0e";
    pub const PACKAGE_SIZE: Field = Field::big(8, 4);
    pub const TABLE_OFFSET: Field = Field::big(12, 4);
    pub const TABLE_SIZE: Field = Field::big(16, 4);
    pub const PYTHON: Field = Field::big(20, 4);
    /// From PyInstaller 2.1 the cookie ends in the name of Python's library.
    pub const LENGTHS: [u64; 2] = [88, 24];
}

/// An entry of the table of contents. Its name follows it.
mod entry {
    use super::Field;

    pub const OWN_LENGTH: Field = Field::big(0, 4);
    pub const OFFSET: Field = Field::big(4, 4);
    pub const PACKED_SIZE: Field = Field::big(8, 4);
    pub const SIZE: Field = Field::big(12, 4);
    pub const COMPRESSION: Field = Field::big(16, 1);
    pub const TYPE: Field = Field::big(17, 1);
    pub const LENGTH: u64 = 18;
}

/// What follows the package in a program stays aligned to this many bytes.
const ALIGNMENT: u64 = 8;

/// The tables of a package.
pub struct Package {
    start: u64,
    table_start: u64,
    cookie: Range<u64>,
    entries: Vec<Entry>,
    /// Each PYZ archive, with the index of its entry.
    archives: Vec<(usize, Pyz)>,
}

struct Entry {
    start: u64,
    name: Vec<u8>,
    type_code: u8,
    packed: Packed,
}

/// The place of the last cookie that comes right after its table. The bootloader's code holds the signature too.
pub fn find_cookie(bytes: &[u8]) -> Option<Range<u64>> {
    memmem::rfind_iter(bytes, cookie::SIGNATURE).find_map(|start| {
        let get = |field: Field| field.of(start as u64).get(bytes).ok();
        let length = get(cookie::PACKAGE_SIZE)?.checked_sub(get(cookie::TABLE_OFFSET)? + get(cookie::TABLE_SIZE)?)?;
        cookie::LENGTHS.contains(&length).then(|| span(start as u64, length))
    })
}

impl Package {
    pub fn read(bytes: &[u8]) -> Result<(Self, Vec<Member>), Damage> {
        let cookie = find_cookie(bytes).ok_or_else(|| Damage::at(bytes.len() as u64, "there is no cookie"))?;
        let get = |field: Field| field.of(cookie.start).get(bytes);
        let start = cookie.end.checked_sub(get(cookie::PACKAGE_SIZE)?);
        let start = start.ok_or_else(|| Damage::at(cookie.start, "the package is larger than the file"))?;
        let table_start = start + get(cookie::TABLE_OFFSET)?;
        let version = version_of(get(cookie::PYTHON)?);
        let entries = read_entries(bytes, start, table_start..cookie.start)?;

        let mut archives = Vec::new();
        let mut modules = Vec::new();
        let mut free_from = 0;
        for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.is_pyz(bytes)) {
            if entry.packed.range.start < free_from {
                return Err(Damage::at(entry.start, "two PYZ archives overlap"));
            }
            free_from = entry.packed.range.end;
            let (pyz, members) = Pyz::read(bytes, entry.packed.range.clone(), archives.len() + 1, version)?;
            archives.push((index, pyz));
            modules.extend(members);
        }
        let interpreter = archives.first().map(|(_, pyz)| pyz.interpreter).or(version.map(Interpreter::of_version));
        let own = entries.iter().enumerate().filter(|(_, entry)| !entry.is_pyz(bytes));
        let own = own.filter_map(|(index, entry)| entry.member(Slot { table: 0, entry: index }, interpreter));
        let members = own.chain(modules).collect();
        Ok((Self { start, table_start, cookie, entries, archives }, members))
    }

    pub fn rewrite(&self, bytes: &[u8], changes: Vec<Change>) -> Result<Vec<u8>, Error> {
        let mut by_table: BTreeMap<usize, Vec<Change>> = BTreeMap::new();
        for change in changes {
            by_table.entry(change.slot.table).or_default().push(change);
        }
        // For each entry that changes, its packed bytes and the size that they unpack to.
        let mut contents: BTreeMap<usize, (Vec<u8>, u64)> = BTreeMap::new();
        for (table, changes) in by_table {
            if table == 0 {
                contents.extend(changes.into_iter().map(|change| (change.slot.entry, (change.packed, change.size))));
            } else {
                let (index, pyz) = &self.archives[table - 1];
                let archive = pyz.rewrite(bytes, changes)?;
                let size = archive.len() as u64;
                contents.insert(*index, (archive, size));
            }
        }

        let splices = contents.iter().map(|(&index, (packed, _))| padded(&self.entries[index].packed.range, packed));
        let mut edit = Edit::new(bytes, splices.collect())?;
        for (index, Entry { start, packed, .. }) in self.entries.iter().enumerate() {
            let mut offset = edit.distance(self.start..packed.range.start);
            if let Some((new, size)) = contents.get(&index) {
                // Counted from its end, since an empty entry has no first byte to follow.
                offset = edit.distance(self.start..packed.range.end);
                offset = offset.saturating_sub(padded_length(&packed.range, new));
                edit.set(entry::PACKED_SIZE.of(*start), new.len() as u64)?;
                edit.set(entry::SIZE.of(*start), *size)?;
            }
            edit.set(entry::OFFSET.of(*start), offset)?;
        }
        edit.set(cookie::TABLE_OFFSET.of(self.cookie.start), edit.distance(self.start..self.table_start))?;
        edit.set(cookie::PACKAGE_SIZE.of(self.cookie.start), edit.distance(self.start..self.cookie.end))?;
        executable::finish(bytes, edit)
    }
}

fn padded(old: &Range<u64>, packed: &[u8]) -> Splice {
    let mut new = packed.to_vec();
    new.resize(padded_length(old, packed) as usize, 0);
    Splice { old: old.clone(), new }
}

fn padded_length(old: &Range<u64>, packed: &[u8]) -> u64 {
    let length = packed.len() as u64;
    length + (old.end - old.start).wrapping_sub(length) % ALIGNMENT
}

/// The cookie has 27 for Python 2.7, and from PyInstaller 4.3 on 309 for 3.9.
fn version_of(number: u64) -> Option<Version> {
    let radix = if number < 100 { 10 } else { 100 };
    format!("{}.{}", number / radix, number % radix).parse().ok()
}

fn read_entries(bytes: &[u8], package_start: u64, table: Range<u64>) -> Result<Vec<Entry>, Damage> {
    let (mut entries, mut start) = (Vec::new(), table.start);
    while start < table.end {
        let get = |field: Field| field.of(start).get(bytes);
        let end = start + get(entry::OWN_LENGTH)?;
        if end < start + entry::LENGTH || end > table.end {
            return Err(Damage::at(start, "an entry of the table of contents has an impossible length"));
        }
        let range = span(package_start + get(entry::OFFSET)?, get(entry::PACKED_SIZE)?);
        let method = if get(entry::COMPRESSION)? == 0 { Method::Stored } else { Method::Zlib };
        let packed = Packed { range, method, size: Some(get(entry::SIZE)?), crc: None };
        let name = c_string(slice(bytes, start + entry::LENGTH..end)?).to_vec();
        entries.push(Entry { start, name, type_code: get(entry::TYPE)? as u8, packed });
        start = end;
    }
    Ok(entries)
}

impl Entry {
    fn is_pyz(&self, bytes: &[u8]) -> bool {
        self.type_code == b'z' && has_at(bytes, self.packed.range.start, PYZ_SIGNATURE)
    }

    fn member(&self, slot: Slot, interpreter: Option<Interpreter>) -> Option<Member> {
        let packed = self.packed.clone();
        let name = match self.type_code {
            // An option for the bootloader, a reference to another program, and a symbolic link.
            b'o' | b'd' | b'n' => return None,
            b's' => [&self.name[..], b".pyc"].concat(),
            b'm' | b'M' => name::of_module(&self.name, self.type_code == b'M'),
            _ => return Some(Member::new(&self.name, slot, Content::File(packed))),
        };
        let content = match interpreter {
            Some(interpreter) => Content::Module(packed, interpreter),
            None => Content::File(packed),
        };
        let mut member = Member::new(&name, slot, content);
        member.is_script = self.type_code == b's';
        Some(member)
    }
}
