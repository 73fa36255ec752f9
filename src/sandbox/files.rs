//! The requests that name a path, each under the right that it needs.

use std::fs::{File, FileTimes};
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::{Component, Path};
use std::time::{Duration, UNIX_EPOCH};

use cap_std::fs::{Dir, DirBuilder, DirBuilderExt, Metadata, MetadataExt};
use cap_std::fs::{OpenOptions, OpenOptionsExt, Permissions, PermissionsExt};

use super::grants::{Grants, LOOK, Right};
use vm::host::{Answer, Fault, Reply, Status};

const READ: &[Right] = &[Right::Read];
const WRITE: &[Right] = &[Right::Write];
/// A program sets no set-user-ID, set-group-ID or sticky bit.
const PLAIN_PERMISSIONS: u32 = 0o777;

/// The rights that allow importing a path: any file where reading is granted, and otherwise only code.
fn code_rights(path: &Path) -> &'static [Right] {
    let is_code = path.extension().is_some_and(|found| ["py", "pyc", "pyasm"].iter().any(|known| found == *known));
    if is_code { &[Right::Import, Right::Read] } else { READ }
}

pub fn open(grants: &Grants, path: &Path, flags: i32, permissions: u32) -> Result<File, Fault> {
    let has = |flag| flags & flag != 0;
    let (reads, writes) = (flags & libc::O_ACCMODE != libc::O_WRONLY, has(libc::O_ACCMODE));
    if path == Path::new("/dev/null") || (!writes && path == Path::new("/dev/urandom")) {
        return Ok(File::options().read(reads).write(writes).open(path)?);
    }
    let changes = writes || has(libc::O_CREAT | libc::O_TRUNC);
    if reads && changes {
        permit(grants, READ, path)?;
    }
    let passed = libc::O_CREAT | libc::O_EXCL | libc::O_TRUNC | libc::O_APPEND | libc::O_NOFOLLOW | libc::O_DIRECTORY;
    let mut options = OpenOptions::new();
    // Without `O_NONBLOCK`, opening a named pipe would wait beyond any limit.
    options.read(reads).write(writes).custom_flags(flags & passed | libc::O_NONBLOCK | libc::O_NOCTTY);
    options.create(writes && has(libc::O_CREAT)).mode(permissions & PLAIN_PERMISSIONS);
    let rights = if changes { WRITE } else { READ };
    Ok(grants.within(rights, path, |folder, path| folder.open_with(path, &options))?.into_std())
}

/// Fails unless the path lies under one of the rights, whether or not a file is there.
fn permit(grants: &Grants, rights: &[Right], path: &Path) -> Result<(), Fault> {
    match grants.within(rights, path, |folder, path| folder.metadata(path)) {
        Ok(_) | Err(Fault::System(libc::ENOENT)) => Ok(()),
        Err(fault) => Err(fault),
    }
}

pub fn open_code(grants: &Grants, path: &Path) -> Result<File, Fault> {
    let mut options = OpenOptions::new();
    options.read(true).custom_flags(libc::O_NONBLOCK);
    Ok(grants.within(code_rights(path), path, |folder, path| folder.open_with(path, &options))?.into_std())
}

pub fn find_code(grants: &Grants, path: &Path) -> Answer {
    let metadata = grants.within(&[Right::Import, Right::Read], path, |folder, path| folder.metadata(path))?;
    if !metadata.is_dir() && code_rights(path) == READ {
        permit(grants, READ, path)?;
    }
    Ok(describe(&metadata))
}

pub fn describe(metadata: &Metadata) -> Reply {
    let seconds = |whole: i64, nanoseconds: i64| whole as f64 + nanoseconds as f64 * 1e-9;
    Reply::Status(Box::new(Status {
        mode: metadata.mode(),
        size: metadata.size(),
        times: [
            seconds(metadata.atime(), metadata.atime_nsec()),
            seconds(metadata.mtime(), metadata.mtime_nsec()),
            seconds(metadata.ctime(), metadata.ctime_nsec()),
        ],
        identity: [metadata.ino(), metadata.dev(), metadata.nlink(), metadata.uid().into(), metadata.gid().into()],
        storage: [metadata.blksize(), metadata.blocks(), metadata.rdev()],
    }))
}

