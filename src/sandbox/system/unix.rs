//! Linux, macOS and the other Unixes.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cap_std::fs::{Dir, DirBuilder, DirBuilderExt, Metadata, MetadataExt};
use cap_std::fs::{OpenOptions, OpenOptionsExt, Permissions, PermissionsExt};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::Mode;
use rustix::process::{Resource, getrlimit};
use rustix::time::{ClockId, clock_gettime};
use vm::guest::{errno, flags, signals};
use vm::host::{Direction, Status};

use super::Identity;
use crate::channel::{Channel, Terminal};
use crate::error::Result;

/// Pairs the guest's number for each name with the system's.
macro_rules! pairs {
    ($guest:ident: $($name:ident)*) => { &[$(($guest::$name, libc::$name)),*] };
}

const ERRORS: &[(i32, i32)] = pairs!(errno:
    EPERM ENOENT EINTR EIO ENXIO EBADF EAGAIN ENOMEM EACCES EBUSY EEXIST EXDEV ENODEV ENOTDIR EISDIR EINVAL ENFILE EMFILE
    ENOTTY ETXTBSY EFBIG ENOSPC ESPIPE EROFS EMLINK EPIPE ENAMETOOLONG ENOSYS ENOTEMPTY ELOOP EOVERFLOW EILSEQ ENOTSUP
    ECONNRESET ETIMEDOUT ESTALE EDQUOT);
const OPEN_FLAGS: &[(i32, i32)] = pairs!(flags: O_CREAT O_EXCL O_TRUNC O_APPEND O_NOFOLLOW O_DIRECTORY O_SYNC O_DSYNC);
/// The signals beside Ctrl-C that a program can handle. Those that suspend the process stay the user's.
pub const SIGNALS: &[(i32, i32)] =
    pairs!(signals: SIGHUP SIGQUIT SIGUSR1 SIGUSR2 SIGALRM SIGTERM SIGCHLD SIGCONT SIGWINCH);

pub fn guest_error_number(number: i32) -> Option<i32> {
    ERRORS.iter().find(|(_, own)| *own == number).map(|(guest, _)| *guest)
}

pub fn host_path(working_folder: &Path, path: &[u8]) -> PathBuf {
    // `join` would allocate twice.
    let mut joined = PathBuf::with_capacity(working_folder.as_os_str().len() + 1 + path.len());
    joined.push(working_folder);
    joined.push(OsStr::from_bytes(path));
    joined
}

/// A path of this system as a program should see it, such as in `sys.path`. Only Windows spells them differently.
pub fn path_for_program(path: &Path) -> PathBuf {
    path.to_owned()
}

/// A path has only one form here.
pub fn simplified(path: PathBuf) -> PathBuf {
    path
}

pub fn open_options(guest_flags: i32, permissions: u32) -> OpenOptions {
    let given = OPEN_FLAGS.iter().filter(|(guest, _)| guest_flags & guest == *guest);
    // Without `O_NONBLOCK`, opening a named pipe would wait beyond any limit.
    let own_flags = given.fold(libc::O_NONBLOCK | libc::O_NOCTTY, |all, (_, own)| all | own);
    let access = guest_flags & flags::O_ACCMODE;
    let mut options = OpenOptions::new();
    options.read(access != flags::O_WRONLY).write(access != flags::O_RDONLY).custom_flags(own_flags).mode(permissions);
    options.create(access != flags::O_RDONLY && guest_flags & flags::O_CREAT != 0);
    options
}

pub fn options_for_times() -> OpenOptions {
    open_options(flags::O_RDONLY, 0)
}

pub fn identity(metadata: &Metadata) -> Identity {
    [metadata.dev(), metadata.ino()]
}

pub fn status(metadata: &Metadata) -> Status {
    let seconds = |whole: i64, nanoseconds: i64| whole as f64 + nanoseconds as f64 * 1e-9;
    Status {
        // The bits of a mode are the same on every Unix.
        mode: metadata.mode(),
        size: metadata.size(),
        times: [
            seconds(metadata.atime(), metadata.atime_nsec()),
            seconds(metadata.mtime(), metadata.mtime_nsec()),
            seconds(metadata.ctime(), metadata.ctime_nsec()),
        ],
        identity: [metadata.ino(), metadata.dev(), metadata.nlink(), metadata.uid().into(), metadata.gid().into()],
        storage: [metadata.blksize(), metadata.blocks(), metadata.rdev()],
    }
}

