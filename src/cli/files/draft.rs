//! Replacing a file by way of a draft beside it, which no failure and no signal leaves behind.

use std::fs::{Metadata, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, RwLock};

use signal_hook::{flag, low_level};

use super::platform;

/// Puts a new file at a path without links, in one step. It takes over the owner and permissions of the old one.
pub fn replace(path: &Path, old: Option<&Metadata>, bytes: &[u8]) -> io::Result<()> {
    if let Some(old) = old {
        check_writable(path, old)?;
    }
    SIGNALS.deferred(|| {
        let folder = path.parent().unwrap_or(path);
        // Made by hand, because a temporary file is always private to its owner.
        let create = |path: &Path| platform::create_new(path, old.is_some());
        let mut draft = tempfile::Builder::new().prefix(".pyasm").make_in(folder, create)?;
        draft.as_file_mut().write_all(bytes)?;
        if let Some(old) = old {
            platform::copy_access(path, old, draft.as_file())?;
        }
        draft.persist(path)?;
        Ok(())
    })
}

/// Renaming needs no right to the file itself, so that right is asked for here.
fn check_writable(path: &Path, old: &Metadata) -> io::Result<()> {
    if old.permissions().readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    match OpenOptions::new().write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => Err(error),
        _ => Ok(()),
    }
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(Signals::install);

/// Makes the signals that end a process wait until no draft exists.
struct Signals {
    /// Every thread with a draft holds a share.
    drafts: RwLock<()>,
    /// While this is set, a signal takes its usual course at once.
    is_idle: Arc<AtomicBool>,
    /// The number of a signal that came, or 0.
    pending: Arc<AtomicUsize>,
}

impl Signals {
    fn install() -> Self {
        let signals = Self { drafts: RwLock::new(()), is_idle: Arc::new(true.into()), pending: Arc::default() };
        // Without a handler the signal still ends the process, so a failure here is no reason to stop.
        for signal in platform::ending_signals() {
            _ = flag::register_usize(signal, signals.pending.clone(), signal as usize);
            _ = flag::register_conditional_default(signal, signals.is_idle.clone());
        }
        platform::survive_file_size_limit();
        signals
    }

    fn deferred<T>(&self, work: impl FnOnce() -> T) -> T {
        let share = self.drafts.read();
        self.is_idle.store(false, Ordering::SeqCst);
        let result = work();
        drop(share);
        if let Ok(_no_drafts) = self.drafts.try_write() {
            self.is_idle.store(true, Ordering::SeqCst);
        }
        let signal = self.pending.load(Ordering::SeqCst);
        if signal != 0 {
            let _no_drafts = self.drafts.write();
            _ = low_level::emulate_default_handler(signal as i32);
        }
        result
    }
}
