//! How many instructions a run executed, by opcode and by code object.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::Arc;

use hashbrown::HashMap;
use serde_json::{Map, json};

use super::filter::{Matcher, base_name};
use super::{Filter, TraceFormat};
use bytecode::literal::printable;
use bytecode::{Op, Opcodes};
use disassembler::brief_name;
use vm::Ending;
use vm::inspect::{Call, CodeView, Observer};

const BAR_WIDTH: u64 = 24;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
const CODE_ROWS: usize = 20;

/// An observer that counts instructions, and writes the counts when the run ends.
pub struct Stats<W> {
    format: TraceFormat,
    matcher: Matcher,
    opcodes: Opcodes,
    output: W,
    by_opcode: Vec<u64>,
    /// By name, file and first line, so that code which is compiled again and again has one row.
    by_code: HashMap<(String, Vec<u8>, i32), u64>,
    /// The code that is running, and its instructions since it took over.
    streak: Option<(Arc<CodeView>, u64)>,
}

impl<W: Write> Stats<W> {
    /// Counts the code that `filter` admits, in a run with these opcode numbers.
    pub fn new(filter: Filter, opcodes: Opcodes, output: W) -> Self {
        Self {
            format: TraceFormat::Text,
            matcher: Matcher::new(filter),
            opcodes,
            output,
            by_opcode: vec![0; Op::ALL.len()],
            by_code: HashMap::new(),
            streak: None,
        }
    }

    /// Chooses between two tables and one line of JSON.
    pub fn with_format(self, format: TraceFormat) -> Self {
        Self { format, ..self }
    }

    fn end_streak(&mut self) {
        if let Some((code, count)) = self.streak.take() {
            let line = code.map().and_then(|map| map.line_at(0)).unwrap_or(code.fields.first_line);
            let key = (code.name.clone(), code.file().to_vec(), line);
            *self.by_code.entry(key).or_default() += count;
        }
    }

    fn write_json(&mut self) -> io::Result<()> {
        let opcodes = Op::ALL.iter().zip(&self.by_opcode).filter(|&(_, &count)| count > 0);
        let opcodes: Map<_, _> = opcodes.map(|(op, count)| (op.name().to_owned(), json!(count))).collect();
        let mut rows: Vec<_> = self.by_code.iter().collect();
        rows.sort_by_key(|&(key, count)| (Reverse(count), key));
        let codes = rows.into_iter().map(|((name, file, line), count)| {
            json!({ "name": name, "file": printable(file), "line": line, "instructions": count })
        });
        let total: u64 = self.by_code.values().sum();
        let counts = json!({ "instructions": total, "opcodes": opcodes, "code": codes.collect::<Vec<_>>() });
        writeln!(self.output, "{counts}")
    }

    fn write_tables(&mut self) -> io::Result<()> {
        let total = self.by_code.values().sum();
        let opcodes = Op::ALL.iter().map(|&op| (op.name().to_owned(), self.by_opcode[op as usize]));
        let codes = self
            .by_code
            .iter()
            .map(|((name, file, line), &count)| (format!("{name} ({}:{line})", brief_name(base_name(file))), count));
        writeln!(self.output, "instructions executed: {total}")?;
        write_table(&mut self.output, "opcode", opcodes.collect(), usize::MAX, total)?;
        write_table(&mut self.output, "code object", codes.collect(), CODE_ROWS, total)
    }
}

fn write_table(
    out: &mut dyn Write,
    title: &str,
    mut rows: Vec<(String, u64)>,
    most: usize,
    total: u64,
) -> io::Result<()> {
    rows.retain(|&(_, count)| count > 0);
    rows.sort_by(|left, right| right.1.cmp(&left.1).then_with(|| left.0.cmp(&right.0)));
    if rows.len() > most {
        let rest = rows.split_off(most - 1);
        rows.push((format!("{} others", rest.len()), rest.iter().map(|(_, count)| count).sum()));
    }
    let Some(highest) = rows.iter().map(|&(_, count)| count).max() else { return Ok(()) };
    let width = rows.iter().map(|(name, _)| name.chars().count()).fold(title.len(), usize::max);
    let digits = highest.to_string().len().max("count".len());
    writeln!(out, "\n{title:width$}  {:>digits$}   share", "count")?;
    for (name, count) in rows {
        let share = 100.0 * count as f64 / total as f64;
        let eighths = (8 * BAR_WIDTH * count).div_ceil(highest) as usize;
        let bar = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
        writeln!(out, "{name:width$}  {count:digits$}  {share:5.1}%  {bar}")?;
    }
    Ok(())
}

impl<W: Write + Send> Observer for Stats<W> {
    fn before_instruction(&mut self, call: Call<'_>) -> ControlFlow<()> {
        let code = call.code();
        if self.matcher.admits(code)
            && let Ok(instruction) = code.opcodes(&self.opcodes).decode(&code.fields.bytecode, call.offset())
        {
            if !self.streak.as_ref().is_some_and(|(running, _)| Arc::ptr_eq(running, code)) {
                self.end_streak();
            }
            self.streak.get_or_insert_with(|| (code.clone(), 0)).1 += 1;
            self.by_opcode[instruction.op as usize] += 1;
        }
        ControlFlow::Continue(())
    }

    fn on_end(&mut self, _: Ending) {
        self.end_streak();
        // With the output gone there is nobody left to tell.
        _ = self.matcher.warn_of_unmatched(&mut self.output).and_then(|()| match self.format {
            TraceFormat::Text => self.write_tables(),
            TraceFormat::Json => self.write_json(),
        });
    }
}
