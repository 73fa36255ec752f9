//! Text to a [`Program`], line by line, so that one bad line hides no other.

mod advice;
mod directive;
mod instruction;
mod listing;
mod operand;
mod ranges;
mod signature;
mod string;
mod token;
mod value;
mod version;
mod xasm;

use hashbrown::HashSet;
use nom::Err;

use super::syntax::{MODULE, Program, Unit, Wrapping};
use super::{Log, definitions, infer};
use bytecode::marshal::Detail;
use bytecode::{Opcodes, Target, Version, usual};
use token::{Advice, Mistake, Outcome, fail, fail_with, is_end, skip_space};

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
    /// Whether a `.faulty` waits for its instruction.
    is_faulty: bool,
    /// Whether the text has an instruction of another version. Any further errors would have that cause.
    is_of_other_version: bool,
    /// The labels that jumps name anywhere in the text, once an error has asked.
    jumped_to: Option<HashSet<&'s str>>,
    listing: listing::Progress<'s>,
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
        is_faulty: false,
        is_of_other_version: false,
        jumped_to: None,
        listing: listing::Progress::default(),
        xasm: xasm::Progress::default(),
    };
    if let Err(mistake) = reader.guess_version() {
        reader.report(mistake);
        return None;
    }
    for line in lines(source) {
        reader.unit().text_size += line.len();
        if let Err(mistake) = reader.line(line) {
            reader.report(mistake);
            if reader.log.is_full() || reader.opcodes.is_none() || reader.is_of_other_version {
                return None;
            }
        }
    }
    reader.finish()
}

/// The lines of a text with any kind of line end.
pub(super) fn lines(source: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    memchr::memchr2_iter(b'\n', b'\r', source.as_bytes()).chain([source.len()]).filter_map(move |end| {
        // The `\n` of a `\r\n` has been stepped over, and so gives no line.
        let line = source.get(start..end)?;
        start = end + if source[end..].starts_with("\r\n") { 2 } else { 1 };
        Some(line)
    })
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
        let line = skip_space(line);
        if let Some(outcome) = self.listing_line(line) {
            return outcome;
        }
        let item_count = self.unit().items.len();
        let outcome = match self.marks(line) {
            rest if is_end(rest) => Ok(()),
            rest if rest.starts_with('.') && !rest.starts_with("...") => self.directive(rest),
            rest => self.instruction(rest),
        };
        if outcome.is_err() && self.skips_as_heading(line) {
            self.unit().items.truncate(item_count);
            return Ok(());
        } else if outcome.is_err() && line.starts_with(">>>") {
            let help = "remove the line, or put `#` ahead of it";
            return fail_with(line, "this is Python's prompt, not an instruction", Advice::Help(help.into()));
        }
        outcome
    }

    /// Takes the version from the instructions, if the text is a listing and nothing names one.
    fn guess_version(&mut self) -> Outcome<'s, ()> {
        let source = self.log.source;
        let names_version = |line: &str| {
            let line = skip_space(line);
            line.get(..7).is_some_and(|start| start.eq_ignore_ascii_case(".python")) || xasm::is_opening(line)
        };
        if self.target.version.is_some() || lines(source).any(names_version) {
            return Ok(());
        }
        match version::candidates(source) {
            None => {}
            Some((fits, _)) if fits.len() == 1 => self.dialect.version = fits[0],
            Some((fits, at)) => {
                let names: Vec<_> = fits.iter().map(|version| version.name()).collect();
                let help = format!(
                    "name its version with `--python {0}`, or with a first line `.python {0}`",
                    fits[fits.len() - 1]
                );
                return fail_with(
                    at,
                    format!("this listing could be from Python {}", names.join(", ")),
                    Advice::Help(help),
                );
            }
        }
        Ok(())
    }

    /// Logs a line's mistake.
    fn report(&mut self, mistake: Err<Mistake<'s>>) {
        let (Err::Error(Mistake { at, explanation }) | Err::Failure(Mistake { at, explanation })) = mistake else {
            unreachable!("no parser here asks for more input");
        };
        self.unit().is_incomplete = true;
        let (message, advice) = explanation.map_or_else(|| ("this cannot be read".into(), None), |boxed| *boxed);
        self.is_of_other_version |= matches!(advice, Some(Advice::OtherVersion(_)));
        self.log.error_with(at, message, |error| match advice {
            Some(Advice::Help(help) | Advice::OtherVersion(help)) => error.with_help(help),
            Some(Advice::OneOf(known)) => error.with_suggestion(at, known),
            None => error,
        });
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
        } else if self.depth > 0 {
            let at = self.unit().at;
            let help = "put `.end` after its last instruction";
            self.log.error_with(at, "this `.code` has no `.end`", |error| error.with_help(help));
            return None;
        }
        if let Err(mistake) = self.opcodes() {
            self.report(mistake);
        }
        let Self { opcodes, wrapping, details, mut units, dialect, .. } = self;
        let opcodes = opcodes?;
        infer::complete_listings(&mut units, &opcodes);
        definitions::define_blocks(&mut units, opcodes.version());
        Some(Program { opcodes, wrapping, details, units, is_xasm: dialect.is_xasm })
    }
}
