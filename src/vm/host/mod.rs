//! All that a program can ask of the world outside the VM.
//!
//! The VM touches no file, stream or clock itself: it puts a [`Request`] to the run's [`Host`]. The answers are plain
//! data, so a host that wraps another can record them, and later replay a run without repeating any effect.

pub mod ask;

use std::io::{self, SeekFrom};
use std::path::Path;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// The world outside the VM. `Sandbox` is the real one.
pub trait Host: Send {
    /// Carries out a request, or refuses it. One that would wait long fails with `EINTR`, and is then put again.
    fn answer(&mut self, request: Request<'_>) -> Answer;

    /// The time since some fixed moment, on a clock that never goes back. The timeout and `signal.alarm` go by it.
    fn monotonic_time(&mut self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }
}

/// The number of an open file. 0, 1 and 2 are the standard streams.
pub type Descriptor = i32;

/// Something that a program wants done. Each says which [`Reply`] it gets, unless that is `Done`.
#[derive(Clone, Copy, Debug)]
pub enum Request<'a> {
    /// Opens a file with C's `O_*` flags and these permissions: the descriptor as a `Number`.
    Open(&'a Path, i32, u32),
    /// Opens a module's file for reading, which needs no more than the right to import it: a `Number`.
    OpenCode(&'a Path),
    /// The `Status` of a module's file or a package's folder, with the same right.
    FindCode(&'a Path),
    /// Keeps a `.pyc` file of code that the program made, under a name that starts with the given text.
    SaveCode(&'a str, &'a [u8]),
    /// Up to so many `Bytes`; none at the end.
    Read(Descriptor, usize),
    /// The `Number` of bytes that were taken.
    Write(Descriptor, &'a [u8]),
    /// The new position as a `Number`.
    Seek(Descriptor, SeekFrom),
    /// Sets a file's length.
    Truncate(Descriptor, u64),
    /// Waits until the file is on the disk.
    Sync(Descriptor),
    /// A second descriptor for the same file, the given one or else the lowest free: a `Number`.
    Duplicate(Descriptor, Option<Descriptor>),
    /// Gives up a descriptor.
    Close(Descriptor),
    /// The `Number` 1 for a terminal, else 0.
    IsTerminal(Descriptor),
    /// The `Status` of an open file.
    Describe(Descriptor),
    /// The `Status` of a file, following a symbolic link.
    Status(&'a Path),
    /// The `Status` of a file or of a symbolic link itself.
    LinkStatus(&'a Path),
    /// Fails unless the file may be used as C's `R_OK`, `W_OK` and `X_OK` bits say.
    Access(&'a Path, u32),
    /// The `Names` in a folder.
    List(&'a Path),
    /// Makes a folder with these permissions.
    MakeFolder(&'a Path, u32),
    /// Removes an empty folder.
    RemoveFolder(&'a Path),
    /// Removes a file.
    Remove(&'a Path),
    /// Moves the first to the second.
    Rename(&'a Path, &'a Path),
    /// Makes the second another name of the first.
    HardLink(&'a Path, &'a Path),
    /// Makes the second a symbolic link to the first.
    SymbolicLink(&'a Path, &'a Path),
    /// The target of a symbolic link, as `Bytes`.
    ReadLink(&'a Path),
    /// Sets a file's permissions.
    SetPermissions(&'a Path, u32),
    /// Sets when a file was last read and last changed, in seconds since 1970.
    SetTimes(&'a Path, [f64; 2]),
    /// The working folder, as `Bytes`.
    WorkingFolder,
    /// Changes the working folder, for this run alone.
    ChangeFolder(&'a Path),
    /// The environment, as `Names` of the form `KEY=value`.
    Environment,
    /// The `Number` of nanoseconds since 1970.
    Time,
    /// The `Number` of nanoseconds that the processor has spent on the run.
    ProcessorTime,
    /// The local `Zone` at so many seconds since 1970.
    Zone(i64),
    /// Lets time pass.
    Sleep(Duration),
    /// So many random `Bytes`.
    Random(usize),
}

/// What a host says to a request.
pub type Answer = Result<Reply, Fault>;

/// The result of a request that succeeded.
#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    /// Nothing more.
    Done,
    /// A count, a position, a time or a descriptor.
    Number(i64),
    /// Data or a path.
    Bytes(Vec<u8>),
    /// A list of names.
    Names(Vec<Vec<u8>>),
    /// Facts about a file.
    Status(Box<Status>),
    /// A time zone.
    Zone(Zone),
}

/// Facts about a file, as in C's `struct stat`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    /// Its kind and permissions.
    pub mode: u32,
    /// Its length in bytes.
    pub size: u64,
    /// When it was last read, last changed, and last had its status changed, in seconds since 1970.
    pub times: [f64; 3],
    /// Its inode, device, count of links, owner and group.
    pub identity: [u64; 5],
    /// Its block size, its count of blocks, and the device that it stands for.
    pub storage: [u64; 3],
}

impl Status {
    /// Whether it is a folder.
    pub fn is_folder(&self) -> bool {
        self.mode & libc::S_IFMT == libc::S_IFDIR
    }

    /// Whether it is a regular file.
    pub fn is_file(&self) -> bool {
        self.mode & libc::S_IFMT == libc::S_IFREG
    }
}

/// A time zone at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Zone {
    /// Seconds ahead of UTC.
    pub offset: i64,
    /// Whether daylight saving time holds.
    pub is_summer: bool,
    /// Its abbreviation, such as `CET`.
    pub name: String,
}

/// Why a request failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The operating system gave this `errno`.
    System(i32),
    /// The program may not read there.
    ReadRefused,
    /// The program may not write there.
    WriteRefused,
}

impl Fault {
    /// The `errno` that the program sees.
    pub fn number(self) -> i32 {
        if let Self::System(number) = self { number } else { libc::EACCES }
    }

    /// The `strerror` that the program sees.
    pub fn message(self) -> String {
        let refusal = |option| format!("Permission denied by the sandbox (grant the folder with {option})");
        match self {
            Self::ReadRefused => refusal("--allow-read"),
            Self::WriteRefused => refusal("--allow-write"),
            Self::System(number) => {
                let text = io::Error::from_raw_os_error(number).to_string();
                text.split(" (os error").next().unwrap_or_default().to_owned()
            }
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        let unnumbered = match error.kind() {
            io::ErrorKind::BrokenPipe => libc::EPIPE,
            io::ErrorKind::Interrupted => libc::EINTR,
            io::ErrorKind::InvalidInput => libc::EINVAL,
            _ => libc::EIO,
        };
        Self::System(error.raw_os_error().unwrap_or(unnumbered))
    }
}
