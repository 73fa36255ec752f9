//! What cleaning did, and what it left alone.

use std::fmt;

use bytecode::edit::{BuildError, InstructionList};
use bytecode::{Control, Version};

/// What cleaning did to a module. It prints as a list such as `12 bytes of junk dropped, 1 trap removed`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Report {
    /// How many code objects changed in any way.
    pub changed_code_objects: usize,
    /// The bytes that were no instructions, and never ran.
    pub junk_bytes: usize,
    /// The instructions that started inside others.
    pub overlaps: usize,
    /// The branches that could go only one way.
    pub folded_branches: usize,
    /// The exceptions that were raised only to be caught.
    pub traps: usize,
    /// How many fewer unconditional jumps there are.
    pub jumps: usize,
    /// How many fewer other instructions there are.
    pub instructions: usize,
    /// The code objects whose blocks were put back in order.
    pub reordered_code_objects: usize,
    /// The variables that got a readable name, counted once in each code object.
    pub renamed_variables: usize,
    /// The code objects that keep their instructions though they may be obfuscated, by qualified name.
    pub left_alone: Vec<(String, Obstacle)>,
}

/// Why cleaning could not be proved safe.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    /// The module uses this attribute of code or of frames, so nothing in it is changed.
    #[error("the module may read its own code, since it uses `{0}`")]
    ReadsOwnCode(&'static str),
    /// The module opens its own file, so nothing in it is changed.
    #[error("the module may read its own file")]
    ReadsOwnFile,
    /// The module sets a trace function, and a compiler may have made the code as it is.
    #[error("the module may watch its own lines, since it uses `settrace`")]
    TracesLines,
    /// A branch whose outcome is not known leads to this offset, where no instruction can run.
    #[error("nothing proves that control never reaches the junk at offset {0}")]
    ReachesJunk(usize),
    /// Two paths reach one instruction with different loops or `try` blocks open.
    #[error("paths meet with different blocks open")]
    TangledBlocks,
    /// The verifier would find this fault.
    #[error("a fault would remain: {0}")]
    Fault(String),
    /// The instructions cannot be encoded.
    #[error(transparent)]
    Unbuildable(BuildError),
}

impl Report {
    pub(super) fn count_removed(&mut self, before: &InstructionList, after: &InstructionList, version: Version) {
        let count = |list: &InstructionList, jumps: bool| {
            list.steps().filter(|step| (step.op.control_in(version) == Control::Jump) == jumps).count()
        };
        self.jumps = count(before, true).saturating_sub(count(after, true));
        self.instructions = count(before, false).saturating_sub(count(after, false));
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.junk_bytes += other.junk_bytes;
        self.overlaps += other.overlaps;
        self.folded_branches += other.folded_branches;
        self.traps += other.traps;
        self.jumps += other.jumps;
        self.instructions += other.instructions;
        self.reordered_code_objects += other.reordered_code_objects;
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let changes = [
            (self.junk_bytes, "byte of junk", "bytes of junk", "dropped"),
            (self.overlaps, "overlapping instruction", "overlapping instructions", "split"),
            (self.folded_branches, "fixed branch", "fixed branches", "folded"),
            (self.traps, "trap", "traps", "removed"),
            (self.jumps, "jump", "jumps", "removed"),
            (self.instructions, "needless instruction", "needless instructions", "removed"),
            (self.reordered_code_objects, "code object", "code objects", "put in order"),
            (self.renamed_variables, "variable", "variables", "renamed"),
        ];
        let phrase = |(count, one, many, verb)| format!("{count} {} {verb}", if count == 1 { one } else { many });
        let phrases: Vec<String> = changes.into_iter().filter(|&(count, ..)| count > 0).map(phrase).collect();
        match self.changed_code_objects {
            0 => formatter.write_str("nothing changed"),
            _ if phrases.is_empty() => formatter.write_str("jumps straightened"),
            _ => formatter.write_str(&phrases.join(", ")),
        }
    }
}
