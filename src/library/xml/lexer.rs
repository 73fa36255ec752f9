//! Which characters XML allows where. A fault lies at the first one that cannot go on with its token, as in Expat.

use quick_xml::Reader;
use quick_xml::events::Event;
use semantics::unicode::{Category, Version};

use super::fault::Problem::{self, InvalidToken};
use super::fault::{Outcome, unclosed};

pub fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n' | '\r')
}

pub fn is_forbidden(character: char) -> bool {
    matches!(character, '\0'..' ' | '\u{fffe}' | '\u{ffff}') && !is_space(character)
}

/// XML 1.0 derives its names from the letters and marks of Unicode that have no compatibility form.
fn category_in_name(character: char) -> Option<Category> {
    let has_other_form = Version::V3_2.decomposition(character.into()).is_some_and(|parts| parts.starts_with('<'));
    (character < '\u{f900}' && !has_other_form).then(|| Version::V3_2.record(character.into()).category)
}

pub fn starts_name(character: char) -> bool {
    use Category::*;
    match character {
        '\0'..='\x7f' => character.is_ascii_alphabetic() || matches!(character, '_' | ':'),
        '\u{4e00}'..='\u{9fa5}' => true,
        _ => matches!(category_in_name(character), Some(Ll | Lu | Lo | Lt | Nl)),
    }
}

fn continues_name(character: char) -> bool {
    use Category::*;
    starts_name(character)
        || matches!(character, '0'..='9' | '.' | '-' | '·')
        || !character.is_ascii() && matches!(category_in_name(character), Some(Mc | Me | Mn | Lm | Nd))
}

pub fn is_encoding_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || "._-".contains(character))
}

/// Goes through one token.
pub struct Cursor<'a> {
    token: &'a str,
    pub rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { token: text, rest: text }
    }

    pub fn taken(&self) -> &'a str {
        &self.token[..self.token.len() - self.rest.len()]
    }

    fn peek(&self) -> Outcome<char> {
        self.rest.chars().next().map_or_else(|| unclosed(self.token), Ok)
    }

    fn skip(&mut self, wanted: char) -> Outcome<bool> {
        let is_there = self.peek()? == wanted;
        self.rest = &self.rest[usize::from(is_there)..];
        Ok(is_there)
    }

    fn expect(&mut self, wanted: &str) -> Outcome<()> {
        wanted.chars().try_for_each(|wanted| if self.skip(wanted)? { Ok(()) } else { InvalidToken.at(self.rest) })
    }

    fn take_while(&mut self, accepts: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|next| !accepts(next)).unwrap_or(self.rest.len()));
        taken
    }

    /// Takes at least one character.
    fn take_some(&mut self, accepts: impl Fn(char) -> bool) -> Outcome<&'a str> {
        if accepts(self.peek()?) { Ok(self.take_while(accepts)) } else { InvalidToken.at(self.rest) }
    }

    fn name(&mut self) -> Outcome<&'a str> {
        if starts_name(self.peek()?) { Ok(self.take_while(continues_name)) } else { InvalidToken.at(self.rest) }
    }

    /// With namespaces, a name has at most one colon, and that lies between two others.
    fn tag_name(&mut self, has_namespaces: bool) -> Outcome<()> {
        if !has_namespaces {
            return self.name().map(drop);
        }
        for part in 0..2 {
            if !starts_name(self.peek()?) || self.peek()? == ':' {
                return InvalidToken.at(self.rest);
            }
            self.take_while(|next| next != ':' && continues_name(next));
            if part == 1 || !self.skip(':')? {
                break;
            }
        }
        Ok(())
    }

    /// Takes `&name;` or `&#number;`, and gives what lies between.
    pub fn reference(&mut self) -> Outcome<&'a str> {
        self.rest = &self.rest[1..];
        let inside = self.rest;
        if !self.skip('#')? {
            self.name()?;
        } else if self.skip('x')? {
            self.take_some(|digit| digit.is_ascii_hexdigit())?;
        } else {
            self.take_some(|digit| digit.is_ascii_digit())?;
        }
        let len = inside.len() - self.rest.len();
        self.expect(";").map(|()| &inside[..len])
    }

    fn start_tag(&mut self, has_namespaces: bool) -> Outcome<()> {
        self.tag_name(has_namespaces)?;
        while !self.take_while(is_space).is_empty() && !matches!(self.peek()?, '/' | '>') {
            self.tag_name(has_namespaces)?;
            self.take_while(is_space);
            self.expect("=")?;
            self.take_while(is_space);
            let quote = if self.peek()? == '\'' { "'" } else { "\"" };
            self.expect(quote)?;
            loop {
                self.take_while(|next| !matches!(next, '<' | '&') && !quote.starts_with(next) && !is_forbidden(next));
                if self.peek()? != '&' {
                    break;
                }
                self.reference()?;
            }
            self.expect(quote)?;
        }
        self.skip('/')?;
        self.expect(">")
    }

    /// Goes to the first `end`, and past it.
    fn pass(&mut self, end: &str) -> Outcome<()> {
        let len = self.rest.find(end).unwrap_or(self.rest.len());
        if let Some(forbidden) = self.rest[..len].find(is_forbidden) {
            return InvalidToken.at(&self.rest[forbidden..]);
        }
        self.rest = &self.rest[len..];
        self.expect(end)
    }

    fn instruction(&mut self) -> Outcome<()> {
        let target = self.name()?;
        let is_spaced = is_space(self.peek()?);
        if target != "xml" && target.eq_ignore_ascii_case("xml") {
            return InvalidToken.at(self.rest);
        }
        if is_spaced { self.pass("?>") } else { self.expect("?>") }
    }
}

