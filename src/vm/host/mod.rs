//! All that a program can ask of the world outside the VM.
//!
//! The VM touches no file, stream or clock itself: it puts a [`Request`] to the run's [`Host`]. The answers are plain
//! data, so a host that wraps another can record them, and later replay a run without repeating any effect.
//! Paths, flags and numbers are those of the [guest](crate::guest).

pub mod ask;
pub mod refusal;
mod reply;

use std::io::SeekFrom;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub use self::reply::{Answer, Fault, Member, Reply, Status, Zone};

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

/// Which way bytes go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Into the program.
    Read,
    /// Out of it.
    Write,
}

/// Something that a program wants done. Each says which [`Reply`] it gets, unless that is `Done`.
#[derive(Clone, Copy, Debug)]
pub enum Request<'a> {
    /// Opens a file with C's `O_*` flags and these permissions: the descriptor as a `Number`.
    Open(&'a [u8], i32, u32),
    /// Opens a module's file for reading, which needs no more than the right to import it: a `Number`.
    OpenCode(&'a [u8]),
    /// The `Status` of a module's file or a package's folder, with the same right.
    FindCode(&'a [u8]),
    /// The `Members` of a zip file or another container. With only the right to import, those that hold code.
    Members(&'a [u8]),
    /// The `Bytes` of one of those.
    ReadMember(&'a [u8], &'a [u8]),
    /// Keeps code that the program made, as files with these ends to their names: their paths as `Names`.
    SaveCode(&'a [(&'a str, &'a [u8])]),
    /// Makes a `Pipe` whose two ends are both the program's.
    Pipe,
    /// Up to so many `Bytes`; none at the end.
    Read(Descriptor, usize),
    /// The `Number` of bytes that were taken.
    Write(Descriptor, &'a [u8]),
    /// The `Number` 1 if reading or writing would not wait, else 0.
    IsReady(Descriptor, Direction),
    /// The `Number` that holds a descriptor's `O_*` flags, after taking `O_NONBLOCK` from any new ones.
    Flags(Descriptor, Option<i32>),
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
    Status(&'a [u8]),
    /// The `Status` of a file or of a symbolic link itself.
    LinkStatus(&'a [u8]),
    /// Fails unless the file may be used as C's `R_OK`, `W_OK` and `X_OK` bits say.
    Access(&'a [u8], i32),
    /// The `Names` in a folder.
    List(&'a [u8]),
    /// Makes a folder with these permissions.
    MakeFolder(&'a [u8], u32),
    /// Removes an empty folder.
    RemoveFolder(&'a [u8]),
    /// Removes a file.
    Remove(&'a [u8]),
    /// Moves the first to the second.
    Rename(&'a [u8], &'a [u8]),
    /// Makes the second another name of the first.
    HardLink(&'a [u8], &'a [u8]),
    /// Makes the second a symbolic link to the first.
    SymbolicLink(&'a [u8], &'a [u8]),
    /// The target of a symbolic link, as `Bytes`.
    ReadLink(&'a [u8]),
    /// Sets a file's permissions.
    SetPermissions(&'a [u8], u32),
    /// Sets when a file was last read and last changed, in seconds since 1970.
    SetTimes(&'a [u8], [f64; 2]),
    /// Sets the permissions that new files lack: the `Number` that held before.
    SetCreationMask(u32),
    /// The working folder, as `Bytes`.
    WorkingFolder,
    /// Changes the working folder, for this run alone.
    ChangeFolder(&'a [u8]),
    /// The environment, as `Names` of the form `KEY=value`, unless it is refused.
    Environment,
    /// The `Number` 1 if the environment has this variable. It decides what the user is told, and not the program.
    HasVariable(&'a [u8]),
    /// The `Number` of nanoseconds since 1970.
    Time,
    /// The `Number` of nanoseconds that the processor has spent on the run.
    ProcessorTime,
    /// The local `Zone` at so many seconds since 1970.
    Zone(i64),
    /// Takes a value of `TZ` as the local zone, or with none the system's zone.
    SetZone(Option<&'a [u8]>),
    /// Lets time pass.
    Sleep(Duration),
    /// So many random `Bytes`.
    Random(usize),
    /// Has a signal kept for the program from now on.
    CatchSignal(i32),
    /// The `Number` of a caught signal that has come, or 0.
    NextSignal,
}
