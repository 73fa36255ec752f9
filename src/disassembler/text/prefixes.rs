//! Decides which `EXTENDED_ARG` prefixes the text must spell out, because the assembler would not add them.

use bytecode::flow::{Layout, Piece};
use bytecode::{Argument, Builder, Code, Instruction, Opcodes, Operand};

/// Whether an instruction has more prefixes than its argument needs, or jumps the wrong way by means of them.
pub fn has_extra(instruction: &Instruction) -> bool {
    let wraps = matches!(instruction.operand(), Operand::Relative | Operand::Backward)
        && instruction.argument.cast_signed() < 0;
    wraps || instruction.prefix_count() > instruction.version.encoding().prefixes_for(instruction.argument).into()
}

/// Whether the other jumps get their prefixes back by themselves. They might all need them only because of each other.
pub fn jumps_settle(code: &Code, opcodes: &Opcodes, layout: &Layout) -> bool {
    let jumps = || layout.instructions().filter(|found| found.operand().is_jump());
    let prefix_bytes: usize = jumps().map(|jump| jump.opcode_offset() - jump.offset).sum();
    let needs_them_anyway = |jump: &Instruction| {
        let least = (jump.argument as usize).saturating_sub(prefix_bytes / opcodes.version().jump_unit());
        usize::from(opcodes.version().encoding().prefixes_for(least as u32)) == jump.prefix_count()
    };
    jumps().all(needs_them_anyway) || laid_out_again(code, opcodes, layout) == *code.bytecode
}

fn laid_out_again(code: &Code, opcodes: &Opcodes, layout: &Layout) -> Vec<u8> {
    let mut builder = Builder::new(opcodes);
    let labels: Vec<_> = (0..=layout.pieces.len()).map(|_| builder.label()).collect();
    let argument = |jump: &Instruction| {
        let target = super::named_target(jump)
            .filter(|&target| target <= code.bytecode.len() && super::can_be_spelt(jump, &code.bytecode))?;
        let index = layout.pieces.partition_point(|piece| piece.range().end <= target);
        let start = layout.pieces.get(index).map_or(target, |piece| piece.range().start);
        Some(Argument::Target(labels[index], (target - start) as u32))
    };
    for (piece, &label) in layout.pieces.iter().zip(&labels) {
        builder.bind(label);
        match Piece::instruction(piece).and_then(|found| Some((found, argument(found)?))) {
            Some((jump, target)) => {
                builder.instruction(jump.op, target, if has_extra(jump) { jump.prefix_count() as u8 } else { 0 })
            }
            None => builder.bytes(&code.bytecode[piece.range()]),
        }
    }
    builder.bind(labels[layout.pieces.len()]);
    builder.finish().bytecode
}