/// Reads the tag, comment or processing instruction at the start of `text`, and gives it with its spelling.
pub fn markup(text: &str, has_namespaces: bool) -> Outcome<(Event<'_>, &str)> {
    let mut cursor = Cursor::new(text);
    cursor.expect("<")?;
    if cursor.skip('?')? {
        cursor.instruction()?;
    } else if cursor.skip('!')? {
        cursor.expect("--")?;
        cursor.pass("--")?;
        cursor.expect(">")?;
    } else if cursor.skip('/')? {
        cursor.name()?;
        cursor.take_while(is_space);
        cursor.expect(">")?;
    } else {
        cursor.start_tag(has_namespaces)?;
    }
    let mut reader = Reader::from_str(cursor.taken());
    reader.config_mut().allow_unmatched_ends = true;
    reader.read_event().map_or_else(|_| InvalidToken.at(text), |event| Ok((event, cursor.taken())))
}

pub const SECTION_START: &str = "<![CDATA[";

pub fn section_start(text: &str) -> Outcome<()> {
    if text.len() < SECTION_START.len() { unclosed(text) } else { Cursor::new(text).expect(SECTION_START) }
}

/// The kinds of token outside the root element.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Space,
    /// A comment or a processing instruction.
    Markup,
    /// The start of the root element, which is left unread.
    Element,
    /// Such as `<!ENTITY`.
    Opening,
    /// A name, a number or `#KEYWORD`. In an element's model a quantifier may follow.
    Word,
    Literal,
    ParameterReference,
    Punctuation,
}

/// The token at the start of `text`, which is not empty. With `is_final`, the end of the text may end one.
pub fn prolog_token(text: &str, is_final: bool) -> Outcome<(Kind, &str)> {
    let mut cursor = Cursor::new(text);
    let first = cursor.peek()?;
    cursor.rest = &text[first.len_utf8()..];
    let followed_by = |cursor: &Cursor, kind, allowed: &str| match cursor.rest.chars().next() {
        None if !is_final => unclosed(text),
        Some(next) if !is_space(next) && !allowed.contains(next) => InvalidToken.at(cursor.rest),
        _ => Ok(kind),
    };
    let kind = match first {
        _ if is_space(first) => {
            cursor.take_while(is_space);
            // A line feed may follow.
            if cursor.rest.is_empty() && text.ends_with('\r') && !is_final { unclosed(text)? } else { Kind::Space }
        }
        '<' if starts_name(cursor.peek()?) || !cursor.peek()?.is_ascii() => return Ok((Kind::Element, &text[..0])),
        '<' if text.starts_with("<?") || text.starts_with("<!-") => return Ok((Kind::Markup, markup(text, false)?.1)),
        '<' => {
            cursor.expect("!")?;
            if cursor.skip('[')? {
                Kind::Punctuation
            } else {
                cursor.take_some(|letter| letter.is_ascii_alphabetic() || letter == '_')?;
                cursor.peek()?;
                followed_by(&cursor, Kind::Opening, "%")?
            }
        }
        '"' | '\'' => {
            cursor.pass(&text[..1])?;
            followed_by(&cursor, Kind::Literal, ">%[")?
        }
        '%' if !starts_name(cursor.peek()?) => followed_by(&cursor, Kind::Punctuation, "%")?,
        '%' => {
            cursor.rest = text;
            cursor.reference()?;
            Kind::ParameterReference
        }
        ',' | '|' | '(' | '[' | ']' | '>' => Kind::Punctuation,
        _ if first == ')' || first == '#' || continues_name(first) => {
            match first {
                ')' => {}
                '#' => drop(cursor.name()?),
                _ => drop(cursor.take_while(continues_name)),
            }
            let kind = if first == ')' { Kind::Punctuation } else { Kind::Word };
            match cursor.rest.strip_prefix(['?', '*', '+']) {
                Some(rest) if first == ')' || starts_name(first) => {
                    cursor.rest = rest;
                    kind
                }
                _ => followed_by(&cursor, kind, if first == ')' { ">,|)" } else { ">,|)[%" })?,
            }
        }
        _ => return Problem::InvalidToken.at(text),
    };
    Ok((kind, cursor.taken()))
}
