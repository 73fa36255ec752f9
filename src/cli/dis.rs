//! `pyasm dis`.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use clap::{Args, ValueEnum};
use encoding_rs::Encoding;

use super::batch::{BYTECODE_EXTENSIONS, Conversion};
use super::failure::{Failure, Outcome, suggestion, tell};
use super::files;
use super::input::{Bytecode, InputOptions, Reading, opcodes_of};
use bytecode::limits::MAX_INPUT_SIZE;
use bytecode::literal::printable;
use disassembler::{Disassembly, Format, NotBytes, disassemble_code, read_code_bytes};

/// Disassemble a .pyc file to text that assembles to the same bytes
#[derive(Args)]
#[command(after_help = "\
Examples:
  pyasm dis app.pyc -o app.pyasm                        Text to edit and assemble again
  pyasm dis app.pyc --only Player.jump                  One function
  pyasm dis script.py                                   What each line of a source compiles to
  echo 64 00 00 53 | pyasm dis --code -                 The instructions that some bytes stand for
  pyasm dis app.pyc --format dot | dot -Tsvg >app.svg   A control-flow graph
  pyasm dis lib/ -o text/                               Every .pyc and .pyo of a tree")]
pub struct Dis {
    /// A .pyc, .pyasm or .py file, a folder or container of .pyc files, or - for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The view
    #[arg(short, long, value_enum, default_value_t)]
    format: View,
    /// Keep to the code objects with this name, or with this path, such as Class.method
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// Show each line of this Python source above its instructions [default: IN, if it is source and the view is pyasm]
    #[arg(long, value_name = "FILE")]
    source: Option<PathBuf>,
    /// Read instruction bytes alone: raw, as hex, as a list of numbers or as a \x string
    #[arg(long, conflicts_with_all = ["format", "only", "source"])]
    code: bool,
    #[command(flatten)]
    options: InputOptions,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum View {
    /// Text to edit, which assembles to the same bytes
    #[default]
    Pyasm,
    /// Columns as Python's dis module prints them
    Listing,
    /// Every field and instruction, for programs
    Json,
    /// A control-flow graph for Graphviz
    Dot,
    /// The cached CPU's micro-operations, beside the instructions that they come from
    #[cfg(feature = "vm")]
    Uops,
}

impl View {
    fn format(self) -> Format {
        match self {
            Self::Pyasm => Format::Pyasm,
            Self::Listing => Format::Listing,
            Self::Json => Format::Json,
            Self::Dot => Format::Dot,
            #[cfg(feature = "vm")]
            Self::Uops => Format::Listing,
        }
    }
}

impl Dis {
    pub fn run(self) -> Outcome {
        let reading = self.options.reading()?;
        let format = self.format.format();
        let is_folder = files::is_folder(&self.input);
        if is_folder && (self.code || self.source.is_some()) {
            return Err(Failure::Usage("--code and --source are about one file, and this is a folder".into()));
        } else if self.source.is_some() && !matches!(self.format, View::Pyasm | View::Listing) {
            return Err(Failure::Usage("--source goes with the views pyasm and listing".into()));
        }
        let source = self.source.as_deref().map(files::read).transpose()?;
        let unmatched = Mutex::new(self.only.clone());
        let conversion = Conversion { takes: BYTECODE_EXTENSIONS, makes: format.extension(), makes_text: true };
        let status = conversion.run(&self.input, self.output.as_deref(), |path, input| {
            if self.code {
                return bare_code(path, &input, &reading);
            }
            hint_at_bare_code(path, &input);
            let own_text = (format == Format::Pyasm && !is_folder && !input.contains(&0)).then(|| input.clone());
            let Bytecode { bytes, target, is_compiled_source } = Bytecode::convert(path, input, &reading)?;
            let view = Disassembly::new(&bytes, &target, format).map_err(|error| Failure::in_file(path, error))?;
            let source = source.as_deref().or(own_text.as_deref().filter(|_| is_compiled_source));
            let view = view.only(&self.only).with_source(source.unwrap_or_default());
            if let Ok(mut unmatched) = unmatched.lock() {
                unmatched.retain(|name| view.find(name).is_empty());
                if let Some(name) = unmatched.first().filter(|_| !is_folder) {
                    return Err(no_such_code(path, name, Some(&view)));
                }
            }
            #[cfg(feature = "vm")]
            if matches!(self.format, View::Uops) {
                return micro_ops(path, &bytes, &target, &self.only);
            }
            self.render(path, &view, is_folder)
        })?;
        match unmatched.into_inner().unwrap_or_default().first() {
            Some(name) => Err(no_such_code(&self.input, name, None)),
            None => Ok(status),
        }
    }

