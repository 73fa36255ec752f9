//! The versions of Python whose bytecode runs here. Each code object has its own, and a few rules follow the main program.

use bytecode::Version;

use super::frame;
use crate::machine::vm;

pub fn can_run(version: Version) -> bool {
    (Version::V2_3..=Version::V2_7).contains(&version)
}

/// That of the main program.
pub fn of_program() -> Version {
    vm().settings.borrow().as_ref().map_or(Version::V2_7, |settings| settings.opcodes.version())
}

/// That of the bytecode which the running code unmarshals or builds, since such bytes do not name one.
///
/// Source is compiled for 2.7 whatever it was written for, so code of 2.7 says nothing about that.
pub fn of_data() -> Version {
    let own = frame::with_frame(0, |frame| frame.code().version());
    own.filter(|&version| version != Version::V2_7).unwrap_or_else(of_program)
}

/// Whether a string can be raised.
pub fn has_string_exceptions() -> bool {
    of_program() < Version::V2_6
}

/// Whether `repr` gives a float 17 digits, not as few as will do, and `round` scales it in binary.
pub fn has_old_floats() -> bool {
    of_program() < Version::V2_7
}
