//! Why the sandbox could not carry out a request, and how that looks to the program.

use std::io::{self, ErrorKind};

use vm::host::Fault;

use crate::system;

pub type Result<T> = std::result::Result<T, Error>;

pub enum Error {
    /// Already in the program's terms.
    Guest(Fault),
    /// In those of the operating system.
    System(io::Error),
}

impl Error {
    /// The error that the program sees with this `errno`.
    pub const fn guest(number: i32) -> Self {
        Self::Guest(Fault::System(number))
    }

    pub fn is(&self, number: i32) -> bool {
        self.fault() == Fault::System(number)
    }

    pub fn fault(&self) -> Fault {
        match self {
            Self::Guest(fault) => *fault,
            Self::System(error) => {
                error.raw_os_error().and_then(system::guest_error_number).map_or(error.kind().into(), Fault::System)
            }
        }
    }

    /// Whether cap-std has refused a path for leaving its folder. That refusal comes with no number.
    pub fn leads_outside(&self) -> bool {
        matches!(self, Self::System(error) if error.kind() == ErrorKind::PermissionDenied && error.raw_os_error().is_none())
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::System(error)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Guest(fault)
    }
}
