//! What a host says to a request.

use std::io::{self, ErrorKind};
use std::time::Duration;

use super::Descriptor;
use crate::guest::errno::{self, *};
use crate::guest::kind::{S_IFDIR, S_IFMT, S_IFREG};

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
    /// The end to read from, and the end to write to.
    Pipe([Descriptor; 2]),
    /// The files in a container.
    Members(Vec<Member>),
}

macro_rules! replies {
    ($($content:ty => |$name:pat_param| $reply:expr,)*) => {$(
        impl From<$content> for Reply {
            fn from($name: $content) -> Self {
                $reply
            }
        }
    )*};
}

replies! {
    () => |()| Self::Done,
    bool => |truth| Self::Number(truth.into()),
    i32 => |number| Self::Number(number.into()),
    Duration => |time| Self::Number(time.as_nanos().try_into().unwrap_or(i64::MAX)),
    Vec<u8> => |bytes| Self::Bytes(bytes),
    Vec<Vec<u8>> => |names| Self::Names(names),
    Status => |status| Self::Status(Box::new(status)),
}

/// Each gives the content of one kind of reply, and something empty for any other.
impl Reply {
    #[inline]
    pub fn number(self) -> i64 {
        if let Self::Number(number) = self { number } else { 0 }
    }

    pub fn bytes(self) -> Vec<u8> {
        if let Self::Bytes(bytes) = self { bytes } else { Vec::new() }
    }

    pub fn names(self) -> Vec<Vec<u8>> {
        if let Self::Names(names) = self { names } else { Vec::new() }
    }

    pub fn status(self) -> Status {
        if let Self::Status(status) = self { *status } else { Status::default() }
    }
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
        self.mode & S_IFMT == S_IFDIR
    }

    /// Whether it is a regular file.
    pub fn is_file(&self) -> bool {
        self.mode & S_IFMT == S_IFREG
    }
}

/// A file in a container.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// Its path from the container's top.
    pub name: Vec<u8>,
    /// Its length in bytes, if the container states it.
    pub size: Option<u64>,
    /// The date and the time of its last change, in MS-DOS's form.
    pub modified: Option<[u16; 2]>,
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
    /// It failed with this one of the [guest's numbers](errno).
    System(i32),
    /// The program may not read there.
    ReadRefused,
    /// The program may not write there.
    WriteRefused,
}

impl Fault {
    /// The `errno` that the program sees.
    pub fn number(self) -> i32 {
        if let Self::System(number) = self { number } else { EACCES }
    }

    /// The `strerror` that the program sees.
    pub fn message(self) -> String {
        let refusal = |option| format!("Permission denied by the sandbox (grant the folder with {option})");
        match self {
            Self::ReadRefused => refusal("--allow-read"),
            Self::WriteRefused => refusal("--allow-write"),
            Self::System(number) => errno::text(number),
        }
    }
}

impl From<ErrorKind> for Fault {
    fn from(kind: ErrorKind) -> Self {
        Self::System(match kind {
            ErrorKind::AlreadyExists => EEXIST,
            ErrorKind::BrokenPipe => EPIPE,
            ErrorKind::CrossesDevices => EXDEV,
            ErrorKind::DirectoryNotEmpty => ENOTEMPTY,
            ErrorKind::FileTooLarge => EFBIG,
            ErrorKind::Interrupted => EINTR,
            ErrorKind::InvalidFilename | ErrorKind::InvalidInput => EINVAL,
            ErrorKind::IsADirectory => EISDIR,
            ErrorKind::NotADirectory => ENOTDIR,
            ErrorKind::NotFound => ENOENT,
            ErrorKind::NotSeekable => ESPIPE,
            ErrorKind::OutOfMemory => ENOMEM,
            ErrorKind::PermissionDenied => EACCES,
            ErrorKind::QuotaExceeded => EDQUOT,
            ErrorKind::ReadOnlyFilesystem => EROFS,
            ErrorKind::ResourceBusy => EBUSY,
            ErrorKind::StorageFull => ENOSPC,
            ErrorKind::TooManyLinks => EMLINK,
            ErrorKind::Unsupported => ENOTSUP,
            ErrorKind::WouldBlock => EAGAIN,
            _ => EIO,
        })
    }
}

/// Goes by the error's kind, since its number is the host's and may not be the guest's.
impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        error.kind().into()
    }
}
