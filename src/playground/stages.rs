//! The views that are a tab away, and the reference on instructions.

use serde_json::{Value, json};

use crate::limits::MAX_DRAWN_BLOCKS;
use crate::parts::require_full_module;
use crate::program::{Document, Program};
use crate::{Answer, message};
use pyasm::bytecode::flow::{EdgeKind, Flow, Graph};
use pyasm::bytecode::literal::str_repr;
use pyasm::bytecode::{Opcodes, Target, Version};
use pyasm::compiler::{self, CompileError, ListedToken, Outline};
use pyasm::disassembler::describe;
use pyasm::reference::{Row, stack};

fn reported<T>(outcome: Result<T, Box<CompileError>>, document: &Document) -> Answer<T> {
    outcome.map_err(|error| error.report(&document.name, document.text.as_bytes()).to_string())
}

pub fn tokens(document: &Document) -> Answer<String> {
    require_full_module();
    let row = |ListedToken { kind, text, start, .. }: &ListedToken| {
        format!("{:>4}:{:<3} {kind:<10} {}\n", start.0, start.1, str_repr(text))
    };
    Ok(reported(compiler::tokens(document.text.as_bytes()), document)?.iter().map(row).collect())
}

pub fn tree(document: &Document) -> Answer<String> {
    require_full_module();
    let tree = reported(compiler::parse(document.text.as_bytes(), &document.options(), |_| true), document)?;
    Ok(Outline::of(&tree).text().to_string())
}

pub fn micro_ops(program: &Program) -> Answer<String> {
    require_full_module();
    pyasm::micro_ops::list(&program.bytes, &Target::default(), &[]).map_err(message)
}

pub fn source(program: &Program) -> Answer<String> {
    require_full_module();
    Ok(pyasm::decompiler::decompile(&program.bytes, &Target::default(), Default::default()).map_err(message)?.source)
}

/// The blocks of one code object, and the edges between them.
pub fn graph(program: &Program, index: usize) -> Answer {
    let code = program.pyc.code.walk().nth(index).ok_or("there is no such code object")?;
    let opcodes = program.opcodes();
    let Graph { blocks, .. } = Graph::new(code, opcodes, &Flow::of(code, opcodes));
    if blocks.len() > MAX_DRAWN_BLOCKS {
        return Err(format!("This code has {} blocks, and at most {MAX_DRAWN_BLOCKS} are drawn.", blocks.len()));
    }
    let (mut texts, mut edges) = (Vec::new(), Vec::new());
    for (from, block) in blocks.iter().enumerate() {
        let rows = block.instructions.iter().map(|it| format!("{:3} {}", it.offset, describe(code, opcodes, it)));
        texts.push(rows.chain(block.error.map(message)).collect::<Vec<_>>());
        let jumps_if = block.instructions.last().and_then(|last| last.op.jumps_if());
        for &(to, kind) in &block.successors {
            let label = match (kind, jumps_if) {
                (EdgeKind::Exception, _) => "exception".to_owned(),
                (_, Some(truth)) => (truth == (kind == EdgeKind::Jump)).to_string(),
                _ => String::new(),
            };
            edges.push(json!({ "from": from, "to": to, "label": label }));
        }
    }
    Ok(json!({ "blocks": texts, "edges": edges }))
}

pub fn reference(version: Version) -> Value {
    let opcodes = Opcodes::of(version);
    let entries = opcodes.iter().map(|(number, op)| {
        json!({
            "name": op.name(),
            "number": number,
            "operand": opcodes.operand(op).noun(),
            "meaning": op.meaning(),
            "stack": stack(op, version),
            "stackAfterJump": Row::of(op, version).and_then(|row| row.stack_after_jump()),
        })
    });
    entries.collect()
}
