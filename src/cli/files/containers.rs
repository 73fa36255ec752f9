//! Paths that lead into containers, such as `app.exe/base_library.zip/os.pyc`.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::{cannot_write, draft, guard, is_pipe, platform, read_from_disk};
use crate::cli::failure::Failure;
use archive::limits::{MAX_CONTAINER_DEPTH, max_inflated_size};
use archive::{Archive, Error};
use bytecode::Pyc;
use bytecode::literal::printable;

/// The containers that are open, by path, so that each is read once however many of its members are.
static OPEN: Mutex<BTreeMap<PathBuf, Arc<Container>>> = Mutex::new(BTreeMap::new());

/// An open container, on the disk or inside another.
pub struct Container {
    pub path: PathBuf,
    pub archive: Archive,
    /// How many containers it lies in.
    depth: usize,
    /// How many more bytes of containers may be unpacked from the file on the disk.
    allowance: Arc<Mutex<usize>>,
}

/// A name in a container: that of a member, of a folder, or of nothing yet. The empty name is the container's top.
pub struct Entry {
    pub container: Arc<Container>,
    pub name: String,
}

impl Entry {
    pub fn read(&self) -> Result<Vec<u8>, Error> {
        self.container.archive.read(&self.name)
    }
}

/// Splits a path into the file on the disk that it leads to or through, and the rest.
pub fn split_at_file(path: &Path) -> Option<(&Path, &Path)> {
    find_file(path).map(|(file, _, inside)| (file, inside))
}

/// The same, with what the system knows of that file.
pub fn find_file(path: &Path) -> Option<(&Path, Metadata, &Path)> {
    // Without a final slash, which the system takes only after a real folder.
    let path = path.components().as_path();
    let (file, metadata) = path.ancestors().find_map(|ancestor| Some((ancestor, fs::metadata(ancestor).ok()?)))?;
    metadata.is_file().then_some((file, metadata, path.strip_prefix(file).ok()?))
}

/// Whether the path is that of a container, or of something in one.
pub fn leads_into_container(path: &Path) -> bool {
    !is_pipe(path) && split_at_file(path).is_some_and(|(file, _)| matches!(open_file(file), Ok(Some(_))))
}

/// What a path names inside the innermost container that it leads through, if it leads through one.
pub fn entry_at(path: &Path) -> Result<Option<Entry>, Failure> {
    let Some((file, inside)) = split_at_file(path).filter(|(_, inside)| *inside != "") else { return Ok(None) };
    let Some(mut container) = open_file(file)? else { return Ok(None) };
    let part = |component| match component {
        Component::Normal(part) => part.to_str(),
        _ => None,
    };
    let parts: Option<Vec<&str>> = inside.components().map(part).collect();
    let mut name = parts.ok_or_else(|| Failure::in_file(path, Error::UnsafeName))?.join("/");
    while container.archive.member(&name).is_none() {
        let mut slashes = name.match_indices('/').map(|(slash, _)| slash);
        let Some(slash) = slashes.find(|&slash| container.archive.member(&name[..slash]).is_some()) else { break };
        container = container.open_member(&name[..slash])?;
        name.drain(..=slash);
    }
    Ok(Some(Entry { container, name }))
}

/// The container that a path names, or the folder inside one.
pub fn folder_at(path: &Path) -> Result<Option<Entry>, Failure> {
    let top = |container| Entry { container, name: String::new() };
    let Some(entry) = entry_at(path)? else {
        let file = split_at_file(path).filter(|_| !is_pipe(path));
        return Ok(file.map(|(file, _)| open_file(file)).transpose()?.flatten().map(top));
    };
    if entry.container.archive.member(&entry.name).is_none() {
        return Ok((!entry.container.archive.members_under(&entry.name).is_empty()).then_some(entry));
    }
    if entry.read().is_ok_and(|bytes| archive::is_container(&bytes)) {
        return entry.container.open_member(&entry.name).map(top).map(Some);
    }
    Ok(None)
}

