//! All that differs between systems in handling files.

use std::path::{Path, PathBuf};

pub use system::*;

/// A standard stream.
pub enum Stream {
    Input,
    Output,
    Error,
}

/// A path as the system's usual file system compares it.
pub fn fold_case(path: &Path) -> PathBuf {
    if cfg!(any(windows, target_os = "macos")) { path.to_string_lossy().to_lowercase().into() } else { path.to_owned() }
}

#[cfg(unix)]
mod system {
    use std::fs::{self, File, Metadata, OpenOptions, Permissions};
    use std::io;
    use std::mem::MaybeUninit;
    use std::os::fd::AsFd;
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
    use std::path::Path;
    use std::sync::Arc;

    use signal_hook::consts::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};

    use super::Stream;

    /// What two names of one file have in common.
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    pub struct FileId {
        device: u64,
        inode: u64,
    }

    impl FileId {
        pub fn new(_: &Path, metadata: &Metadata) -> Option<Self> {
            Some(Self::of(metadata))
        }

        fn of(metadata: &Metadata) -> Self {
            Self { device: metadata.dev(), inode: metadata.ino() }
        }

        fn from_metadata(metadata: io::Result<Metadata>) -> Option<Self> {
            metadata.ok().as_ref().map(Self::of)
        }
    }

    impl Stream {
        /// The file that the stream is connected to.
        pub fn file(self) -> Option<FileId> {
            let descriptor = match self {
                Self::Input => io::stdin().as_fd().try_clone_to_owned(),
                Self::Output => io::stdout().as_fd().try_clone_to_owned(),
                Self::Error => io::stderr().as_fd().try_clone_to_owned(),
            };
            FileId::from_metadata(File::from(descriptor.ok()?).metadata())
        }
    }

    /// Whether a path such as `/dev/fd/3` stands for a file that a process has open.
    pub fn names_descriptor(path: &Path) -> bool {
        path.parent().is_some_and(|folder| folder == "/dev/fd" || folder.starts_with("/proc") && folder.ends_with("fd"))
    }

    pub fn create_new(path: &Path, is_private: bool) -> io::Result<File> {
        OpenOptions::new().write(true).create_new(true).mode(if is_private { 0o600 } else { 0o666 }).open(path)
    }

    /// Gives a file the owner, group and permissions of another. Where the owner or the group cannot be kept, the new
    /// one gets none of the old one's special rights.
    pub fn copy_access(path: &Path, old: &Metadata, new: &File) -> io::Result<()> {
        const SET_USER_ID: u32 = 0o4000;
        const SET_GROUP_ID: u32 = 0o2000;
        const GROUP: u32 = 0o070;
        const OTHERS: u32 = 0o007;
        let mut mode = old.mode();
        if fchown(new, Some(old.uid()), None).is_err() {
            mode &= !SET_USER_ID;
        }
        if fchown(new, None, Some(old.gid())).is_err() {
            mode = (mode & !(SET_GROUP_ID | GROUP)) | ((mode & OTHERS) << 3);
        }
        // Not every file system has attributes.
        _ = copy_attributes(path, new);
        new.set_permissions(Permissions::from_mode(mode))
    }

    /// Copies the access control list and the user's own attributes. Others, such as capabilities, vouch for the old
    /// content.
    #[cfg(target_os = "linux")]
    fn copy_attributes(path: &Path, new: &File) -> io::Result<()> {
        use rustix::fs::{XattrFlags, fsetxattr, getxattr, getxattr_query, listxattr, listxattr_query};
        let mut names = vec![0; listxattr_query(path)?];
        let length = listxattr(path, &mut names[..])?;
        for name in names[..length].split(|&byte| byte == 0) {
            if name == b"system.posix_acl_access" || name.starts_with(b"user.") {
                let mut value = vec![0; getxattr_query(path, name)?];
                let length = getxattr(path, name, &mut value[..])?;
                fsetxattr(new, name, &value[..length], XattrFlags::empty())?;
            }
        }
        Ok(())
    }

    #[cfg(not(target_os = "linux"))]
    fn copy_attributes(_: &Path, _: &File) -> io::Result<()> {
        Ok(())
    }

    pub fn copy_right_to_run(from: &Path, to: &Path) -> io::Result<()> {
        const EXECUTE: u32 = 0o111;
        let mode = fs::metadata(to)?.mode() | (fs::metadata(from)?.mode() & EXECUTE);
        fs::set_permissions(to, Permissions::from_mode(mode))
    }

    /// Waits until no other pyasm is changing the file, and keeps them waiting until the result is dropped.
    pub fn lock(path: &Path) -> io::Result<Option<File>> {
        loop {
            let file = File::open(path)?;
            // Some file systems have no locks. And whoever held this one may have put a new file at the path.
            if file.lock().is_err()
                || FileId::from_metadata(file.metadata()) == FileId::from_metadata(fs::metadata(path))
            {
                return Ok(Some(file));
            }
        }
    }

    /// The signals that would end the process. One that is ignored, as under `nohup`, must stay so.
    pub fn ending_signals() -> impl Iterator<Item = i32> {
        [SIGHUP, SIGINT, SIGQUIT, SIGALRM, SIGTERM, SIGXCPU].into_iter().filter(|&signal| has_default_action(signal))
    }

    #[allow(unsafe_code)]
    fn has_default_action(signal: i32) -> bool {
        let mut action = MaybeUninit::<libc::sigaction>::zeroed();
        // SAFETY: with no new action, the call only fills in `action`. All zeros is a valid value of that struct too.
        let action = unsafe {
            libc::sigaction(signal, std::ptr::null(), action.as_mut_ptr());
            action.assume_init()
        };
        action.sa_sigaction == libc::SIG_DFL
    }

    /// Makes a write past `ulimit -f` an error like any other, in place of the end of the process.
    pub fn survive_file_size_limit() {
        _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
    }
}

#[cfg(not(unix))]
mod system {
    use std::fs::{File, Metadata};
    use std::io;
    use std::path::{Path, PathBuf};

    use signal_hook::consts::{SIGINT, SIGTERM};

    use super::Stream;

    /// What two names of one file have in common.
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    pub struct FileId(PathBuf);

    impl FileId {
        pub fn new(path: &Path, _: &Metadata) -> Option<Self> {
            path.canonicalize().ok().map(Self)
        }
    }

    impl Stream {
        /// Windows itself refuses to replace a file that the shell has open.
        pub fn file(self) -> Option<FileId> {
            None
        }
    }

    pub fn names_descriptor(_: &Path) -> bool {
        false
    }

    /// A new file inherits its folder's access rights.
    pub fn create_new(path: &Path, _is_private: bool) -> io::Result<File> {
        File::create_new(path)
    }

    pub fn copy_access(_: &Path, old: &Metadata, new: &File) -> io::Result<()> {
        new.set_permissions(old.permissions())
    }

    /// A file's extension decides whether it can be run.
    pub fn copy_right_to_run(_: &Path, _: &Path) -> io::Result<()> {
        Ok(())
    }

    /// A lock would keep this process too from reading and replacing the file.
    pub fn lock(_: &Path) -> io::Result<Option<File>> {
        Ok(None)
    }

    pub fn ending_signals() -> impl Iterator<Item = i32> {
        [SIGINT, SIGTERM].into_iter()
    }

    /// There is no such limit.
    pub fn survive_file_size_limit() {}
}
