//! Zip files and frozen programs to import from. The right to import shows their members that hold code.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::SystemTime;

use archive::Archive;
use bytecode::limits::MAX_INPUT_SIZE;
use vm::guest::errno::{EFBIG, EINVAL, EIO, ENOENT};
use vm::guest::flags::O_RDONLY;
use vm::host::{Fault, Member};

use crate::error::{Error, Result};
use crate::grants::{CODE, Exposure, Grants, READ};
use crate::system::{self, Identity};

/// Those that have been opened.
#[derive(Default)]
pub struct Containers(HashMap<Identity, Opened>);

/// A container, with the size and the time that its file had when it was read.
struct Opened {
    archive: Archive,
    len: u64,
    modified: SystemTime,
}

impl Containers {
    pub fn members(&mut self, grants: &Grants, path: &[u8]) -> Result<Vec<Member>> {
        let (archive, exposure) = self.open(grants, path)?;
        let shown = archive.members().iter().filter(|member| exposure.shows(Path::new(member.name())));
        Ok(shown.map(|it| Member { name: it.name().into(), size: it.size(), modified: it.modified() }).collect())
    }

    pub fn read(&mut self, grants: &Grants, path: &[u8], member: &[u8]) -> Result<Vec<u8>> {
        let (archive, exposure) = self.open(grants, path)?;
        let name = String::from_utf8_lossy(member);
        if !exposure.shows(Path::new(&*name)) {
            return Err(Fault::ReadRefused.into());
        }
        archive
            .read(&name)
            .map_err(|error| Error::guest(if error == archive::Error::NoSuchMember { ENOENT } else { EIO }))
    }

    fn open(&mut self, grants: &Grants, path: &[u8]) -> Result<(&Archive, Exposure)> {
        let path = grants.resolve(path)?;
        let open_under = |rights| {
            grants.within(rights, &path, |folder, path| Ok(folder.open_with(path, &system::open_options(O_RDONLY, 0))?))
        };
        let (file, exposure) = match open_under(READ) {
            Err(Error::Guest(Fault::ReadRefused)) => (open_under(CODE)?, Exposure::Code),
            file => (file?, Exposure::Everything),
        };
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(Error::guest(EINVAL));
        }
        let identity = system::identity(&metadata);
        let len = metadata.len();
        let modified = metadata.modified()?.into_std();
        if self.0.get(&identity).is_none_or(|known| known.len != len || known.modified != modified) {
            self.0.insert(identity, Opened { archive: read_archive(file.into_std(), len)?, len, modified });
        }
        Ok((&self.0[&identity].archive, exposure))
    }
}

fn read_archive(file: File, len: u64) -> Result<Archive> {
    if len > MAX_INPUT_SIZE as u64 {
        return Err(Error::guest(EFBIG));
    }
    let mut bytes = Vec::with_capacity(len as usize);
    file.take(len).read_to_end(&mut bytes)?;
    Archive::open(bytes).map_err(|_| Error::guest(EINVAL))
}
