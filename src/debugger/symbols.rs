//! What people call the places in a program: labels, source lines and functions.

use std::rc::Rc;
use std::sync::Arc;

use hashbrown::HashMap;

use super::Breakpoint;
use crate::filter::{base_name, ends_in, likely_meant};
use crate::limits::MAX_SHOWN_SOURCE;
use bytecode::flow::{Flow, Piece};
use bytecode::literal::printable;
use bytecode::{Code, Opcodes, Pyc};
use vm::host::{Host, Reply, Request};
use vm::inspect::{CodeView, Origin, Text};
use vm::{Run, StartError};

/// A file, safe on a terminal.
pub struct Source {
    /// Its name without the folders.
    pub name: String,
    /// Its lines.
    pub lines: Vec<String>,
}

impl Source {
    fn new(path: &[u8], text: &[u8]) -> Rc<Self> {
        let text = encoding_rs::UTF_8.decode(text).0.replace("\r\n", "\n").replace('\r', "\n");
        let lines = text.lines().map(|line| printable(line.replace('\t', "    ").as_bytes())).collect();
        Rc::new(Self { name: printable(base_name(path)), lines })
    }
}

/// The texts behind a program.
pub struct Symbols {
    module: Arc<Code>,
    opcodes: Opcodes,
    /// What the main module was assembled from.
    text: Option<Arc<Text>>,
    sources: HashMap<Vec<u8>, Option<Rc<Source>>>,
    host: Box<dyn Host>,
}

impl Symbols {
    /// `co_filename` is untrusted, so other sources are read only where `host` would let the program import them.
    ///
    /// # Errors
    /// If the run's bytes are no `.pyc` file.
    pub fn new(run: &Run, host: impl Host + 'static) -> Result<Self, StartError> {
        let module = Pyc::read(&run.pyc, &run.target)?.code;
        let own = run.source.iter().map(|text| (module.filename.to_vec(), Some(Source::new(&module.filename, text))));
        let (sources, opcodes) = (own.collect(), run.opcodes()?);
        Ok(Self { module, opcodes, text: run.text.clone(), sources, host: Box::new(host) })
    }

    /// The file that [`CodeView::line_at`] counts in.
    pub fn source_of(&mut self, code: &CodeView) -> Option<Rc<Source>> {
        let load = || match &code.origin {
            Some(origin) => Some(Source::new(code.file(), origin.text.map().source.as_bytes())),
            None => Some(Source::new(code.file(), &read(&mut *self.host, code.file())?)),
        };
        self.sources.entry_ref(code.file()).or_insert_with(load).clone()
    }

    /// The breakpoint that a user means by `PLACE` or `PLACE if CONDITION`, while looking at `code`.
    ///
    /// # Errors
    /// What is wrong with the text.
    pub fn locate(&self, text: &str, code: &CodeView) -> Result<Breakpoint, String> {
        match text.split_once(" if ") {
            Some((place, test)) => Ok(Breakpoint::When(Box::new(self.place(place.trim(), code)?), test.parse()?)),
            None => self.place(text.trim(), code),
        }
    }

    fn place(&self, text: &str, code: &CodeView) -> Result<Breakpoint, String> {
        if let Some((name, number)) = text.rsplit_once('*') {
            let (name, number) = (name.trim(), number.trim());
            let offset = number.parse().map_err(|_| format!("`{number}` is not an offset"))?;
            return if name.is_empty() { at_offset(code, offset) } else { Ok(Breakpoint::Named(name.into(), offset)) };
        }
        if let Ok(line) = text.parse() {
            return self.line(&String::from_utf8_lossy(code.file()), line, code);
        }
        if let Some((file, number)) = text.rsplit_once(':') {
            let (file, number) = (file.trim(), number.trim());
            return self.line(file, number.parse().map_err(|_| format!("`{number}` is not a line number"))?, code);
        }
        if let Some(breakpoint) = self.label(text, code) {
            return Ok(breakpoint);
        }
        match text.strip_prefix('L').and_then(|offset| offset.parse().ok()) {
            Some(offset) => at_offset(code, offset),
            None if text.contains(' ') => Err(format!("`{text}` is no place; a condition comes after `if`")),
            None => Ok(Breakpoint::Named(text.into(), 0)),
        }
    }

    /// The code that is shown comes first, then all of the main file.
    fn label(&self, name: &str, code: &CodeView) -> Option<Breakpoint> {
        let offset_in = |origin: &Origin| Some(origin.map()?.labels.iter().find(|(_, label)| label == name)?.0);
        if let Some(offset) = code.origin.as_ref().and_then(offset_in) {
            return Some(Breakpoint::at(code, offset));
        }
        self.module.walk().enumerate().find_map(|(index, code)| {
            let origin = Origin { text: self.text.clone()?, index };
            offset_in(&origin).map(|offset| Breakpoint::Assembled(printable(&code.name), origin, offset))
        })
    }

