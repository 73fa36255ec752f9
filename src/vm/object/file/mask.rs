//! The permissions that new files lack.

use crate::prelude::*;

/// The permissions that the program has asked to keep from its new files.
#[derive(Default)]
pub struct CreationMask(pub std::cell::Cell<Option<u32>>);

pub fn permissions_for_new_file(wanted: u32) -> u32 {
    wanted & !state::<CreationMask>().0.get().unwrap_or(0)
}