fn open_file(path: &Path) -> Result<Option<Arc<Container>>, Failure> {
    if let Some(container) = Container::already_open(path) {
        return Ok(Some(container));
    }
    // Most files are modules, which need not be read twice to find that out.
    let mut magic = [0; 4];
    if File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_err() || is_module(&magic) {
        return Ok(None);
    }
    let bytes = read_from_disk(path)?;
    let allowance = Arc::new(Mutex::new(max_inflated_size(bytes.len())));
    match Archive::open(bytes) {
        Ok(archive) => Ok(Some(Container { path: path.to_owned(), archive, depth: 0, allowance }.keep_open())),
        Err(Error::NotAContainer) => Ok(None),
        Err(error) => Err(Failure::in_file(path, error)),
    }
}

fn is_module(magic: &[u8]) -> bool {
    Pyc::named_version(magic) != Ok(None)
}

impl Container {
    fn already_open(path: &Path) -> Option<Arc<Self>> {
        OPEN.lock().expect("no thread panics").get(path).cloned()
    }

    fn keep_open(self) -> Arc<Self> {
        let container = Arc::new(self);
        OPEN.lock().expect("no thread panics").insert(container.path.clone(), container.clone());
        container
    }

    /// Opens a member that is itself a container.
    pub fn open_member(&self, name: &str) -> Result<Arc<Self>, Failure> {
        let path = self.path.join(name);
        if let Some(container) = Self::already_open(&path) {
            return Ok(container);
        }
        let mut allowance = self.allowance.lock().expect("no thread panics");
        if self.depth == MAX_CONTAINER_DEPTH {
            let cause = format_args!("it lies in more containers than the limit of {MAX_CONTAINER_DEPTH}");
            return Err(Failure::in_file(&path, cause));
        }
        let bytes = self.archive.read(name).map_err(|error| Failure::in_file(&path, error))?;
        let too_large = || Failure::in_file(&path, "the containers inside the file inflate past their limit");
        *allowance = allowance.checked_sub(bytes.len()).ok_or_else(too_large)?;
        let archive = Archive::open(bytes).map_err(|error| Failure::in_file(&path, error))?;
        Ok(Self { path, archive, depth: self.depth + 1, allowance: self.allowance.clone() }.keep_open())
    }
}

/// Writes members. Each file on the disk is replaced once, with all of its changes or with none.
pub fn write(members: Vec<(PathBuf, Vec<u8>)>) -> Result<(), Failure> {
    let mut by_file: BTreeMap<PathBuf, Vec<_>> = BTreeMap::new();
    for (path, content) in members {
        guard::check_not_input(&path).map_err(|error| cannot_write(&path, error))?;
        let (file, _) = split_at_file(&path).ok_or_else(|| cannot_write(&path, "the container is gone"))?;
        by_file.entry(file.to_owned()).or_default().push((path, content));
    }
    for (file, members) in by_file {
        let failure = |error| cannot_write(&file, error);
        let _lock = platform::lock(&file).map_err(failure)?;
        // Another process may have changed the file since it was read.
        close(&file);
        let bytes = with_members(members)?;
        let old = fs::metadata(&file).map_err(failure)?;
        draft::replace(&file.canonicalize().map_err(failure)?, Some(&old), &bytes).map_err(failure)?;
        close(&file);
    }
    Ok(())
}

fn close(file: &Path) {
    OPEN.lock().expect("no thread panics").retain(|path, _| !path.starts_with(file));
}

/// The new bytes of the one file that these members lie in. Inner containers are rewritten first.
pub fn with_members(mut members: Vec<(PathBuf, Vec<u8>)>) -> Result<Vec<u8>, Failure> {
    type Contents = BTreeMap<String, Vec<u8>>;
    let mut pending: BTreeMap<PathBuf, (Arc<Container>, Contents)> = BTreeMap::new();
    loop {
        for (path, content) in members.drain(..) {
            let Entry { container, name } =
                entry_at(&path)?.ok_or_else(|| cannot_write(&path, Error::NotAContainer))?;
            pending.entry(container.path.clone()).or_insert((container, BTreeMap::new())).1.insert(name, content);
        }
        // A path sorts after those of the containers around it.
        let (path, (container, contents)) = pending.pop_last().expect("there is a member to write");
        let bytes = container.archive.with_members(&contents);
        let bytes = bytes.map_err(|error| cannot_write(&path, printable(error.to_string().as_bytes())))?;
        if container.depth == 0 {
            return Ok(bytes);
        }
        members.push((path, bytes));
    }
}