    /// In a file that is known, a line without code stands for the next one that has some.
    fn line(&self, file: &str, line: i32, code: &CodeView) -> Result<Breakpoint, String> {
        let Some(lines) = self.lines_of(file, code) else { return Ok(Breakpoint::Line(file.into(), line)) };
        match lines.into_iter().filter(|&start| start >= line).min() {
            Some(line) => Ok(Breakpoint::Line(file.into(), line)),
            None => Err(format!("there is no code from line {line} on; for an offset, write *{line}")),
        }
    }

    /// The lines that have code, if the file is the main one or the text of `code`.
    fn lines_of(&self, file: &str, code: &CodeView) -> Option<Vec<i32>> {
        let mut texts = self.text.iter().chain(code.origin.as_ref().map(|origin| &origin.text));
        if let Some(text) = texts.find(|text| ends_in(&text.path, file)) {
            return Some(text.map().codes.iter().flat_map(|map| &map.lines).map(|&(_, line)| line).collect());
        }
        let starts = self.module.walk().flat_map(Code::line_starts).map(|start| start.line);
        ends_in(&self.module.filename, file).then(|| starts.collect())
    }

    /// Why a breakpoint may never stop the program, as far as the main file and `shown` tell.
    pub fn doubt(&self, breakpoint: &Breakpoint, shown: &CodeView) -> Option<String> {
        if let Breakpoint::When(place, _) = breakpoint {
            return self.doubt(place, shown);
        }
        let main = self.views_of_main_file();
        let mut obstacle = None;
        for code in main.iter().chain([shown]) {
            for offset in breakpoint.offsets_in(code) {
                // One place that control reaches is enough.
                obstacle = Some(self.obstacle(code, offset)?);
            }
        }
        match (obstacle, breakpoint) {
            (Some(obstacle), _) => Some(format!("No code can reach {breakpoint}: {obstacle}")),
            (None, Breakpoint::Named(name, _)) => Some(match likely_meant(name, main.iter().map(|code| &*code.name)) {
                Some(nearest) => format!("This file has no `{name}`; did you mean `{nearest}`?"),
                None => format!("This file has no `{name}`. Will stop if code of that name is loaded"),
            }),
            (None, Breakpoint::Line(file, _)) if self.lines_of(file, shown).is_none() => {
                Some(format!("Will stop at {breakpoint} if that file is loaded and has code there"))
            }
            _ => None,
        }
    }

    fn views_of_main_file(&self) -> Vec<CodeView> {
        let mut paths = HashMap::new();
        let mut views = Vec::new();
        for (index, code) in self.module.walk().enumerate() {
            let path = paths.remove(&std::ptr::from_ref(code)).unwrap_or_else(|| vec![code.name.clone()]);
            for nested in code.nested() {
                paths.insert(std::ptr::from_ref::<Code>(nested), CodeView::path_inside(&path, &nested.name));
            }
            views.push(CodeView {
                version: self.opcodes.version(),
                name: printable(&code.name),
                path,
                fields: code.clone(),
                constants: Vec::new(),
                origin: self.text.clone().map(|text| Origin { text, index }),
            });
        }
        views
    }

    /// What keeps control from an offset.
    fn obstacle(&self, code: &CodeView, offset: usize) -> Option<String> {
        let layout = Flow::of(&code.fields, code.opcodes(&self.opcodes)).layout;
        match layout.piece_at(offset) {
            _ if layout.overlapping.iter().any(|inner| inner.offset == offset) => None,
            Some(Piece::Live(instruction)) if instruction.offset == offset => None,
            Some(Piece::Live(instruction)) => Some(format!("it is inside the instruction at {}", instruction.offset)),
            Some(_) => Some("no path leads there".to_owned()),
            None => Some(format!("the code has only {} bytes", code.fields.bytecode.len())),
        }
    }
}

fn at_offset(code: &CodeView, offset: usize) -> Result<Breakpoint, String> {
    let length = code.fields.bytecode.len();
    if offset >= length {
        return Err(format!("{} has only {length} bytes", code.name));
    }
    Ok(Breakpoint::at(code, offset))
}

fn read(host: &mut dyn Host, path: &[u8]) -> Option<Vec<u8>> {
    let Ok(Reply::Status(status)) = host.answer(Request::FindCode(path)) else { return None };
    let size = usize::try_from(status.size).ok().filter(|&size| status.is_file() && size <= MAX_SHOWN_SOURCE)?;
    let Ok(Reply::Number(descriptor)) = host.answer(Request::OpenCode(path)) else { return None };
    let content = host.answer(Request::Read(descriptor as i32, size));
    _ = host.answer(Request::Close(descriptor as i32));
    if let Ok(Reply::Bytes(bytes)) = content { Some(bytes) } else { None }
}
