//! Decodes a document as it arrives, and tells the line and column of a place in it.

use std::rc::Rc;

use vm::object::text::codec::wide::{Order, Width};
use vm::object::text::codec::{self, Codec};
use vm::prelude::*;

/// Stands for bytes that the encoding lacks. XML forbids it, so it is reported where it lies.
const UNDECODABLE: char = '\0';

const UTF8_MARK: &[u8] = b"\xef\xbb\xbf";

pub enum Encoding {
    Utf8,
    Ascii,
    Utf16(Order),
    SingleByte(Vec<char>),
}

impl Encoding {
    pub fn named(name: &str) -> Result<Self> {
        Ok(match name.to_ascii_uppercase().as_str() {
            "UTF-8" => Self::Utf8,
            "US-ASCII" => Self::Ascii,
            "UTF-16" | "UTF-16BE" => Self::Utf16(Order::Big),
            "UTF-16LE" => Self::Utf16(Order::Little),
            _ => {
                let bytes: Vec<u8> = (0..=u8::MAX).collect();
                let table = codec::decode_to_unicode(&bytes, Some(&Str::new(name.as_bytes())), Some(name!("replace")))?;
                if table.len() != bytes.len() {
                    return Err(value_error!("multi-byte encodings are not supported"));
                }
                let defined = |&point: &u32| char::from_u32(point).filter(|&it| it != char::REPLACEMENT_CHARACTER);
                Self::SingleByte(table.iter().map(|point| defined(point).unwrap_or(UNDECODABLE)).collect())
            }
        })
    }

    /// Whether the characters that have a meaning in XML lie where ASCII has them.
    pub fn keeps_markup(&self) -> bool {
        let Self::SingleByte(table) = self else { return true };
        let mut meaningful = (' '..='~').filter(|&character| !"$@\\^`{}~".contains(character));
        meaningful.all(|character| table[character as usize] == character)
    }

    /// Appends to `out`, and gives how many bytes it took.
    fn decode(&self, bytes: &[u8], out: &mut String) -> Result<usize> {
        match self {
            Self::Ascii => {
                out.extend(bytes.iter().map(|&byte| if byte.is_ascii() { byte.into() } else { UNDECODABLE }))
            }
            Self::SingleByte(table) => out.extend(bytes.iter().map(|&byte| table[usize::from(byte)])),
            Self::Utf16(order) => {
                let (text, len) = Codec::Wide(Width::Two, Some(*order)).decode(bytes, Some(name!("replace")), false)?;
                out.extend(text.iter().map(|&point| char::from_u32(point).unwrap_or(UNDECODABLE)));
                return Ok(len);
            }
            Self::Utf8 => match str::from_utf8(bytes) {
                Ok(text) => out.push_str(text),
                Err(error) => {
                    out.push_str(&String::from_utf8_lossy(&bytes[..error.valid_up_to()]));
                    if error.error_len().is_none() {
                        return Ok(error.valid_up_to());
                    }
                    // Reading ends here, so the rest is of no use.
                    out.push(UNDECODABLE);
                }
            },
        }
        Ok(bytes.len())
    }

    fn len_of(&self, text: &str) -> usize {
        match self {
            Self::Utf8 | Self::Ascii => text.len(),
            Self::Utf16(_) => 2 * text.encode_utf16().count(),
            Self::SingleByte(_) => text.chars().count(),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Place {
    pub line_ends: usize,
    pub column: usize,
    pub byte: usize,
}

#[derive(Default)]
pub struct Input {
    /// The name that the program gave, which overrules the document's.
    pub imposed: Option<String>,
    pub encoding: Option<Encoding>,
    /// What has arrived and is not decoded yet.
    pub held: Vec<u8>,
    /// What is decoded and has not been read yet.
    pub text: Rc<String>,
    /// The place of this offset in `text`.
    known: (usize, Place),
}

impl Input {
    pub fn new(imposed: Option<String>) -> Self {
        Self { imposed, ..Self::default() }
    }

    pub fn add(&mut self, bytes: &[u8], is_final: bool) -> Result<()> {
        budget::reserve::<[u8; 4]>(bytes.len())?;
        self.held.extend_from_slice(bytes);
        if self.encoding.is_none() {
            self.encoding = self.choose_encoding(is_final)?;
            if matches!(self.encoding, Some(Encoding::Ascii | Encoding::SingleByte(_)))
                && self.held.starts_with(UTF8_MARK)
            {
                self.held.drain(..UTF8_MARK.len());
                self.known.1.byte = UTF8_MARK.len();
            }
        }
        if let Some(encoding) = &self.encoding {
            let len = encoding.decode(&self.held, Rc::make_mut(&mut self.text))?;
            self.held.drain(..len);
        }
        Ok(())
    }

    /// `None` while too little has arrived to tell.
    fn choose_encoding(&mut self, is_final: bool) -> Result<Option<Encoding>> {
        const DECLARATION: &[u8] = b"<?xml";
        let start = &self.held[..];
        let body = start.strip_prefix(UTF8_MARK).unwrap_or(start);
        budget::charge_bytes(body.len())?;
        let may_be_declaration = body.starts_with(DECLARATION) || DECLARATION.starts_with(body);
        if !is_final && (start.len() < 3 || may_be_declaration && !body.contains(&b'>')) {
            return Ok(None);
        }
        Ok(Some(match (start, &self.imposed) {
            ([0xfe, 0xff, ..] | [0, _, ..], _) => Encoding::Utf16(Order::Big),
            ([0xff, 0xfe, ..] | [_, 0, ..], _) => Encoding::Utf16(Order::Little),
            (_, Some(name)) if body.len() == start.len() => Encoding::named(name)?,
            _ => match declared_encoding(body).map(|name| Encoding::named(&name)).transpose()? {
                // A declaration that could be read is not in UTF-16. That is reported when its turn comes.
                None | Some(Encoding::Utf16(_)) => Encoding::Utf8,
                Some(encoding) => encoding,
            },
        }))
    }

    /// The place of an offset in `text`. It counts on from the last one asked for.
    pub fn place(&mut self, offset: usize) -> Place {
        let (start, place) = &mut self.known;
        let (Some(passed), Some(encoding)) = (self.text.get(*start..offset), &self.encoding) else { return *place };
        place.line_ends += passed.matches(['\n', '\r']).count() - passed.matches("\r\n").count();
        place.column = match passed.rsplit_once(['\n', '\r']) {
            Some((_, last_line)) => last_line.chars().count(),
            None => place.column + passed.chars().count(),
        };
        place.byte += encoding.len_of(passed);
        *start = offset;
        *place
    }

    /// Drops the text before this offset.
    pub fn forget(&mut self, offset: usize) {
        self.known = (0, self.place(offset));
        Rc::make_mut(&mut self.text).drain(..offset);
    }
}

fn declared_encoding(start: &[u8]) -> Option<String> {
    let quick_xml::events::Event::Decl(declaration) = quick_xml::Reader::from_reader(start).read_event().ok()? else {
        return None;
    };
    let name = declaration.encoding()?.ok()?.into_owned();
    super::lexer::is_encoding_name(&name).then_some(name)
}
