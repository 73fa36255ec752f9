//! The panes that show what a call holds: its stack, blocks, variables and tables.

use std::sync::Arc;

use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::panes::Content;
use crate::CallState;
use bytecode::{Instruction, Operand};
use disassembler::brief_name;
use vm::inspect::{Block, BlockKind, CodeView, Variable};

/// Marks what the next instruction uses.
fn pointer(is_used: bool) -> Span<'static> {
    if is_used { "▸" } else { " " }.yellow()
}

/// It comes before the value, whose end may be cut off.
fn alias(number: Option<usize>) -> Span<'static> {
    number.map(|number| format!("#{number} ")).unwrap_or_default().magenta()
}

/// The top comes first. The next instruction takes `taken` values.
pub fn stack(call: &CallState, taken: usize) -> Vec<Line<'static>> {
    let row = |(below, (value, &number)): (usize, (&String, _))| {
        Line::from_iter([pointer(below < taken), format!("${below} ").dim(), alias(number), value.clone().green()])
    };
    call.stack.iter().zip(&call.aliases.stack).rev().enumerate().map(row).collect()
}

pub fn blocks(call: &CallState) -> Vec<Line<'static>> {
    let row = |block: &Block| {
        let kind = match block.kind {
            BlockKind::Loop => "loop",
            BlockKind::Except => "except",
            BlockKind::Finally => "finally",
            BlockKind::With => "with",
        };
        Line::from_iter([kind.into(), format!(" to {}, stack depth {}", block.target, block.level).dim()])
    };
    call.blocks.iter().map(row).collect()
}

pub fn variables(call: &CallState) -> Vec<Line<'static>> {
    let row = |((name, value), &number): (&Variable, _)| {
        let value = value.clone().map_or("unbound".dim(), Stylize::green);
        Line::from_iter([name.clone().into(), " = ".dim(), alias(number), value])
    };
    let locals = call.locals.iter().zip(&call.aliases.locals).map(row);
    let heading = (!call.locals.is_empty() && !call.globals.is_empty()).then(|| "globals:".dim().into());
    locals.chain(heading).chain(call.globals.iter().zip(&call.aliases.globals).map(row)).collect()
}

pub fn constants(code: Option<Arc<CodeView>>, next: Option<Instruction>) -> Content<'static> {
    let Some(code) = code else { return Content::of("Constants", Vec::new(), 0) };
    let used = index_into(Operand::Const, next);
    table("Constants", code.constants.len(), used, move |index| code.constants[index].clone().green())
}

pub fn names(code: Option<Arc<CodeView>>, next: Option<Instruction>) -> Content<'static> {
    let Some(code) = code else { return Content::of("Names", Vec::new(), 0) };
    let used = index_into(Operand::Name, next);
    table("Names", code.fields.names.len(), used, move |index| brief_name(&code.fields.names[index]).into())
}

fn index_into(table: Operand, instruction: Option<Instruction>) -> Option<usize> {
    instruction.filter(|it| it.op.operand() == table).map(|it| it.argument as usize)
}

fn table(
    title: &str,
    len: usize,
    used: Option<usize>,
    entry: impl Fn(usize) -> Span<'static> + 'static,
) -> Content<'static> {
    let row = move |index| Line::from_iter([pointer(used == Some(index)), format!("{index:2} ").dim(), entry(index)]);
    Content { title: title.into(), len, anchor: used.filter(|&index| index < len).unwrap_or(0), row: Box::new(row) }
}
