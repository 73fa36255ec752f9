//! The verifier, for whole files.

use std::sync::Arc;

use super::flow::{Finding, Flow, Problem};
use super::marshal::Field;
use super::{Code, Opcodes, Pyc, PycError, Target};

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
        let findings = findings(code, &opcodes);
        all.extend((!findings.is_empty()).then(|| CodeFindings { code: code.clone(), findings }));
    }
    Ok(all)
}

fn findings(code: &Code, opcodes: &Opcodes) -> Vec<Finding> {
    let Flow { mut findings, max_depth, .. } = Flow::of(code, opcodes);
    if Field::StackSize.exists_in(opcodes.version()) && code.stack_size < max_depth {
        let problem = Problem::SmallStack { declared: code.stack_size, needed: max_depth };
        findings.insert(0, Finding { offset: 0, problem });
    }
    findings
}
