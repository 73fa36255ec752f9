//! From a generator's instructions to a code object.

use super::Generator;
use crate::instruction::{Instruction, estimated_stack_size};
use crate::peephole;
use crate::scope::{Scope, ScopeKind};
use bytecode::{Builder, Built, Code, Flags, Name, Object, Op, Opcodes, Version, line_table};

impl Generator<'_, '_> {
    pub(super) fn finish(mut self) -> Code {
        let first_line = self.first_line();
        if !self.has_returned {
            self.load_const(Object::None);
            self.emit_return();
        }
        let Self { module, scope, mut instructions, labels, names, locals, .. } = self;
        for jump in instructions.iter_mut().filter(|instruction| instruction.op.operand().is_jump()) {
            jump.argument = labels[jump.argument as usize];
        }
        let stack_size = estimated_stack_size(&instructions);
        let mut consts: Vec<Object> = self.consts.into_iter().map(|constant| constant.0).collect();
        if let Some(folder) = &mut module.folder
            && peephole::applies(&instructions, first_line)
        {
            let none_name = names.get_index_of("None").map(|index| index as u32);
            peephole::optimize(&mut instructions, &mut consts, none_name, folder);
        }
        let built = build(&instructions);
        Code {
            arg_count: scope.positional_count as i32,
            keyword_only_count: 0,
            local_count: locals.len() as i32,
            stack_size,
            flags: flags(scope) | module.future.flags,
            bytecode: built.bytecode.into(),
            consts: consts.into(),
            names: to_names(&names),
            locals: to_names(&locals),
            free_vars: to_names(&scope.free),
            cell_vars: to_names(&scope.cells),
            filename: module.filename.clone(),
            name: scope.name.as_bytes().into(),
            first_line: first_line as i32,
            line_table: line_table::encode(built.lines, first_line as i32).into(),
            ..Code::default()
        }
    }

    /// A module starts at its first instruction, unless a label comes before that.
    fn first_line(&self) -> u32 {
        if self.scope.kind != ScopeKind::Module {
            return self.scope.place.line;
        }
        match self.instructions.first() {
            Some(&Instruction { line: Some(line), .. }) if !self.labels.contains(&0) => line,
            _ => 1,
        }
    }
}

fn build(instructions: &[Instruction]) -> Built {
    let mut builder = Builder::new(Opcodes::of(Version::V2_7));
    let mut labels = vec![None; instructions.len()];
    for target in instructions.iter().filter_map(|instruction| instruction.target()) {
        labels[target] = Some(builder.label());
    }
    for (instruction, label) in instructions.iter().zip(&labels) {
        if let Some(label) = *label {
            builder.bind(label);
        }
        if let Some(line) = instruction.line {
            builder.line(line as i32);
        }
        match instruction.target().and_then(|target| labels[target]) {
            Some(target) => builder.jump(instruction.op, target),
            None if instruction.op == Op::Nop => {}
            None => builder.emit(instruction.op, instruction.argument),
        }
    }
    builder.finish()
}

fn flags(scope: &Scope<'_>) -> u32 {
    let is_function = scope.kind == ScopeKind::Function;
    [
        (Flags::OPTIMIZED, scope.is_optimized()),
        (Flags::NEWLOCALS, scope.kind != ScopeKind::Module),
        (Flags::VARARGS, scope.takes_star),
        (Flags::VARKEYWORDS, scope.takes_double_star),
        (Flags::NESTED, is_function && scope.is_nested),
        (Flags::GENERATOR, is_function && scope.is_generator),
        (Flags::NOFREE, scope.cells.is_empty() && scope.free.is_empty()),
    ]
    .into_iter()
    .filter_map(|(flag, is_set)| is_set.then_some(flag))
    .sum()
}

fn to_names<'n>(names: impl IntoIterator<Item = &'n &'n str>) -> Vec<Name> {
    names.into_iter().map(|name| name.as_bytes().into()).collect()
}
