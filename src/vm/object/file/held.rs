//! The output that buffers hold back. All of it is delivered at the end of the run, even if a limit brings that about.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use crate::host::ask;
use crate::prelude::*;

/// A buffer that can be emptied without running Python code.
pub trait HeldOutput {
    fn deliver(&self) -> Result<()>;

    fn discard(&self);
}

#[derive(Default)]
struct Buffers(RefCell<Vec<Weak<dyn HeldOutput>>>);

pub fn register<T: HeldOutput + 'static>(buffer: &Rc<T>) {
    let buffers = state::<Buffers>();
    let mut all = buffers.0.borrow_mut();
    if all.len() == all.capacity() {
        all.retain(|buffer| buffer.strong_count() > 0);
        let living = all.len();
        all.reserve(living);
    }
    all.push(Rc::<T>::downgrade(buffer));
}

fn living() -> Vec<Rc<dyn HeldOutput>> {
    state::<Buffers>().0.borrow().iter().filter_map(Weak::upgrade).collect()
}

/// Says whether all of it arrived.
pub fn deliver_all() -> bool {
    let mut is_complete = true;
    for buffer in living() {
        if let Err(error) = buffer.deliver()
            && let Some([_, reason]) = error.raised().value.get::<Tuple>().map(|arguments| &arguments[..])
            && let Some(reason) = reason.get::<Str>()
        {
            is_complete = false;
            _ = ask::write_all(2, format!("close failed at exit: {reason}\n").as_bytes(), &IO_ERROR);
        }
    }
    is_complete
}

/// Drops it, as `os._exit` does.
pub fn discard_all() {
    living().iter().for_each(|buffer| buffer.discard());
}