pub fn status(grants: &Grants, path: &Path, follows_link: bool) -> Answer {
    let look =
        |folder: &Dir, path: &Path| if follows_link { folder.metadata(path) } else { folder.symlink_metadata(path) };
    Ok(describe(&grants.within(LOOK, path, look)?))
}

pub fn access(grants: &Grants, path: &Path, uses: u32) -> Answer {
    let metadata = grants.within(LOOK, path, |folder, path| folder.metadata(path))?;
    for (wanted, rights) in [(libc::R_OK, READ), (libc::W_OK, WRITE)] {
        if uses & wanted as u32 != 0 {
            permit(grants, rights, path)?;
        }
    }
    let is_own = metadata.uid() == rustix::process::getuid().as_raw();
    let allowed = metadata.mode() >> if is_own { 6 } else { 0 };
    if uses & !allowed & 0o7 == 0 { Ok(Reply::Done) } else { Err(Fault::System(libc::EACCES)) }
}

pub fn list(grants: &Grants, path: &Path) -> Answer {
    let names =
        |folder: &Dir, path: &Path| folder.read_dir(path)?.map(|entry| Ok(entry?.file_name().into_vec())).collect();
    grants.within(READ, path, names).map(Reply::Names)
}

pub fn read_link(grants: &Grants, path: &Path) -> Answer {
    let target = grants.within(READ, path, |folder, path| folder.read_link_contents(path))?;
    Ok(Reply::Bytes(target.into_os_string().into_vec()))
}

pub fn change(grants: &Grants, path: &Path, action: impl FnMut(&Dir, &Path) -> io::Result<()>) -> Answer {
    grants.within(WRITE, path, action).map(|()| Reply::Done)
}

pub fn make_folder(grants: &Grants, path: &Path, permissions: u32) -> Answer {
    change(grants, path, |folder, path| {
        folder.create_dir_with(path, DirBuilder::new().mode(permissions & PLAIN_PERMISSIONS))
    })
}

/// Gives a file a new name, unless that would let the program read what it could only write.
pub fn relink(
    grants: &Grants,
    from: &Path,
    to: &Path,
    action: fn(&Dir, &Path, &Dir, &Path) -> io::Result<()>,
) -> Answer {
    let is_readable = |path: &Path| permit(grants, READ, &path.with_file_name(".")).is_ok();
    if is_readable(to) && !is_readable(from) {
        return Err(Fault::ReadRefused);
    }
    change(grants, from, |source, from| {
        grants.within(WRITE, to, |target, to| action(source, from, target, to)).map_err(|fault| match fault {
            Fault::System(number) => io::Error::from_raw_os_error(number),
            _ => io::ErrorKind::PermissionDenied.into(),
        })
    })
}

/// A link may only point downwards: wherever it is moved to, it then leads no other program out of the folder.
pub fn symbolic_link(grants: &Grants, target: &Path, link: &Path) -> Answer {
    if target.components().any(|component| matches!(component, Component::RootDir | Component::ParentDir)) {
        return Err(Fault::System(libc::EPERM));
    }
    change(grants, link, |folder, link| folder.symlink(target, link))
}

pub fn set_permissions(grants: &Grants, path: &Path, permissions: u32) -> Answer {
    let permissions = Permissions::from_mode(permissions & PLAIN_PERMISSIONS);
    change(grants, path, |folder, path| folder.set_permissions(path, permissions.clone()))
}

pub fn set_times(grants: &Grants, path: &Path, [accessed, modified]: [f64; 2]) -> Answer {
    let moment = |seconds: f64| {
        let distance = Duration::try_from_secs_f64(seconds.abs()).ok()?;
        if seconds < 0.0 { UNIX_EPOCH.checked_sub(distance) } else { UNIX_EPOCH.checked_add(distance) }
    };
    let (accessed, modified) = moment(accessed).zip(moment(modified)).ok_or(Fault::System(libc::EINVAL))?;
    let times = FileTimes::new().set_accessed(accessed).set_modified(modified);
    let mut options = OpenOptions::new();
    options.read(true).custom_flags(libc::O_NONBLOCK);
    change(grants, path, |folder, path| folder.open_with(path, &options)?.into_std().set_times(times))
}
