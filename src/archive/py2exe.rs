//! py2exe's programs, whose scripts are a marshalled list of code objects in the resource `PYTHONSCRIPT`.

use std::ops::Range;

use bytecode::{Object, Pyc, Version, marshal};
use memchr::memmem;

use crate::executable::Pe;
use crate::field::{c_string, has_at, slice};
use crate::member::{Content, Slot};
use crate::{Damage, Member};

const SIGNATURE: &[u8] = b"\x12\x34\x56\x78";
/// The signature, two options and the list's size. The path of the zip file and the list follow.
const HEADER_LENGTH: u64 = 16;

pub fn find_resource(bytes: &[u8]) -> Option<Range<u64>> {
    Pe::read(bytes)?.resource("PYTHONSCRIPT").filter(|resource| has_at(bytes, resource.start, SIGNATURE))
}

/// The scripts as `.pyc` files. `modules` are those in the program's own zip file.
pub fn scripts(bytes: &[u8], modules: &[Member]) -> Result<Vec<Member>, Damage> {
    let resource = find_resource(bytes).ok_or_else(|| Damage::at(0, "there is no PYTHONSCRIPT resource"))?;
    let damage = |cause: String| Damage::at(resource.start, cause);
    let rest = slice(bytes, resource.start + HEADER_LENGTH..resource.end)?;
    let list = rest.get(c_string(rest).len() + 1..).unwrap_or_default();
    let version = version_of_modules(bytes, modules).or_else(|| version_of_library(bytes));
    let version = version.ok_or_else(|| damage("it names no known version of Python".to_owned()))?;
    let (list, _) = marshal::read(list, version)
        .map_err(|error| damage(format!("the scripts cannot be read as Python {version}: {}", error.kind)))?;

    let script = |(index, object): (usize, &Object)| {
        let Object::Code(code) = object else { return Err(damage("a script is not a code object".to_owned())) };
        let pyc = Pyc::new(code.clone(), version).to_bytes().map_err(|error| damage(error.to_string()))?;
        let mut member = Member::new(&file_name(&code.filename), Slot { table: 1, entry: index }, Content::Script(pyc));
        member.is_script = true;
        Ok(member)
    };
    list.children().enumerate().map(script).collect()
}

/// `app.pyc` for `C:\work\app.py`, and `install zipextimporter.pyc` for `<install zipextimporter>`.
fn file_name(source: &[u8]) -> Vec<u8> {
    let name = source.rsplit(|byte| b"/\\".contains(byte)).next().unwrap_or(source);
    let stem = name.strip_suffix(b".py").or(name.strip_suffix(b".pyw")).unwrap_or(name);
    stem.iter().filter(|byte| !b"<>".contains(byte)).chain(b".pyc").copied().collect()
}

fn version_of_modules(bytes: &[u8], modules: &[Member]) -> Option<Version> {
    let module = modules.iter().find(|member| member.name.ends_with(".pyc") || member.name.ends_with(".pyo"))?;
    Pyc::named_version(&module.read(bytes).ok()?).ok()?
}

/// The version in the name of the library that the program loads, such as `PYTHON27.DLL`.
fn version_of_library(bytes: &[u8]) -> Option<Version> {
    const PREFIX_LENGTH: usize = "python".len();
    let starts = memmem::find_iter(bytes, b"PYTHON").chain(memmem::find_iter(bytes, b"python"));
    starts.map(|start| &bytes[start + PREFIX_LENGTH..]).find_map(|rest| {
        let digits = rest.iter().take(3).take_while(|byte| byte.is_ascii_digit()).count();
        let (major, minor) = str::from_utf8(&rest[..digits]).ok()?.split_at_checked(1)?;
        let is_library = rest[digits..].get(..4)?.eq_ignore_ascii_case(b".dll");
        format!("{major}.{minor}").parse().ok().filter(|_| is_library)
    })
}
