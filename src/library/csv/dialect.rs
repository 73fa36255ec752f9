//! The options of a format of comma-separated values.

use vm::prelude::*;

pub static DIALECT: TypeDef = TypeDef::new("_csv.Dialect", define).subclassable();

const OPTIONS: [&str; 8] =
    ["delimiter", "doublequote", "escapechar", "lineterminator", "quotechar", "quoting", "skipinitialspace", "strict"];

/// Which fields are put in quotes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    Minimal,
    All,
    NonNumeric,
    Never,
}

impl Quoting {
    pub const ALL: [(&str, Self); 4] = [
        ("QUOTE_MINIMAL", Self::Minimal),
        ("QUOTE_ALL", Self::All),
        ("QUOTE_NONNUMERIC", Self::NonNumeric),
        ("QUOTE_NONE", Self::Never),
    ];

    fn of(number: &Value) -> Result<Self> {
        if !number.is_integer() {
            return Err(type_error!("\"quoting\" must be an integer"));
        }
        let row = Self::ALL.get(number.to_i32()? as usize);
        row.map(|row| row.1).ok_or_else(|| type_error!("bad \"quoting\" value"))
    }
}

pub struct Dialect {
    pub delimiter: u8,
    pub quote: Option<u8>,
    pub escape: Option<u8>,
    pub terminator: Ref<Str>,
    pub quoting: Quoting,
    pub doubles_quotes: bool,
    pub skips_spaces: bool,
    pub is_strict: bool,
}

payload!(Dialect: DIALECT);

fn define(members: &mut Members) {
    let character = |byte: Option<u8>| byte.map(|byte| vec![byte]);
    members.constructor(|options: Args| Dialect::of(options));
    members.read_only("delimiter", move |dialect: &Dialect| character(Some(dialect.delimiter)));
    members.read_only("doublequote", |dialect: &Dialect| dialect.doubles_quotes);
    members.read_only("skipinitialspace", |dialect: &Dialect| dialect.skips_spaces);
    members.read_only("strict", |dialect: &Dialect| dialect.is_strict);
    members.getter("escapechar", move |dialect: &Dialect| character(dialect.escape));
    members.getter("quotechar", move |dialect: &Dialect| character(dialect.quote));
    members.getter("lineterminator", |dialect: &Dialect| dialect.terminator.clone());
    members.getter("quoting", |dialect: &Dialect| dialect.quoting as i64);
}

impl Dialect {
    /// From a `dialect`, which is a name or any object with the options as attributes, and keywords that override it.
    pub fn of(args: Args) -> Result<Ref<Self>> {
        let is_known = |key: &Value| key.spells("dialect") || OPTIONS.iter().any(|option| key.spells(option));
        if let Some([key, _]) = args.keywords.iter().find(|[key, _]| !is_known(key)) {
            return Err(type_error!("'{}' is an invalid keyword argument for this function", key.str()?));
        } else if args.positional.len() > 1 {
            return Err(type_error!("expected at most 2 arguments, got {}", args.positional.len() + 1));
        }
        let base = match args.positional.first().or(args.keyword("dialect")) {
            Some(name) if name.is_string() => super::registered(name)?,
            other => other.cloned().unwrap_or_default(),
        };
        let option = |name: &str| match args.keyword(name) {
            Some(value) => Ok(Some(value.clone())),
            None => base.optional_attribute(&Str::intern(name.as_bytes())),
        };
        let flag = |name, default| option(name)?.map_or(Ok(default), |value| value.is_true());
        let character = |name, default| option(name)?.map_or(Ok(default), |value| single_byte(&value, name));

        let delimiter = character("delimiter", Some(b','))?;
        let escape = character("escapechar", None)?;
        let quote = character("quotechar", Some(b'"'))?;
        let terminator = option("lineterminator")?.unwrap_or_else(|| "\r\n".into()).to_name()?;
        let terminator = terminator.ok_or_else(|| type_error!("\"lineterminator\" must be a string"))?;
        let quoting = match option("quoting")? {
            Some(number) => Quoting::of(&number)?,
            None if option("quotechar")?.is_some_and(|quote| quote.is_none()) => Quoting::Never,
            None => Quoting::Minimal,
        };
        let delimiter = delimiter.ok_or_else(|| type_error!("\"delimiter\" must be an 1-character string"))?;
        if quote.is_none() && quoting != Quoting::Never {
            return Err(type_error!("quotechar must be set if quoting enabled"));
        }
        let doubles_quotes = flag("doublequote", true)?;
        let skips_spaces = flag("skipinitialspace", false)?;
        let is_strict = flag("strict", false)?;
        Ok(Ref::new(Self { delimiter, quote, escape, terminator, quoting, doubles_quotes, skips_spaces, is_strict }))
    }
}

fn single_byte(value: &Value, option: &str) -> Result<Option<u8>> {
    match value.get::<Str>() {
        Some(text) if text.len() > 1 => Err(type_error!("\"{option}\" must be an 1-character string")),
        Some(text) => Ok(text.first().copied().filter(|&byte| byte != 0)),
        None if value.is_none() => Ok(None),
        None => Err(type_error!("\"{option}\" must be string, not {}", value.type_name())),
    }
}
