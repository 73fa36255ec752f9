//! Refuses an edit that breaks an instruction which hides in the bytes of others, and so cannot follow it.

use super::encode::Encoded;
use super::link::Linker;
use super::syntax::{Operand, Unit};
use bytecode::Code;
use bytecode::flow::Flow;

const CURE: &str = "keep the size of all between it and its target, or edit what `pyasm clean` makes of the file";

impl<'s> Linker<'s, '_> {
    pub(super) fn check_hidden(&mut self, unit: &Unit<'s>, encoded: &Encoded<'s>, code: &Code, flow: &Flow) {
        for (hidden, host) in unit.hidden.iter().zip(&encoded.hosts) {
            let found = self.program.opcodes.decode(&code.bytecode, host + hidden.displacement as usize);
            let is_intact = found.is_ok_and(|found| {
                found.op == hidden.op
                    && match hidden.operand {
                        Operand::Jump(destination) => found.target() == encoded.offset_of(destination),
                        Operand::Number(argument) => found.argument == argument,
                        _ => false,
                    }
            });
            if !is_intact {
                let message = format!("an edit has broken this hidden {}, which cannot follow it", hidden.op.name());
                self.log.error_with(hidden.at, message, |error| error.with_help(CURE));
            }
        }
        if unit.hidden.is_empty() {
            self.check_undeclared(encoded, flow);
        }
    }

    /// A text without `.hidden` lines tells of an edit only by its labels, which `dis` names after their offsets.
    fn check_undeclared(&mut self, encoded: &Encoded<'s>, flow: &Flow) {
        let Some(jump) = flow.layout.overlapping.iter().find(|inner| inner.target().is_some()) else { return };
        let has_moved = |(offset, name): (usize, &str)| {
            name.strip_prefix('L').and_then(|named| named.parse().ok()).is_some_and(|named: usize| named != offset)
        };
        if let Some(host) = encoded.place_at(jump.offset).filter(|_| encoded.labels().any(has_moved)) {
            let message = format!(
                "an edit has moved the code, and the {} that hides in this instruction cannot follow it",
                jump.op.name()
            );
            let help = "disassemble the file again to get `.hidden` lines that check each edit, or use `pyasm clean`";
            self.log.error_with(host.at, message, |error| error.with_help(help));
        }
    }
}
