//! The module `zipimport`. The host opens the container, so it also imports from PyInstaller and py2exe programs.

use bytecode::{Header, Pyc, Version};
use vm::guest::errno::ENOENT;
use vm::host::{Fault, Member, Reply, Request};
use vm::import::finder::{self, Format};
use vm::import::{add_module, import_module, loader};
use vm::object::file::FileName;
use vm::output::sources;
use vm::prelude::*;
use vm::run::settings;

pub static IMPORTER: TypeDef = TypeDef::new("zipimport.zipimporter", define_importer).subclassable();
static ERROR: TypeDef = exception_class("zipimport.ZipImportError", &IMPORT_ERROR);

/// In the order of the search. Unlike in a folder, bytecode goes first unless it is stale.
const FORMATS: [Format; 4] = [Format::Compiled, Format::Optimized, Format::Source, Format::Assembly];
/// Where a member's size, time and date are in its entry, as in CPython.
const SIZE: usize = 3;
const TIME: usize = 5;
const DATE: usize = 6;

/// For each container's path, an entry for each member's name.
struct Directories(Ref<Dict>);

impl Default for Directories {
    fn default() -> Self {
        Self(Dict::new())
    }
}

#[derive(Default)]
struct Importer(Field<Option<Ref<Folder>>>);

payload!(Importer: IMPORTER, traces(0));

/// A folder inside a container.
struct Folder {
    container: Ref<Str>,
    /// Empty, or with a `/` at its end.
    prefix: Ref<Str>,
    members: Ref<Dict>,
}

static FOLDER: TypeDef = TypeDef::new("zipimport.folder", |_| {});

payload!(Folder: FOLDER, traces(members));

/// The member that holds a module.
struct Module {
    member: Ref<Str>,
    format: Format,
    is_package: bool,
}

pub fn define(members: &mut Members) {
    members.class(&IMPORTER);
    members.class(&ERROR);
    members.constant("_zip_directory_cache", state::<Directories>().0.clone());
}

fn define_importer(members: &mut Members) {
    members.constructor(|_: Args| Value::new(Importer::default()));
    members.method("__init__", |importer: &Importer, path: FileName| {
        Folder::at(&path.bytes).map(|folder| importer.0.set(Some(folder)))
    });
    members.method("__repr__", |importer: &Importer| match importer.0.get() {
        Some(folder) if folder.prefix.is_empty() => format!("<zipimporter object \"{}\">", folder.container),
        Some(folder) => format!("<zipimporter object \"{}\">", folder.path_of(&folder.prefix)),
        None => "<zipimporter object \"???\">".to_owned(),
    });
    members.getter("archive", |importer: &Importer| importer.0.get().map(|folder| folder.container.clone()));
    members.getter("prefix", |importer: &Importer| importer.0.get().map(|folder| folder.prefix.clone()));
    members.getter("_files", |importer: &Importer| importer.0.get().map(|folder| folder.members.clone()));
    members.method("find_module", |importer: This<Importer>, name: Name, _path: Option<&Value>| {
        Ok::<_, Error>(importer.folder()?.candidates(&name).next().map(|_| importer.value.clone()))
    });
    members.method("load_module", load_module);
    members
        .method("get_code", |importer: &Importer, name: Name| importer.folder()?.code_of(&name).map(|(_, code)| code));
    members.method("get_filename", |importer: &Importer, name: Name| {
        let folder = importer.folder()?;
        folder.choose(&name).map(|(module, _)| folder.path_of(&module.member))
    });
    members.method("is_package", |importer: &Importer, name: Name| {
        importer.folder()?.candidates(&name).next().map(|module| module.is_package).ok_or_else(|| no_module(&name))
    });
    members.method("get_source", |importer: &Importer, name: Name| {
        let folder = importer.folder()?;
        let first = folder.candidates(&name).next().ok_or_else(|| no_module(&name))?;
        folder.source_beside(&first).map(|source| folder.read(&source)).transpose()
    });
    members.method("get_data", |importer: &Importer, path: FileName| {
        let folder = importer.folder()?;
        let inner = path.bytes.strip_prefix(&folder.container[..]).and_then(|rest| rest.strip_prefix(b"/"));
        folder.read(&Str::new(inner.unwrap_or(&path.bytes)))
    });
}

fn no_module(name: &Str) -> Error {
    ERROR.error(format!("can't find module '{name}'"))
}

/// An unknown magic number is in order if the user has named the version, or the main program has the same one.
fn has_bad_magic(pyc: &[u8]) -> bool {
    let run = &settings().run;
    let is_expected =
        run.target.version.is_some() || run.target.opcode_map.is_some() || pyc.get(..4) == run.pyc.get(..4);
    let is_released = |version: Version| pyc.starts_with(&version.magic().to_le_bytes());
    !is_expected && !Pyc::named_version(pyc).is_ok_and(|named| named.is_some_and(is_released))
}

fn load_module(importer: This<Importer>, name: Name) -> Result<Value> {
    let folder = importer.folder()?;
    let (module, code) = folder.code_of(&name)?;
    let (_, globals) = add_module(&name);
    globals.set_name(name!("__loader__"), importer.value.clone());
    if module.is_package {
        let inner = folder.path_of(&[&folder.prefix, finder::last_part(&name)].concat());
        globals.set_name(name!("__path__"), vec![Value::from(inner)].into());
    }
    loader::execute(&name, &code, &folder.path_of(&module.member))
}

impl Importer {
    fn folder(&self) -> Result<Ref<Folder>> {
        self.0.get().ok_or_else(|| value_error!("zipimporter.__init__() wasn't called"))
    }
}

