//! Text to a [`Program`], line by line, so that one bad line hides no other.

mod directive;
mod instruction;
mod signature;
mod string;
mod token;
mod value;
mod xasm;

use nom::Err;

use super::Log;
use super::syntax::{MODULE, Program, Unit, Wrapping};
use bytecode::marshal::Detail;
use bytecode::{Opcodes, Target, Version, usual};
use token::{Advice, Mistake, Outcome, fail, is_end};

/// What decides how a literal is read.
#[derive(Clone, Copy)]
struct Dialect {
    version: Version,
    is_xasm: bool,
}

struct Reader<'s, 'a> {
    log: &'a mut Log<'s>,
    target: &'a Target,
    dialect: Dialect,
    /// Set by the first line that depends on the version.
    opcodes: Option<Opcodes>,
    wrapping: Wrapping,
    details: Vec<Detail>,
    units: Vec<Unit<'s>>,
    /// The unit whose lines are being read, and how many lie around it.
    current: usize,
    depth: usize,
    xasm: xasm::Progress,
}

/// Reads all that can be read, and logs the rest. Gives nothing if it is not worth going on.
pub(super) fn program<'s>(log: &mut Log<'s>, target: &Target) -> Option<Program<'s>> {
    let source = log.source;
    let module = Unit { at: &source[..0], name: usual::MODULE_NAME.into(), ..Unit::default() };
    let mut reader = Reader {
        log,
        target,
        dialect: Dialect { version: target.version.unwrap_or(Version::V2_7), is_xasm: false },
        opcodes: None,
        wrapping: Wrapping::default(),
        details: Vec::new(),
        units: vec![module],
        current: MODULE,
        depth: 0,
        xasm: xasm::Progress::default(),
    };
    let mut start = 0;
    for end in memchr::memchr2_iter(b'\n', b'\r', source.as_bytes()).chain([source.len()]) {
        let line = &source[start..end];
        start = end + 1;
        reader.unit().text_size += line.len();
        let outcome = reader.line(line);
        if !reader.settle(outcome) && (reader.log.is_full() || reader.opcodes.is_none()) {
            return None;
        }
    }
    reader.finish()
}

impl<'s> Reader<'s, '_> {
    fn unit(&mut self) -> &mut Unit<'s> {
        &mut self.units[self.current]
    }

    fn line(&mut self, line: &'s str) -> Outcome<'s, ()> {
        if let Some(comment) = line.strip_prefix('#') {
            return self.xasm_comment(comment);
        }
        self.xasm.end_table();
        match self.marks(line) {
            rest if is_end(rest) => Ok(()),
            rest if rest.starts_with('.') => self.directive(rest),
            rest => self.instruction(rest),
        }
    }

    /// Logs a line's mistake, and tells whether there was none.
    fn settle(&mut self, outcome: Outcome<'s, ()>) -> bool {
        let Err(Err::Error(Mistake { at, explanation }) | Err::Failure(Mistake { at, explanation })) = outcome else {
            return true;
        };
        self.unit().is_incomplete = true;
        let (message, advice) = explanation.map_or_else(|| ("this cannot be read".into(), None), |boxed| *boxed);
        self.log.error_with(at, message, |error| match advice {
            Some(Advice::Help(help)) => error.with_help(help),
            Some(Advice::OneOf(known)) => error.with_suggestion(at, known),
            None => error,
        });
        false
    }

    fn opcodes(&mut self) -> Outcome<'s, &Opcodes> {
        let opcodes = match &mut self.opcodes {
            Some(opcodes) => opcodes,
            unset => {
                let mapped = self.target.opcodes(self.dialect.version);
                unset.insert(mapped.or_else(|error| fail(&self.log.source[..0], error.to_string()))?)
            }
        };
        Ok(opcodes)
    }

    fn set_version(&mut self, name: &str, at: &'s str) -> Outcome<'s, ()> {
        let version =
            name.parse().or_else(|reason: String| fail(at, format!("cannot target this version: {reason}")))?;
        match (self.target.version, &self.opcodes) {
            (Some(asked), _) if asked != version => fail(at, format!("this disagrees with `--python {asked}`")),
            (_, Some(_)) if version != self.dialect.version => fail(at, "the version must be named before all else"),
            _ => {
                self.dialect.version = version;
                self.opcodes().map(drop)
            }
        }
    }

    fn finish(mut self) -> Option<Program<'s>> {
        if self.dialect.is_xasm {
            self.finish_xasm();
        } else if self.current != MODULE {
            let at = self.unit().at;
            self.log.error(at, "this `.code` has no `.end`");
            return None;
        }
        let outcome = self.opcodes().map(drop);
        self.settle(outcome);
        let Self { opcodes, wrapping, details, units, dialect, .. } = self;
        Some(Program { opcodes: opcodes?, wrapping, details, units, is_xasm: dialect.is_xasm })
    }
}