    /// The text to write. What goes to standard output and may be very long is written here, bit by bit.
    fn render(&self, path: &Path, view: &Disassembly<'_>, is_folder: bool) -> Result<Vec<u8>, Failure> {
        let is_text_to_edit = self.format.format() == Format::Pyasm;
        if !is_text_to_edit && !is_folder && self.output.as_deref().is_none_or(files::is_pipe) {
            return files::print_with(|out| view.write_to(out)).map(|()| Vec::new());
        }
        let text = view.to_text();
        if is_text_to_edit { checked_size(path, text) } else { Ok(text.into_bytes()) }
    }
}

#[cfg(feature = "vm")]
fn micro_ops(path: &Path, bytes: &[u8], target: &bytecode::Target, only: &[String]) -> Result<Vec<u8>, Failure> {
    match crate::micro_ops::list(bytes, target, only) {
        Ok(text) => Ok(text.into_bytes()),
        Err(vm::StartError::OtherVersion(version)) => {
            let cause = format_args!("Python {version} has no micro-operations, as the VM runs only 2.3 to 2.7");
            Err(Failure::in_file(path, cause))
        }
        Err(error) => Err(Failure::in_file(path, error)),
    }
}

/// Refuses text that `asm` would refuse.
fn checked_size(path: &Path, text: String) -> Result<Vec<u8>, Failure> {
    if text.len() > MAX_INPUT_SIZE {
        let limit = MAX_INPUT_SIZE >> 20;
        let cause = format!("the text would pass the {limit} MiB that `asm` reads; use --only, or --format listing");
        return Err(Failure::in_file(path, cause));
    }
    Ok(text.into_bytes())
}

fn bare_code(path: &Path, input: &[u8], reading: &Reading) -> Result<Vec<u8>, Failure> {
    let opcodes = opcodes_of(&reading.target)?;
    // A byte-order mark makes it text, such as the UTF-16 that PowerShell writes.
    let decoded = Encoding::for_bom(input).map(|(encoding, _)| encoding.decode(input).0);
    let input = decoded.as_deref().map_or(input, str::as_bytes);
    let at_line = |NotBytes { line, reason }| Failure::in_file(path, format_args!("line {line}: {reason}"));
    checked_size(path, disassemble_code(&read_code_bytes(input).map_err(at_line)?, &opcodes))
}

/// A list of numbers or a string is Python source too, and so would be compiled without a word.
fn hint_at_bare_code(path: &Path, input: &[u8]) {
    const LONGEST: usize = 1 << 16;
    let is_short_text =
        input.len() <= LONGEST && input.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    let is_string = || input.iter().any(|byte| b"'\"\\".contains(byte));
    let is_one_escaped_word = || input.windows(2).any(|pair| pair == b"\\x") && !input.trim_ascii().contains(&b' ');
    let has_bytes = || read_code_bytes(input).is_ok_and(|runs| runs.concat().len() > 1);
    if is_short_text && (!is_string() || is_one_escaped_word()) && has_bytes() {
        tell(format_args!(
            "note: {} looks like instruction bytes; `--code` reads it as such",
            files::display_name(path)
        ));
    }
}

fn no_such_code(path: &Path, name: &str, view: Option<&Disassembly<'_>>) -> Failure {
    let known = view.iter().flat_map(|view| view.module().walk()).filter_map(|code| str::from_utf8(&code.name).ok());
    let help = suggestion(name.rsplit('.').next().unwrap_or(name), known);
    Failure::in_file(path, format_args!("no code object is called `{}`{help}", printable(name.as_bytes())))
}