impl Folder {
    /// The path is that of a container, or of a folder inside one.
    fn at(path: &Str) -> Result<Ref<Self>> {
        if path.is_empty() {
            return Err(ERROR.error("archive path is empty"));
        }
        let is_folder = |path: &[u8]| finder::status(path).is_some_and(|status| status.is_folder());
        let ends = [path.len()].into_iter().chain(memchr::memrchr_iter(b'/', path));
        for end in ends.take_while(|&end| !is_folder(&path[..end])) {
            budget::charge(1 + end)?;
            let container = Str::new(&path[..end]);
            if let Some(members) = directory(&container)? {
                let inner = path.get(end + 1..).unwrap_or_default();
                let slash: &[u8] = if inner.is_empty() || inner.ends_with(b"/") { b"" } else { b"/" };
                return Ok(Ref::new(Self { container, prefix: Str::concat(&[inner, slash]), members }));
            }
        }
        Err(ERROR.error("not a Zip file"))
    }

    fn path_of(&self, member: &[u8]) -> Ref<Str> {
        Str::concat(&[&self.container, b"/", member])
    }

    fn field(&self, member: &Str, index: usize) -> Option<i64> {
        self.members.get_name(member)?.get::<Tuple>()?.get(index)?.as_int()
    }

    /// The members that could be a module, in the order of the search.
    fn candidates(&self, name: &[u8]) -> impl Iterator<Item = Module> {
        let stem = [&self.prefix, finder::last_part(name)].concat();
        let places = [true, false].into_iter().flat_map(|is_package| FORMATS.map(|format| (is_package, format)));
        let modules = places.map(move |(is_package, format)| {
            let inner: &[u8] = if is_package { b"/__init__" } else { b"" };
            Module { member: Str::concat(&[&stem, inner, format.suffix().as_bytes()]), format, is_package }
        });
        modules.filter(|module| self.members.get_name(&module.member).is_some())
    }

    fn source_beside(&self, module: &Module) -> Option<Ref<Str>> {
        let stem = module.member.strip_suffix(module.format.suffix().as_bytes())?;
        Some(Str::concat(&[stem, b".py"])).filter(|source| self.members.get_name(source).is_some())
    }

    /// The member that an import takes, and its contents.
    fn choose(&self, name: &Str) -> Result<(Module, Vec<u8>)> {
        for module in self.candidates(name) {
            let contents = self.read(&module.member)?;
            match self.source_beside(&module) {
                Some(source) if module.format.is_bytecode() && !self.is_cache_of(&source, &contents)? => {}
                _ if module.format.is_bytecode() && has_bad_magic(&contents) => {}
                _ => return Ok((module, contents)),
            }
        }
        Err(no_module(name))
    }

    fn code_of(&self, name: &Str) -> Result<(Module, Ref<Code>)> {
        let (module, contents) = self.choose(name)?;
        let path = self.path_of(&module.member);
        let code = loader::code_in(&path, module.format, &contents)?;
        if module.format == Format::Source {
            sources::remember_text(&path, contents);
        }
        Ok((module, code))
    }

    /// Whether a `.pyc` has the time of a source, which a zip file keeps by the local clock and to two seconds.
    fn is_cache_of(&self, source: &Str, pyc: &[u8]) -> Result<bool> {
        let header = Header::parse(pyc.get(..Header::size(Version::V2_7)).unwrap_or_default(), Version::V2_7);
        let header = header.filter(|header| header.magic == Version::V2_7.magic());
        let (Some(header), Some(time), Some(date)) = (header, self.field(source, TIME), self.field(source, DATE))
        else {
            return Ok(false);
        };
        let fields =
            [1980 + (date >> 9), date >> 5 & 15, date & 31, time >> 11, time >> 5 & 63, (time & 31) * 2, 0, 0, -1];
        let modified =
            import_module("time")?.call_method(name!("mktime"), &[Tuple::new(fields.map(Value::int)).into()])?;
        // Under an opcode map, nothing tells which numbering a cache has.
        Ok(settings().run.target.opcode_map.is_none()
            && (modified.to_f64()? - f64::from(header.timestamp)).abs() <= 1.0)
    }

    fn read(&self, member: &Str) -> Result<Vec<u8>> {
        budget::reserve::<u8>(self.field(member, SIZE).and_then(|size| size.try_into().ok()).unwrap_or(0))?;
        budget::check()?;
        match Request::ReadMember(&self.container, member).attempt() {
            Ok(contents) => Ok(contents.bytes()),
            Err(fault @ (Fault::System(ENOENT) | Fault::ReadRefused)) => {
                Err(fault.raise(&IO_ERROR, Some(member.into())))
            }
            Err(_) => Err(ERROR.error(format!("{} is damaged, encrypted or too large", self.path_of(member)))),
        }
    }
}

/// The entries of a container's members, unless there is no container at the path.
fn directory(container: &Str) -> Result<Option<Ref<Dict>>> {
    let known = &state::<Directories>().0;
    if let Some(members) = known.get_name(container).and_then(|members| members.get_ref()) {
        return Ok(Some(members));
    }
    let Ok(Reply::Members(listing)) = Request::Members(container).probe() else { return Ok(None) };
    budget::charge(listing.len())?;
    let members = Dict::new();
    for Member { name, size, modified } in listing {
        let [date, time] = [0, 1].map(|part| Value::from(modified.map(|parts| u32::from(parts[part]))));
        // How a member is packed and where is the host's business.
        let path = Str::concat(&[container, b"/", &name]).into();
        let unknown = || Value::NONE;
        let entry = [path, unknown(), unknown(), size.into(), unknown(), time, date, unknown()];
        members.set(name.into(), Tuple::new(entry).into())?;
    }
    known.set(container.into(), members.to_value())?;
    Ok(Some(members))
}
