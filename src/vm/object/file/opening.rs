//! Modes, and opening a file in one.

use std::io::SeekFrom;

use super::FileName;
use crate::guest::errno::EISDIR;
use crate::guest::flags::*;
use crate::host::{Descriptor, Fault, Request};
use crate::prelude::*;

/// What a mode such as `"rb+"` asks for.
#[derive(Clone, Copy, Default)]
pub struct Mode {
    pub(super) flags: i32,
    pub(super) is_binary: bool,
    pub(super) is_universal: bool,
}

impl Mode {
    pub fn parse(text: &[u8]) -> Result<Self> {
        let is_universal = text.contains(&b'U');
        let creation = match text.iter().find(|&&letter| letter != b'U') {
            None if !is_universal => return Err(value_error!("empty mode string")),
            Some(b'w' | b'a') if is_universal => {
                return Err(value_error!("universal newline mode can only be used with modes starting with 'r'"));
            }
            Some(b'w') => O_CREAT | O_TRUNC,
            Some(b'a') => O_CREAT | O_APPEND,
            first if is_universal || first == Some(&b'r') => 0,
            _ => {
                let text = String::from_utf8_lossy(text);
                return Err(value_error!("mode string must begin with one of 'r', 'w', 'a' or 'U', not '{text}'"));
            }
        };
        let one_way = if creation == 0 { O_RDONLY } else { O_WRONLY };
        let access = if text.contains(&b'+') { O_RDWR } else { one_way };
        let exclusive = if text.contains(&b'x') { O_EXCL } else { 0 };
        Ok(Self { flags: creation | access | exclusive, is_binary: text.contains(&b'b'), is_universal })
    }

    pub fn reads(self) -> bool {
        self.flags & O_ACCMODE != O_WRONLY
    }

    pub fn writes(self) -> bool {
        self.flags & O_ACCMODE != O_RDONLY
    }

    pub fn appends(self) -> bool {
        self.flags & O_APPEND != 0
    }
}

pub fn open(name: &Value, mode: Mode) -> Result<Descriptor> {
    let opened = Request::Open(FileName::of(name)?.path(), mode.flags, 0o666).attempt();
    let descriptor = opened.map_err(|fault| fault.raise(&IO_ERROR, Some(name.clone())))?.number() as Descriptor;
    if let Err(error) = prepare(descriptor, name, mode) {
        _ = Request::Close(descriptor).attempt();
        return Err(error);
    }
    Ok(descriptor)
}

/// Fails for a folder, and goes to the end of a file that is to be appended to.
pub fn prepare(descriptor: Descriptor, name: &Value, mode: Mode) -> Result<()> {
    if Request::Describe(descriptor).ask(&OS_ERROR)?.status().is_folder() {
        return Err(Fault::System(EISDIR).raise(&IO_ERROR, Some(name.clone())));
    }
    if mode.appends() && !mode.reads() {
        // A pipe has no end to go to.
        _ = Request::Seek(descriptor, SeekFrom::End(0)).attempt();
    }
    Ok(())
}