pub fn user() -> u64 {
    rustix::process::getuid().as_raw().into()
}

/// The process's own. Only changing it tells, so for that moment it is the strictest.
pub fn creation_mask() -> u32 {
    let mask = rustix::process::umask(Mode::RWXG | Mode::RWXO);
    rustix::process::umask(mask);
    #[allow(clippy::useless_conversion, reason = "it has 16 bits on macOS")]
    mask.bits().into()
}

pub fn set_file_permissions(file: &File, permissions: u32) -> io::Result<()> {
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(permissions))
}

pub fn set_permissions(folder: &Dir, path: &Path, permissions: u32) -> io::Result<()> {
    folder.set_permissions(path, Permissions::from_mode(permissions))
}

pub fn make_folder(folder: &Dir, path: &Path, permissions: u32) -> io::Result<()> {
    folder.create_dir_with(path, DirBuilder::new().mode(permissions))
}

pub fn symbolic_link(folder: &Dir, target: &Path, link: &Path) -> io::Result<()> {
    folder.symlink(target, link)
}

/// One read, into memory that need not be cleared first.
pub fn read(file: &File, len: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(len);
    rustix::io::read(file, rustix::buffer::spare_capacity(&mut bytes)).map_err(io::Error::from)?;
    Ok(bytes)
}

pub fn processor_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

pub fn zone_file(name: &str) -> Option<Vec<u8>> {
    let mut folders = tz::TimeZoneSettings::DEFAULT_DIRECTORIES.iter();
    folders.find_map(|folder| std::fs::read(Path::new(folder).join(name)).ok())
}

pub fn local_zone_file() -> Option<Vec<u8>> {
    std::fs::read("/etc/localtime").ok()
}

pub fn standard_streams() -> [Option<Box<dyn Channel>>; 3] {
    let copy = |stream: BorrowedFd| Some(channel(stream.try_clone_to_owned().ok()?.into()));
    [copy(io::stdin().as_fd()), copy(io::stdout().as_fd()), copy(io::stderr().as_fd())]
}

pub fn channel(file: File) -> Box<dyn Channel> {
    match file.metadata().map(|metadata| metadata.file_type()) {
        Ok(kind) if kind.is_file() || kind.is_dir() => Box::new(file),
        _ if IsTerminal::is_terminal(&file) => Box::new(Terminal::new(Stream { file, largest_write: usize::MAX })),
        Ok(kind) if kind.is_char_device() => Box::new(Stream { file, largest_write: usize::MAX }),
        // A pipe that is ready has room for so many bytes. More could block past the timeout, and making it nonblocking
        // would disturb the other processes that share it.
        _ => Box::new(Stream { file, largest_write: libc::PIPE_BUF }),
    }
}

/// A pipe, a socket or a device, which can keep the program waiting.
struct Stream {
    file: File,
    largest_write: usize,
}

impl Channel for Stream {
    fn is_ready(&mut self, direction: Direction, patience: Duration) -> Result<bool> {
        let event = if direction == Direction::Read { PollFlags::IN } else { PollFlags::OUT };
        let patience = Timespec::try_from(patience).unwrap_or_default();
        Ok(poll(&mut [PollFd::new(&self.file, event)], Some(&patience)).map_err(io::Error::from)? > 0)
    }

    fn read(&mut self, len: usize) -> Result<Vec<u8>> {
        read(&self.file, len)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        Ok(Write::write(&mut self.file, &bytes[..bytes.len().min(self.largest_write)])?)
    }

    fn file(&self) -> Result<&File> {
        Ok(&self.file)
    }
}

/// The bytes that the process may map, as after `ulimit -v`. Past them an allocation would abort it.
pub fn address_space() -> Option<usize> {
    let limits = [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current);
    limits.min().map(|bytes| bytes as usize)
}
