//! The list of what a program was refused. A program may swallow the error, so the user is told at the end.

use std::cell::RefCell;
use std::fmt;

use hashbrown::HashSet;

use super::{Fault, Request};
use crate::guest::flags::W_OK;
use crate::limits::{MAX_LISTED_REFUSALS, MAX_REFUSAL_LENGTH};
use crate::prelude::*;
use crate::run::report;
use bytecode::literal::printable;

/// Something that the program asked for and did not get.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Refusal {
    /// What it tried to do, such as `read`, `run` or `connect to`.
    pub action: String,
    /// The path, command line, address or name.
    pub subject: Vec<u8>,
    /// The option of `pyasm run` that grants it, if one does.
    pub option: Option<&'static str>,
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&printable(self.action.as_bytes()))?;
        if !self.subject.is_empty() {
            write!(out, " {}", printable(&self.subject))?;
        }
        write!(out, " ({})", self.option.unwrap_or("no option grants it"))
    }
}

#[derive(Default)]
struct Listed(RefCell<HashSet<Refusal>>);

/// Lists a refusal, unless it is listed already.
pub fn note(action: &str, subject: &[u8], option: Option<&'static str>) {
    let action = action.chars().take(MAX_REFUSAL_LENGTH).collect();
    let refusal = Refusal { action, subject: subject[..subject.len().min(MAX_REFUSAL_LENGTH)].to_vec(), option };
    let listed = state::<Listed>();
    let mut listed = listed.0.borrow_mut();
    if listed.contains(&refusal) {
        return;
    }
    if listed.len() < MAX_LISTED_REFUSALS {
        listed.insert(refusal.clone());
        report::update(|report| report.refused.push(refusal));
    } else {
        report::update(|report| report.unlisted_refusals += 1);
    }
}

/// Lists a request that has failed, if that was for want of a grant.
pub(super) fn note_failure(request: Request<'_>, fault: Fault) {
    use Request::*;
    let option = match fault {
        Fault::ReadRefused => Some("--allow-read"),
        Fault::WriteRefused => Some("--allow-write"),
        Fault::System(_) => return,
    };
    let (action, path) = match request {
        Open(path, ..) if fault == Fault::WriteRefused => ("write", path),
        Access(path, uses) if fault == Fault::WriteRefused && uses & W_OK != 0 => ("write", path),
        Open(path, ..) | OpenCode(path) | ReadLink(path) => ("read", path),
        Status(path) | LinkStatus(path) | Access(path, _) => ("look for", path),
        List(path) => ("list", path),
        ChangeFolder(path) => ("enter", path),
        MakeFolder(path, _) | SymbolicLink(_, path) => ("make", path),
        RemoveFolder(path) | Remove(path) => ("remove", path),
        SetPermissions(path, _) | SetTimes(path, _) => ("change", path),
        Rename(from, to) => return note("rename", &[from, b" to ", to].concat(), option),
        HardLink(from, to) => return note("link", &[from, b" to ", to].concat(), option),
        ReadMember(container, name) => return note("read", &[container, b"/", name].concat(), option),
        _ => return,
    };
    note(action, path, option);
}
