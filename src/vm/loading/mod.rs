//! Where code objects come from: marshal data, the compiler hook, and the copies that `--dump-code` keeps.

pub mod compilation;
pub mod constants;
pub mod dump;
