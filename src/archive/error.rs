//! What can be wrong with a container.

use super::Kind;

/// Why a container, or a member of one, cannot be read or changed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The bytes are of no known format.
    #[error("this is not a zip file, a PyInstaller program or a py2exe program")]
    NotAContainer,
    /// The bytes are of a format that is known by its signature, and not read.
    #[error("this is {0}; pyasm opens zip files, PyInstaller programs and py2exe programs")]
    Foreign(&'static str),
    /// The container's tables make no sense.
    #[error("this is a damaged {0}: {1}")]
    Damaged(Kind, Damage),
    /// Several members claim the same bytes.
    #[error("members of the container overlap")]
    Overlap,
    /// No member has the name.
    #[error("the container has no such member; `pyasm list` shows what it has")]
    NoSuchMember,
    /// The member's own bytes make no sense.
    #[error("the member is damaged: {0}")]
    DamagedMember(#[from] Damage),
    /// The member is encrypted, in the way that is named.
    #[error("the member is encrypted with {0}")]
    Encrypted(&'static str),
    /// The member is compressed by the method that is named.
    #[error("the member is compressed with {0}, which Python does not import from and pyasm does not unpack")]
    UnknownMethod(&'static str),
    /// The member inflates past this many bytes: see [`max_inflated_size`](crate::limits::max_inflated_size).
    #[error("the member inflates past its limit of {} MiB", .0 >> 20)]
    TooLarge(usize),
    /// The new content of a module would crash the program's interpreter, whose version is named.
    #[error("the program needs a .pyc file of {0} here")]
    WrongVersion(String),
    /// This kind of container takes no new members.
    #[error("there is no such member to replace, and none can be added to a {0}")]
    CannotAdd(Kind),
    /// A new member's name could lead out of a folder.
    #[error("a member cannot have this name")]
    UnsafeName,
    /// The member is a script of a py2exe program.
    #[error("a script in a py2exe program's resources can be read, but not replaced")]
    ReadOnlyScript,
    /// The container is a macOS program.
    #[error("a macOS program can be read, but not changed, since that would break its signature")]
    SignedProgram,
    /// A count or an offset would outgrow its field.
    #[error("the container's format has no room for the change")]
    Full,
    /// The change to the member that is named failed.
    #[error("{0}: {1}")]
    InMember(String, Box<Error>),
}

/// A place in a container where the bytes make no sense.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("offset {offset}: {cause}")]
pub struct Damage {
    /// The offset in the container.
    pub offset: u64,
    /// What is wrong there.
    pub cause: String,
}

impl Damage {
    pub(crate) fn at(offset: u64, cause: impl Into<String>) -> Self {
        Self { offset, cause: cause.into() }
    }
}
