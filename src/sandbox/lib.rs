//! The real host: the one place where the VM reaches the operating system.
//!
//! A program sees the same system everywhere, [`vm::guest`]. Only the module `system` knows which one it runs on.

mod channel;
mod clock;
mod code;
mod containers;
mod descriptors;
mod ending;
mod error;
mod files;
mod grants;
pub mod limits;
mod saving;
mod signals;
mod system;

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use vm::guest::flags::O_RDONLY;
use vm::host::{Answer, Descriptor, Direction, Fault, Host, Reply, Request, Status};

use self::channel::{Channel, Device};
use self::clock::Clock;
use self::containers::Containers;
use self::descriptors::Descriptors;
pub use self::descriptors::Streams;
use self::error::Result;
use self::files::{Files, Link};
pub use self::grants::Right;
use self::saving::CodeFolder;
use self::signals::Signals;
pub use self::system::{address_space, path_for_program};

/// A host that gives a program its standard streams, the clock and random bytes, and beyond that only what is granted.
pub struct Sandbox {
    files: Files,
    containers: Containers,
    descriptors: Descriptors,
    clock: Clock,
    shows_environment: bool,
    code_folder: Option<CodeFolder>,
    signals: Option<Signals>,
}

impl Sandbox {
    /// A sandbox with no grants.
    pub fn new(streams: Streams) -> Self {
        Self {
            files: Files::new(),
            containers: Containers::default(),
            descriptors: Descriptors::new(streams),
            clock: Clock::default(),
            shows_environment: false,
            code_folder: None,
            signals: None,
        }
    }

    /// Gives a right over a folder and all below it. Neither `..` nor a symbolic link leads out.
    ///
    /// # Errors
    /// If the folder cannot be opened.
    pub fn grant(&mut self, right: Right, folder: &Path) -> io::Result<()> {
        self.files.grants.add_folder(right, folder)
    }

    /// Lets the program read one file, such as its own.
    ///
    /// # Errors
    /// If there is no such file.
    pub fn grant_file(&mut self, file: &Path) -> io::Result<()> {
        self.files.grants.add_readable_file(file)
    }

    /// Lets the program see the environment variables.
    pub fn show_environment(&mut self) {
        self.shows_environment = true;
    }

    /// Names the folder for the code that a run with [`dumps_code`](vm::Run::dumps_code) saves.
    ///
    /// # Errors
    /// If the folder cannot be made or opened.
    pub fn save_code_in(&mut self, folder: &Path) -> io::Result<()> {
        self.code_folder = Some(CodeFolder::create(folder)?);
        Ok(())
    }

    /// Hands the program this process's signals, for good: Ctrl-C through the run's
    /// [`interrupted`](vm::Run::interrupted), and others such as `SIGTERM` once it sets a handler for them.
    pub fn forward_signals(&mut self, interrupted: &Arc<AtomicBool>) {
        self.signals = Some(Signals::new(interrupted));
    }

    fn open(&mut self, path: &[u8], flags: i32, permissions: u32) -> Result<Descriptor> {
        if let Some(stream) = descriptors::standard_stream(path) {
            return self.descriptors.duplicate(stream, None);
        }
        let channel = match Device::named(path) {
            Some(device) => Box::new(device),
            None => system::channel(self.files.open(path, flags, permissions)?),
        };
        self.descriptors.add(channel, flags)
    }

    fn status(&self, path: &[u8], link: Link) -> Result<Status> {
        Device::named(path).map_or_else(|| self.files.status(path, link), |device| device.status())
    }

    fn environment(&self) -> Result<Vec<Vec<u8>>> {
        if !self.shows_environment {
            return Err(Fault::ReadRefused.into());
        }
        let variables = std::env::vars_os().map(|(key, value)| [key, value].map(|text| text.into_encoded_bytes()));
        Ok(variables.map(|variable| variable.join(&b'=')).collect())
    }

