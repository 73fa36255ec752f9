//! How many instructions a run executed, by opcode and by code object.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::Arc;

use hashbrown::HashMap;

use super::Filter;
use bytecode::{Name, Op, Opcodes};
use disassembler::brief_name;
use vm::Ending;
use vm::inspect::{Call, CodeView, Observer};

const BAR_WIDTH: u64 = 24;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
const CODE_ROWS: usize = 20;

/// An observer that counts instructions, and writes two tables when the run ends.
pub struct Stats<W> {
    filter: Filter,
    opcodes: Opcodes,
    output: W,
    by_opcode: Vec<u64>,
    /// By name, file and first line, so that code which is compiled again and again has one row.
    by_code: HashMap<(String, Name, i32), u64>,
    /// The code that is running, and its instructions since it took over.
    streak: Option<(Arc<CodeView>, u64)>,
}

impl<W: Write> Stats<W> {
    /// Counts the code that `filter` admits, in a run with these opcode numbers.
    pub fn new(filter: Filter, opcodes: Opcodes, output: W) -> Self {
        Self { filter, opcodes, output, by_opcode: vec![0; Op::ALL.len()], by_code: HashMap::new(), streak: None }
    }

    fn end_streak(&mut self) {
        if let Some((code, count)) = self.streak.take() {
            let key = (code.name.clone(), code.fields.filename.clone(), code.fields.first_line);
            *self.by_code.entry(key).or_default() += count;
        }
    }

    fn write(&mut self) -> io::Result<()> {
        let total = self.by_code.values().sum();
        let opcodes = Op::ALL.iter().map(|&op| (op.name().to_owned(), self.by_opcode[op as usize]));
        let codes = self.by_code.iter().map(|((name, file, line), &count)| {
            let file = file.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
            (format!("{name} ({}:{line})", brief_name(file)), count)
        });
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
        let (share, eighths) =
            (100.0 * count as f64 / total as f64, (8 * BAR_WIDTH * count).div_ceil(highest) as usize);
        let bar = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
        writeln!(out, "{name:width$}  {count:digits$}  {share:5.1}%  {bar}")?;
    }
    Ok(())
}

impl<W: Write + Send> Observer for Stats<W> {
    fn before_instruction(&mut self, call: Call<'_>) -> ControlFlow<()> {
        let code = call.code();
        if self.filter.admits(code)
            && let Ok(instruction) = self.opcodes.decode(&code.fields.bytecode, call.offset())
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
        _ = self.write();
    }
}
