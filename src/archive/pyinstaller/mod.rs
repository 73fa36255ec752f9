//! PyInstaller's programs. Behind the bootloader lies a package of scripts and files, and in that a PYZ archive of
//! modules.

mod package;
mod pyz;

pub use package::{Package, find_cookie};
pub use pyz::{PYZ_SIGNATURE, Pyz};
