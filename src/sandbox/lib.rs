//! The real host: the one place where the VM reaches the operating system.

mod address_space;
mod clock;
mod descriptors;
mod files;
mod grants;
pub mod limits;

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::ffi::OsStringExt;
use std::path::Path;

pub use self::address_space::address_space;
use self::descriptors::Descriptors;
pub use self::descriptors::Streams;
use self::grants::Grants;
pub use self::grants::Right;
use vm::host::{Answer, Host, Reply, Request};

/// A host that gives a program its standard streams, the clock and random bytes, and beyond that only what is granted.
pub struct Sandbox {
    grants: Grants,
    descriptors: Descriptors,
    clock: clock::Clock,
    shows_environment: bool,
    code_folder: Option<cap_std::fs::Dir>,
    saved_count: usize,
}

impl Sandbox {
    /// A sandbox with no grants.
    pub fn new(streams: Streams) -> Self {
        Self {
            grants: Grants::new(),
            descriptors: Descriptors::new(streams),
            clock: clock::Clock::default(),
            shows_environment: false,
            code_folder: None,
            saved_count: 0,
        }
    }

    /// Gives a right over a folder and all below it. Neither `..` nor a symbolic link leads out.
    ///
    /// # Errors
    /// If the folder cannot be opened.
    pub fn grant(&mut self, right: Right, folder: &Path) -> io::Result<()> {
        self.grants.add(right, folder)
    }

    /// Lets the program see the environment variables.
    pub fn show_environment(&mut self) {
        self.shows_environment = true;
    }

    /// Names the folder for the code that a run with [`dumps_code`](super::Run::dumps_code) saves.
    ///
    /// # Errors
    /// If the folder cannot be made or opened.
    pub fn save_code_in(&mut self, folder: &Path) -> io::Result<()> {
        std::fs::create_dir_all(folder)?;
        self.code_folder = Some(cap_std::fs::Dir::from_std_file(File::open(folder)?));
        Ok(())
    }

    /// Numbers the files in the order of saving, and overwrites none.
    fn save_code(&mut self, label: &str, pyc: &[u8]) -> Answer {
        let Some(folder) = &self.code_folder else { return Ok(Reply::Done) };
        loop {
            self.saved_count += 1;
            let name = format!("{:04}-{label}.pyc", self.saved_count);
            match folder.open_with(name, cap_std::fs::OpenOptions::new().write(true).create_new(true)) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                file => return done(file?.write_all(pyc)),
            }
        }
    }

    fn environment(&self) -> Reply {
        let variables = self.shows_environment.then(std::env::vars_os).into_iter().flatten();
        Reply::Names(variables.map(|(key, value)| [key.into_vec(), value.into_vec()].join(&b'=')).collect())
    }
}

impl Host for Sandbox {
    fn answer(&mut self, request: Request<'_>) -> Answer {
        let (grants, descriptors) = (&mut self.grants, &mut self.descriptors);
        match request {
            Request::Open(path, flags, permissions) => match descriptors::standard_stream(path) {
                Some(stream) => descriptors.duplicate(stream, None),
                None => descriptors.add(files::open(grants, path, flags, permissions)?),
            },
            Request::OpenCode(path) => descriptors.add(files::open_code(grants, path)?),
            Request::FindCode(path) => files::find_code(grants, path),
            Request::SaveCode(label, pyc) => self.save_code(label, pyc),
            Request::Read(descriptor, len) => descriptors.read(descriptor, len),
            Request::Write(descriptor, bytes) => descriptors.write(descriptor, bytes),
            Request::Seek(descriptor, position) => descriptors.seek(descriptor, position),
            Request::Truncate(descriptor, len) => done(descriptors.file(descriptor)?.set_len(len)),
            Request::Sync(descriptor) => done(descriptors.file(descriptor)?.sync_all()),
            Request::Duplicate(descriptor, copy) => descriptors.duplicate(descriptor, copy),
            Request::Close(descriptor) => descriptors.close(descriptor),
            Request::IsTerminal(descriptor) => Ok(Reply::Number(descriptors.is_terminal(descriptor).into())),
            Request::Describe(descriptor) => descriptors.describe(descriptor),
            Request::Status(path) => files::status(grants, path, true),
            Request::LinkStatus(path) => files::status(grants, path, false),
            Request::Access(path, uses) => files::access(grants, path, uses),
            Request::List(path) => files::list(grants, path),
            Request::MakeFolder(path, permissions) => files::make_folder(grants, path, permissions),
            Request::RemoveFolder(path) => files::change(grants, path, |folder, path| folder.remove_dir(path)),
            Request::Remove(path) => files::change(grants, path, |folder, path| folder.remove_file(path)),
            Request::Rename(from, to) => files::relink(grants, from, to, |a, from, b, to| a.rename(from, b, to)),
            Request::HardLink(from, to) => files::relink(grants, from, to, |a, from, b, to| a.hard_link(from, b, to)),
            Request::SymbolicLink(target, link) => files::symbolic_link(grants, target, link),
            Request::ReadLink(path) => files::read_link(grants, path),
            Request::SetPermissions(path, permissions) => files::set_permissions(grants, path, permissions),
            Request::SetTimes(path, times) => files::set_times(grants, path, times),
            Request::WorkingFolder => Ok(Reply::Bytes(grants.working_folder().as_os_str().to_owned().into_vec())),
            Request::ChangeFolder(path) => grants.change_folder(path).map(|()| Reply::Done),
            Request::Environment => Ok(self.environment()),
            Request::Time => Ok(clock::time()),
            Request::ProcessorTime => Ok(clock::processor_time()),
            Request::Zone(seconds) => Ok(self.clock.zone_at(seconds)),
            Request::Sleep(duration) => {
                std::thread::sleep(duration);
                Ok(Reply::Done)
            }
            Request::Random(len) => random_bytes(len),
        }
    }
}

fn done(outcome: io::Result<()>) -> Answer {
    outcome?;
    Ok(Reply::Done)
}

fn random_bytes(len: usize) -> Answer {
    let mut bytes = vec![0; len];
    let filled = rustix::rand::getrandom(&mut bytes[..], rustix::rand::GetRandomFlags::empty());
    bytes.truncate(filled.map_err(io::Error::from)?);
    Ok(Reply::Bytes(bytes))
}