    fn carry_out(&mut self, request: Request<'_>) -> Result<Reply> {
        use Request::*;
        let (files, open) = (&mut self.files, &mut self.descriptors);
        Ok(match request {
            Open(path, flags, permissions) => self.open(path, flags, permissions)?.into(),
            OpenCode(path) => open.add(system::channel(files.open_code(path)?), O_RDONLY)?.into(),
            FindCode(path) => files.find_code(path)?.into(),
            Members(path) => Reply::Members(self.containers.members(&files.grants, path)?),
            ReadMember(path, member) => self.containers.read(&files.grants, path, member)?.into(),
            SaveCode(layer) => self.code_folder.as_mut().map_or(Ok(Vec::new()), |folder| folder.save(layer))?.into(),

            Pipe => Reply::Pipe(open.add_pipe()?),
            Read(file, len) => open.get(file)?.transfer(Direction::Read, |channel| channel.read(len))?.into(),
            Write(file, bytes) => {
                Reply::Number(open.get(file)?.transfer(Direction::Write, |channel| channel.write(bytes))? as i64)
            }
            IsReady(file, direction) => open.get(file)?.channel.is_ready(direction, Duration::ZERO)?.into(),
            Flags(file, new) => open.get(file)?.flags(new).into(),
            Seek(file, position) => Reply::Number(open.get(file)?.channel.seek(position)? as i64),
            Truncate(file, len) => open.get(file)?.channel.file()?.set_len(len)?.into(),
            Sync(file) => open.get(file)?.channel.file()?.sync_all()?.into(),
            Duplicate(file, copy) => open.duplicate(file, copy)?.into(),
            Close(file) => open.close(file)?.into(),
            IsTerminal(file) => open.get(file).is_ok_and(|file| file.channel.is_terminal()).into(),
            Describe(file) => open.get(file)?.channel.status()?.into(),

            Status(path) => self.status(path, Link::Followed)?.into(),
            LinkStatus(path) => self.status(path, Link::Itself)?.into(),
            Access(path, _) if Device::named(path).is_some() => Reply::Done,
            Access(path, uses) => files.access(path, uses)?.into(),
            List(path) => files.list(path)?.into(),
            MakeFolder(path, permissions) => files.make_folder(path, permissions)?.into(),
            RemoveFolder(path) => files.remove_folder(path)?.into(),
            Remove(path) => files.remove_file(path)?.into(),
            Rename(from, to) => files.rename(from, to)?.into(),
            HardLink(from, to) => files.hard_link(from, to)?.into(),
            SymbolicLink(target, link) => files.symbolic_link(target, link)?.into(),
            ReadLink(path) => files.read_link(path)?.into(),
            SetPermissions(path, permissions) => files.set_permissions(path, permissions)?.into(),
            SetTimes(path, times) => files.set_times(path, times)?.into(),
            SetCreationMask(mask) => Reply::Number(files.set_creation_mask(mask).into()),
            WorkingFolder => system::guest_path(files.grants.working_folder()).into(),
            ChangeFolder(path) => files.grants.change_folder(&files.grants.resolve(path)?)?.into(),

            Environment => self.environment()?.into(),
            HasVariable(name) => std::env::vars_os().any(|(key, _)| key.as_encoded_bytes() == name).into(),
            Time => clock::now().into(),
            ProcessorTime => system::processor_time().into(),
            Zone(seconds) => Reply::Zone(self.clock.zone_at(seconds)),
            SetZone(name) => {
                self.clock.set_zone(name);
                Reply::Done
            }
            Sleep(duration) => {
                std::thread::sleep(duration);
                Reply::Done
            }
            Random(len) => Device::Random.read(len)?.into(),
            CatchSignal(number) => self.signals.as_mut().map_or(Ok(()), |signals| signals.catch(number))?.into(),
            NextSignal => self.signals.as_ref().and_then(Signals::take_next).unwrap_or(0).into(),
        })
    }
}

impl Host for Sandbox {
    fn answer(&mut self, request: Request<'_>) -> Answer {
        self.carry_out(request).map_err(|error| error.fault())
    }
}
