//! Finding one's way through other people's bytecode, of any version.
//!
//! | To | Use |
//! |---|---|
//! | Remove obfuscation | [`clean::clean`] |
//! | Find constants and names | [`grep::Pattern`] |
//! | Compare two modules | [`diff::diff`] |
//! | Recover shuffled opcodes | [`opcode_map::Recovery`] |

pub mod clean;
pub mod diff;
pub mod grep;
pub mod limits;
mod names;
pub mod opcode_map;
