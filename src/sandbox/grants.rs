//! Which folders a program may use, and the way from a path to a place inside one.

use std::io;
use std::path::{Component, Path, PathBuf};

use cap_std::fs::Dir;

use vm::host::Fault;

/// What a program may do in a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Right {
    /// Import modules.
    Import,
    /// List folders, read files and import modules.
    Read,
    /// Make, change and remove files and folders.
    Write,
}

/// Any of these rights lets a program see that a file is there.
pub const LOOK: &[Right] = &[Right::Read, Right::Write];

struct Grant {
    right: Right,
    /// The absolute path as the user gave it, and the one without symbolic links.
    spellings: [PathBuf; 2],
    folder: Dir,
}

pub struct Grants {
    grants: Vec<Grant>,
    working_folder: PathBuf,
}

impl Grants {
    pub fn new() -> Self {
        Self { grants: Vec::new(), working_folder: std::env::current_dir().unwrap_or_else(|_| "/".into()) }
    }

    pub fn add(&mut self, right: Right, path: &Path) -> io::Result<()> {
        let folder = Dir::open_ambient_dir(path, cap_std::ambient_authority())?;
        self.grants.push(Grant { right, spellings: [self.absolute(path), path.canonicalize()?], folder });
        Ok(())
    }

    pub fn working_folder(&self) -> &Path {
        &self.working_folder
    }

    pub fn change_folder(&mut self, path: &Path) -> Result<(), Fault> {
        let wanted = self.absolute(path);
        // A program may always go back to where it started.
        if !std::env::current_dir().is_ok_and(|start| start == wanted) {
            self.within(LOOK, path, |folder, path| folder.open_dir(path))?;
        }
        self.working_folder = wanted;
        Ok(())
    }

    /// With `.` and `..` worked out from the text alone.
    fn absolute(&self, path: &Path) -> PathBuf {
        let mut absolute = self.working_folder.clone();
        path.components().for_each(|component| step(&mut absolute, component));
        absolute
    }

    /// Applies `action` to a granted folder and the rest of `path`, trying each grant that the path passes through.
    ///
    /// The text of the path only picks the grant. Staying inside it is up to `Dir`, which follows the rest.
    pub fn within<T>(
        &self,
        rights: &[Right],
        path: &Path,
        mut action: impl FnMut(&Dir, &Path) -> io::Result<T>,
    ) -> Result<T, Fault> {
        match path.as_os_str().len() {
            0 => return Err(Fault::System(libc::ENOENT)),
            len if len >= libc::PATH_MAX as usize => return Err(Fault::System(libc::ENAMETOOLONG)),
            _ => {}
        }
        let whole = self.working_folder.join(path);
        let (mut components, mut reached) = (whole.components(), PathBuf::new());
        while let Some(component) = components.next() {
            step(&mut reached, component);
            let grants = self.grants.iter().filter(|grant| rights.contains(&grant.right));
            for grant in
                grants.filter(|grant| grant.spellings.iter().any(|known| known.as_os_str() == reached.as_os_str()))
            {
                let mut rest = components.as_path().to_owned();
                if rest.as_os_str().is_empty() {
                    rest.push(".");
                } else if path.as_os_str().as_encoded_bytes().ends_with(b"/") {
                    rest.push("");
                }
                match action(&grant.folder, &rest) {
                    Err(error) if leads_outside(&error) => {}
                    outcome => return Ok(outcome?),
                }
            }
        }
        Err(if rights.contains(&Right::Read) { Fault::ReadRefused } else { Fault::WriteRefused })
    }
}

fn step(path: &mut PathBuf, component: Component) {
    match component {
        Component::ParentDir => _ = path.pop(),
        Component::CurDir => {}
        _ => path.push(component),
    }
}

/// cap-std's refusal is the one that comes with no `errno`.
pub fn leads_outside(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::PermissionDenied && error.raw_os_error().is_none()
}
