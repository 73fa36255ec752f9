//! Tells the version of a file from its content, where no magic number does.

use super::{Pyc, PycError, cut_short};
use crate::flow::Flow;
use crate::literal::as_plain_text;
use crate::{Code, Header, Opcodes, Target, Version, positions, usual};

/// The file as read by one version, in which it is sound.
struct Candidate {
    pyc: Pyc,
    opcodes: Opcodes,
    oddities: Oddities,
}

/// How far a file is from what its version's compiler writes. The code counts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Oddities {
    in_code: usize,
    in_marshal_data: usize,
}

impl Pyc {
    pub(super) fn is_sound(&self, target: &Target) -> bool {
        let is_sound = |opcodes| self.code.walk().all(|code| Flow::of(code, &opcodes).faults().next().is_none());
        target.opcodes(self.version).is_ok_and(is_sound)
    }

    /// Reads a file with no known magic as 2.7 if that makes sound code of it, or else as the version whose compiler
    /// most likely wrote it. Versions that are just as likely must read the same instructions.
    pub(super) fn guess(bytes: &[u8], target: &Target) -> Result<Self, PycError> {
        let read_sound = |version| Self::read_as(bytes, version).ok().filter(|pyc| pyc.is_sound(target));
        if let Some(pyc) = read_sound(Version::V2_7) {
            return Ok(pyc);
        }
        let mut candidates = Vec::new();
        for pyc in Version::ALL.iter().copied().filter_map(read_sound) {
            let opcodes = target.opcodes(pyc.version)?;
            candidates.push(Candidate { oddities: Oddities::of(&pyc, bytes, &opcodes), pyc, opcodes });
        }
        let fewest = candidates.iter().map(|candidate| candidate.oddities).min();
        candidates.retain(|candidate| Some(candidate.oddities) == fewest);

        let newest_cpython =
            candidates.iter().max_by_key(|Candidate { pyc, .. }| (!pyc.version.is_pypy(), pyc.version));
        match newest_cpython {
            Some(chosen) if candidates.iter().all(|other| other.instructions().eq(chosen.instructions())) => {
                Ok(chosen.pyc.clone())
            }
            None if as_plain_text(bytes).is_some() => Err(PycError::Text),
            None if bytes.len() < Header::size(Version::V2_7) => Err(cut_short(bytes)),
            _ => Err(PycError::UnknownVersion(candidates.iter().map(|candidate| candidate.pyc.version).collect())),
        }
    }
}

impl Candidate {
    /// The mnemonic, the offset and the target of every instruction.
    fn instructions(&self) -> impl Iterator<Item = (&'static str, usize, Option<usize>)> {
        let instructions = self.pyc.code.walk().flat_map(|code| self.opcodes.instructions(&code.bytecode));
        instructions.map(|instruction| (instruction.op.name(), instruction.offset, instruction.target()))
    }
}

impl Oddities {
    fn of(pyc: &Pyc, bytes: &[u8], opcodes: &Opcodes) -> Self {
        let in_code = |code: &Code| {
            let flow = Flow::of(code, opcodes);
            let has_odd_stack = code.stack_size != usual::stack_size(code, &flow, pyc.version);
            let has_odd_lines = positions::exact_marks(code, opcodes).is_none();
            flow.findings.len() + usize::from(has_odd_stack) + usize::from(has_odd_lines)
        };
        Self {
            in_code: pyc.code.walk().map(in_code).sum(),
            in_marshal_data: pyc.details(bytes).map_or(usize::MAX, |details| details.len()),
        }
    }
}
