//! The ISO 2022 encodings: seven bits, in which escape sequences designate a character set for one of three slots.
//!
//! In their tables a code is the last byte of the sequence that designates its set, then the character's one or two
//! bytes. The code of a character that a single shift takes from the third slot starts with `N`.

use super::{Code, Problem, Table};

const ESCAPE: u8 = 0x1b;
const SHIFT_OUT: u8 = 0x0e;
const SHIFT_IN: u8 = 0x0f;
const SINGLE_SHIFT: u8 = b'N';
/// Announces the 1990 edition of JIS X 0208, ahead of its usual designation.
const REVISION: &[u8] = b"&@";
const LONGEST_ESCAPE: usize = 16;

/// A character set.
#[derive(Clone, Copy, PartialEq)]
struct Set {
    letter: u8,
    /// The bytes for each character.
    width: usize,
}

const ASCII: Set = Set { letter: b'B', width: 1 };
const JIS_X_0208: Set = Set { letter: b'B', width: 2 };

#[derive(Clone, Copy)]
pub struct State {
    slots: [Set; 3],
    /// Whether the second slot is in use instead of the first.
    is_shifted: bool,
    /// Whether this is the middle of some other escape sequence, which is passed on as text.
    is_in_foreign_escape: bool,
}

impl Default for State {
    fn default() -> Self {
        Self { slots: [ASCII; 3], is_shifted: false, is_in_foreign_escape: false }
    }
}

impl State {
    pub fn shift_to_ascii(&mut self, out: &mut Vec<u8>) {
        self.select(0, ASCII, out);
    }

    /// Writes what it takes to have `set` in the first or second slot, and that slot in use.
    fn select(&mut self, slot: usize, set: Set, out: &mut Vec<u8>) {
        if self.slots[slot] != set {
            self.slots[slot] = set;
            out.push(ESCAPE);
            if set.width == 2 {
                out.push(b'$');
            }
            if set != JIS_X_0208 {
                out.push(b"()"[slot]);
            }
            out.push(set.letter);
        }
        if self.is_shifted != (slot == 1) {
            self.is_shifted = slot == 1;
            out.push(if self.is_shifted { SHIFT_OUT } else { SHIFT_IN });
        }
    }
}

pub struct Variant {
    /// The letters of its sets of one byte a character, and of those of two.
    letters: [&'static [u8]; 2],
    /// Whether it keeps its other set in the second slot, and shifts to that.
    has_shifts: bool,
    has_third_slot: bool,
    has_revision: bool,
}

const JAPANESE: Variant =
    Variant { letters: [b"BJ", b"B@"], has_shifts: false, has_third_slot: false, has_revision: false };

impl Variant {
    pub fn named(name: &str) -> Option<&'static Self> {
        Some(match name.strip_prefix("iso2022_")? {
            "jp" => &JAPANESE,
            "jp_1" => &Self { letters: [b"BJ", b"B@D"], ..JAPANESE },
            "jp_2" => &Self { letters: [b"BJAF", b"B@DCA"], has_third_slot: true, ..JAPANESE },
            "jp_3" => &Self { letters: [b"B", b"BOP"], has_revision: true, ..JAPANESE },
            "jp_2004" => &Self { letters: [b"B", b"BQP"], has_revision: true, ..JAPANESE },
            "jp_ext" => &Self { letters: [b"BJI", b"B@D"], has_revision: true, ..JAPANESE },
            "kr" => &Self { letters: [b"B", b"C"], has_shifts: true, ..JAPANESE },
            _ => return None,
        })
    }

    pub fn decode(&self, table: &Table, state: &mut State, rest: &[u8], out: &mut Vec<u32>) -> Result<usize, Problem> {
        let set = state.slots[usize::from(state.is_shifted)];
        let mut look_up = |prefix: &[u8], bytes: &[u8], len| {
            let code = Code(Code::of(prefix).0 << (8 * bytes.len()) | Code::of(bytes).0);
            out.extend(table.decode(code).ok_or(Problem::Illegal(len))?.points());
            Ok(len)
        };
        match *rest {
            _ if state.is_in_foreign_escape => state.is_in_foreign_escape = !ends_escape(rest[0]),
            [ESCAPE] => return Err(Problem::Incomplete),
            [ESCAPE, b'(' | b')' | b'$' | b'.' | b'&', ..] => return self.designate(state, rest),
            [ESCAPE, SINGLE_SHIFT, ..] if self.has_third_slot => {
                let byte = rest.get(2..3).ok_or(Problem::Incomplete)?;
                return look_up(&[SINGLE_SHIFT, state.slots[2].letter], byte, 3);
            }
            [ESCAPE, ..] => state.is_in_foreign_escape = true,
            [shift @ (SHIFT_IN | SHIFT_OUT), ..] if self.has_shifts => {
                state.is_shifted = shift == SHIFT_OUT;
                return Ok(1);
            }
            [b'\n', ..] => state.is_shifted = false,
            [0x80..=0xff, ..] => return Err(Problem::Illegal(1)),
            [b' '..=0x7f, ..] if set != ASCII => {
                return look_up(&[set.letter], rest.get(..set.width).ok_or(Problem::Incomplete)?, set.width);
            }
            _ => {}
        }
        out.push(rest[0].into());
        Ok(1)
    }

    /// Takes an escape sequence that should put a set in a slot.
    fn designate(&self, state: &mut State, rest: &[u8]) -> Result<usize, Problem> {
        let len = self.escape_len(rest)?;
        let (slot, letter, width) = match rest[1..len] {
            [b'(', letter] => (0, letter, 1),
            [b')', letter] => (1, letter, 1),
            [b'.', letter] if self.has_third_slot => (2, letter, 1),
            [b'$', letter] | [b'$', b'(', letter] => (0, letter, 2),
            [b'$', b')', letter] => (1, letter, 2),
            [_, _, ESCAPE, b'$', letter @ b'B'] if self.has_revision => (0, letter, 2),
            _ => return Err(Problem::Illegal(len)),
        };
        if !self.letters[width - 1].contains(&letter) {
            return Err(Problem::Illegal(len));
        }
        state.slots[slot] = Set { letter, width };
        Ok(len)
    }

    fn escape_len(&self, rest: &[u8]) -> Result<usize, Problem> {
        let mut position = 1;
        while position < LONGEST_ESCAPE {
            if ends_escape(*rest.get(position).ok_or(Problem::Incomplete)?) {
                return Ok(position + 1);
            }
            let is_revision = self.has_revision && rest[position..].starts_with(REVISION);
            position += if is_revision { REVISION.len() + 1 } else { 1 };
        }
        Err(Problem::Illegal(1))
    }

    pub fn encode(
        &self,
        table: &Table,
        state: &mut State,
        rest: &[u32],
        is_final: bool,
        out: &mut Vec<u8>,
    ) -> Result<usize, Problem> {
        if let Ok(ascii @ ..0x80) = u8::try_from(rest[0]) {
            state.shift_to_ascii(out);
            out.push(ascii);
            return Ok(1);
        }
        let (code, len) = table.encode(rest, is_final)?;
        let (padded, start) = code.padded_bytes();
        let (letter, bytes) = (padded[start], &padded[start + 1..]);
        state.select(usize::from(self.has_shifts), Set { letter, width: bytes.len() }, out);
        out.extend_from_slice(bytes);
        Ok(len)
    }
}

fn ends_escape(byte: u8) -> bool {
    matches!(byte, b'@'..=b'Z')
}
