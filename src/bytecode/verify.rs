//! The verifier, for whole files.

use std::sync::Arc;

use super::flow::{Finding, Flow, Piece, Problem};
use super::marshal::{self, Field, Observer, Part, TypeCode};
use super::{Code, Opcodes, Pyc, PycError, Target, Version};

/// What the verifier found in one code object.
#[derive(Debug, Clone)]
pub struct CodeFindings {
    /// The code object.
    pub code: Arc<Code>,
    /// Its faults and notes, by offset.
    pub findings: Vec<Finding>,
}

/// Checks the reachable code of a `.pyc` file. Gives the code objects with any fault or note, parents first.
///
/// ```
/// use pyasm::bytecode::Target;
///
/// let target = Target::default();
/// let pyc = pyasm::assemble(".unchecked\nNOP\nRETURN_VALUE", "bad.pyasm", &target)?.bytes;
/// let finding = &pyasm::verify(&pyc, &target)?[0].findings[0];
/// assert!(finding.problem.is_fault());
/// assert_eq!(finding.offset, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn verify(bytes: &[u8], target: &Target) -> Result<Vec<CodeFindings>, PycError> {
    let pyc = Pyc::read(bytes, target)?;
    let opcodes = target.opcodes(pyc.version)?;
    let (mut pending, mut all) = (vec![&pyc.code], Vec::new());
    while let Some(code) = pending.pop() {
        pending.extend(code.nested().into_iter().rev());
        let mut findings = findings(code, &opcodes);
        if Arc::ptr_eq(code, &pyc.code) && has_refused_int64(&pyc, bytes) {
            findings.insert(0, Finding { offset: 0, problem: Problem::RefusedInt64(pyc.version) });
        }
        if !findings.is_empty() {
            all.push(CodeFindings { code: code.clone(), findings });
        }
    }
    Ok(all)
}

fn findings(code: &Code, opcodes: &Opcodes) -> Vec<Finding> {
    let Flow { mut findings, max_depth, layout, .. } = Flow::of(code, opcodes);
    let version = opcodes.version();
    if version < Version::V1_5 {
        let live = layout.pieces.iter().filter(|piece| matches!(piece, Piece::Live(_))).filter_map(Piece::instruction);
        if let Some(found) = live.chain(&layout.overlapping).find(|found| found.op.is_retired_in(version)) {
            findings.push(Finding { offset: found.offset, problem: Problem::Retired { op: found.op, version } });
            findings.sort_by_key(|finding| finding.offset);
        }
    }
    if Field::StackSize.exists_in(version) && code.stack_size < max_depth {
        let problem = Problem::SmallStack { declared: code.stack_size, needed: max_depth };
        findings.insert(0, Finding { offset: 0, problem });
    }
    findings
}

/// 3.4 dropped the type, and 3.6 took it back. Our reader takes it in all of them, so that such a file can be mended.
fn has_refused_int64(pyc: &Pyc, bytes: &[u8]) -> bool {
    struct Search(bool);
    impl Observer for Search {
        fn see(&mut self, _: usize, part: Part<'_>) {
            self.0 |= matches!(part, Part::Leaf(TypeCode::Int64, _));
        }
    }
    let mut search = Search(false);
    matches!(pyc.version, Version::V3_4 | Version::V3_5)
        && marshal::read_observed(bytes, pyc.header.len(), pyc.version, &mut search).is_ok()
        && search.0
}
