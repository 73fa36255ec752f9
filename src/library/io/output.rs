//! What a buffer holds back. Over a plain file it arrives even if a limit ends the run, when no `close` is called.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::raw::RawFile;
use vm::host::{Descriptor, ask};
use vm::object::file::held::{self, HeldOutput};
use vm::prelude::*;

#[derive(Default)]
pub struct Output {
    pub bytes: RefCell<Vec<u8>>,
    /// That of the file below, for as long as it is open.
    descriptor: RefCell<Rc<Cell<Option<Descriptor>>>>,
}

impl Output {
    pub fn restart(self: &Rc<Self>, file: Option<&RawFile>) {
        self.bytes.take();
        self.descriptor.replace(file.map(|file| file.descriptor.clone()).unwrap_or_default());
        held::register(self);
    }

    pub fn len(&self) -> usize {
        self.bytes.borrow().len()
    }

    fn descriptor(&self) -> Option<Descriptor> {
        self.descriptor.borrow().get()
    }
}

impl HeldOutput for Output {
    fn deliver(&self) -> Result<()> {
        self.descriptor().map_or(Ok(()), |descriptor| ask::write_all(descriptor, &self.bytes.take(), &IO_ERROR))
    }

    fn discard(&self) {
        self.bytes.take();
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        if let Some(descriptor) = self.descriptor() {
            ask::write_quietly(descriptor, self.bytes.get_mut());
        }
    }
}
