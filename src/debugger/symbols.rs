//! What people call the places in a program: labels, source lines and functions.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use hashbrown::HashMap;

use super::Breakpoint;
use crate::limits::MAX_SHOWN_SOURCE;
use assembler::{self, SourceMap};
use bytecode::literal::printable;
use bytecode::{Code, Name, Pyc};
use vm::host::{Host, Reply, Request};
use vm::inspect::CodeView;
use vm::{Run, StartError};

/// A file's name and lines, safe on a terminal.
pub(super) struct Source {
    pub name: String,
    pub lines: Vec<String>,
}

impl Source {
    fn new(path: &[u8], text: &[u8]) -> Rc<Self> {
        let text = encoding_rs::UTF_8.decode(text).0.replace("\r\n", "\n").replace('\r', "\n");
        let lines = text.lines().map(|line| printable(line.replace('\t', "    ").as_bytes())).collect();
        Rc::new(Self { name: printable(path.rsplit(|&byte| byte == b'/').next().unwrap_or(path)), lines })
    }
}

/// The texts behind a program.
pub struct Symbols {
    module: Arc<Code>,
    /// For a program that was assembled: its text, and a map for each code object.
    assembly: Option<Rc<Source>>,
    maps: Vec<SourceMap>,
    sources: HashMap<Name, Option<Rc<Source>>>,
    host: Box<dyn Host>,
}

impl Symbols {
    /// `co_filename` is untrusted, so other sources are read only where `host` would let the program import them.
    ///
    /// # Errors
    /// If the run's bytes are no `.pyc` file.
    pub fn new(run: &Run, host: impl Host + 'static) -> Result<Self, StartError> {
        let module = Pyc::read(&run.pyc, &run.target)?.code;
        let own = run.source.iter().map(|text| (module.filename.clone(), Some(Source::new(&module.filename, text))));
        Ok(Self { sources: own.collect(), module, assembly: None, maps: Vec::new(), host: Box::new(host) })
    }

    /// Takes the labels and lines of the text that the run was assembled from. Any other file changes nothing.
    pub fn read_assembly(&mut self, run: &Run, path: &Path, text: &[u8]) {
        self.maps = assembler::source_maps(text, &run.target);
        self.assembly = (!self.maps.is_empty()).then(|| Source::new(path.as_os_str().as_bytes(), text));
    }

    pub(super) fn map_of(&self, code: &CodeView) -> Option<&SourceMap> {
        self.maps.iter().find(|map| map.name == code.fields.name && map.bytecode == code.fields.bytecode)
    }

    /// The source line of an offset, if the code tells it.
    pub(super) fn line_at(&self, code: &CodeView, offset: usize) -> Option<i32> {
        match self.map_of(code) {
            Some(map) => map.lines.iter().rfind(|&&(start, _)| start <= offset).map(|&(_, line)| line),
            None => Some(code.fields.line_at(offset)),
        }
    }

    pub(super) fn source_of(&mut self, code: &CodeView) -> Option<Rc<Source>> {
        if self.map_of(code).is_some() {
            return self.assembly.clone();
        }
        let (file, host) = (&code.fields.filename, &mut *self.host);
        self.sources.entry(file.clone()).or_insert_with(|| Some(Source::new(file, &read(host, file)?))).clone()
    }

    /// The breakpoint that a user means by a text, while looking at `code`.
    pub(super) fn locate(&self, text: &str, code: &CodeView) -> Result<Breakpoint, String> {
        if let Some((name, number)) = text.rsplit_once('*') {
            let offset = number.parse().map_err(|_| format!("`{number}` is not an offset"))?;
            return if name.is_empty() { at_offset(code, offset) } else { Ok(Breakpoint::Named(name.into(), offset)) };
        }
        if let Ok(line) = text.parse() {
            return match self.map_of(code) {
                Some(_) => self.assembly_line(line),
                None => self.source_line(&String::from_utf8_lossy(&code.fields.filename), line),
            };
        }
        if let Some((file, number)) = text.rsplit_once(':') {
            let line = number.parse().map_err(|_| format!("`{number}` is not a line number"))?;
            let is_assembly = self.assembly.as_ref().is_some_and(|source| Path::new(file).ends_with(&source.name));
            return if is_assembly { self.assembly_line(line) } else { self.source_line(file, line) };
        }
        let labelled = |map: &SourceMap| Some(in_map(map, map.labels.iter().find(|(_, label)| label == text)?.0));
        if let Some(breakpoint) = self.map_of(code).into_iter().chain(&self.maps).find_map(labelled) {
            return Ok(breakpoint);
        }
        match text.strip_prefix('L').and_then(|offset| offset.parse().ok()) {
            Some(offset) => at_offset(code, offset),
            None => Ok(Breakpoint::Named(text.into(), 0)),
        }
    }

    /// Whether a breakpoint is about code that the main file does not hold.
    pub(super) fn is_elsewhere(&self, breakpoint: &Breakpoint) -> bool {
        matches!(breakpoint, Breakpoint::Named(name, _) if self.module.walk().all(|code| printable(&code.name) != *name))
    }

    fn assembly_line(&self, line: i32) -> Result<Breakpoint, String> {
        let all = self.maps.iter().flat_map(|map| map.lines.iter().map(move |&(offset, line)| (line, map, offset)));
        let next = all.filter(|&(start, ..)| start >= line).min_by_key(|&(start, ..)| start);
        next.map(|(_, map, offset)| in_map(map, offset)).ok_or_else(|| no_code_from(line))
    }

    /// In the main file, a line without code stands for the next one that has some.
    fn source_line(&self, file: &str, line: i32) -> Result<Breakpoint, String> {
        if !Path::new(OsStr::from_bytes(&self.module.filename)).ends_with(file) {
            return Ok(Breakpoint::Line(file.into(), line));
        }
        let lines = self.module.walk().flat_map(Code::line_starts).map(|start| start.line);
        let next = lines.filter(|&start| start >= line).min();
        next.map(|line| Breakpoint::Line(file.into(), line)).ok_or_else(|| no_code_from(line))
    }
}

fn no_code_from(line: i32) -> String {
    format!("there is no code from line {line} on; for an offset, write *{line}")
}

fn in_map(map: &SourceMap, offset: usize) -> Breakpoint {
    Breakpoint::Exact(printable(&map.name), map.bytecode.clone(), offset)
}

fn at_offset(code: &CodeView, offset: usize) -> Result<Breakpoint, String> {
    let length = code.fields.bytecode.len();
    (offset < length)
        .then(|| Breakpoint::at(code, offset))
        .ok_or_else(|| format!("{} has only {length} bytes", code.name))
}

fn read(host: &mut dyn Host, path: &[u8]) -> Option<Vec<u8>> {
    let path = Path::new(OsStr::from_bytes(path));
    let Ok(Reply::Status(status)) = host.answer(Request::FindCode(path)) else { return None };
    let size = usize::try_from(status.size).ok().filter(|&size| status.is_file() && size <= MAX_SHOWN_SOURCE)?;
    let Ok(Reply::Number(descriptor)) = host.answer(Request::OpenCode(path)) else { return None };
    let content = host.answer(Request::Read(descriptor as i32, size));
    _ = host.answer(Request::Close(descriptor as i32));
    if let Ok(Reply::Bytes(bytes)) = content { Some(bytes) } else { None }
}
