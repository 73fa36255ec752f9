//! Checks `_sre` code words and turns them into instructions.

use super::class::{Class, Member, Unicode};
use super::marks::Hazards;
use super::program::{Address, Anchor, Bounds, ClassId, Instruction, Register};
use crate::limits::{MAX_REGEX_GROUPS, MAX_REGEX_NESTING, MAX_REGEX_WORDS};

const FAILURE: u32 = 0;
const SUCCESS: u32 = 1;
const ANY: u32 = 2;
const ANY_ALL: u32 = 3;
const ASSERT: u32 = 4;
const ASSERT_NOT: u32 = 5;
const AT: u32 = 6;
const BRANCH: u32 = 7;
const CATEGORY: u32 = 9;
const CHARSET: u32 = 10;
const BIGCHARSET: u32 = 11;
const GROUPREF: u32 = 12;
const GROUPREF_EXISTS: u32 = 13;
const GROUPREF_IGNORE: u32 = 14;
const IN: u32 = 15;
const IN_IGNORE: u32 = 16;
const INFO: u32 = 17;
const JUMP: u32 = 18;
const LITERAL: u32 = 19;
const LITERAL_IGNORE: u32 = 20;
const MARK: u32 = 21;
const MAX_UNTIL: u32 = 22;
const MIN_UNTIL: u32 = 23;
const NOT_LITERAL: u32 = 24;
const NOT_LITERAL_IGNORE: u32 = 25;
const NEGATE: u32 = 26;
const RANGE: u32 = 27;
const REPEAT: u32 = 28;
const REPEAT_ONE: u32 = 29;
const MIN_REPEAT_ONE: u32 = 31;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum InvalidCode {
    #[error("invalid SRE code")]
    Malformed,
    #[error("regular expression is nested more than {MAX_REGEX_NESTING} deep")]
    TooDeep,
    #[error("regular expression code size limit exceeded")]
    TooLarge,
}

type Result<T> = std::result::Result<T, InvalidCode>;

fn require(condition: bool) -> Result<()> {
    condition.then_some(()).ok_or(InvalidCode::Malformed)
}

/// The words that are still to be read.
#[derive(Clone, Copy)]
struct Words<'code>(&'code [u32]);

impl<'code> Words<'code> {
    fn next(&mut self) -> Result<u32> {
        self.0.split_off_first().copied().ok_or(InvalidCode::Malformed)
    }

    fn last(&mut self) -> Result<u32> {
        self.0.split_off_last().copied().ok_or(InvalidCode::Malformed)
    }

    fn take(&mut self, count: usize) -> Result<&'code [u32]> {
        self.0.split_off(..count).ok_or(InvalidCode::Malformed)
    }

    /// Takes the rest of a block whose `length` counts `already_read` words before it.
    fn rest_of_block(&mut self, length: u32, already_read: u32) -> Result<Self> {
        let count = length.checked_sub(already_read).ok_or(InvalidCode::Malformed)?;
        self.take(count as usize).map(Self)
    }

    /// Takes a block that starts with its own length.
    fn block(&mut self) -> Result<Self> {
        let length = self.next()?;
        self.rest_of_block(length, 1)
    }

    fn ending_with(mut self, word: u32) -> Result<Self> {
        require(self.last()? == word).map(|()| self)
    }
}

#[derive(Default)]
pub(super) struct Decoded {
    pub instructions: Vec<Instruction>,
    pub classes: Vec<Class>,
    pub registers: Register,
    pub shortest_match: usize,
    pub hazards: Hazards,
}

/// With `uses_marks`, groups are kept as [`super::marks`] describes.
pub(super) fn decode(
    code: &[u32],
    groups: usize,
    uses_marks: bool,
    lowercase: fn(u32) -> u32,
    unicode: &Unicode,
) -> Result<Decoded> {
    if code.len() > MAX_REGEX_WORDS || groups > MAX_REGEX_GROUPS {
        return Err(InvalidCode::TooLarge);
    }
    let groups = groups as u32;
    let output = Decoded { registers: 2 * groups + 2, ..Decoded::default() };
    let mut decoder = Decoder { output, groups, lowercase, unicode, uses_marks, depth: 0, loops: 0, looks: 0 };
    let mut words = Words(code).ending_with(SUCCESS)?;
    if let [INFO, _, _, shortest, ..] = code {
        decoder.output.shortest_match = *shortest as usize;
    }
    decoder.sequence(&mut words)?;
    require(words.0.is_empty())?;
    decoder.emit(Instruction::Accept);
    Ok(decoder.output)
}

/// Whether a part of a pattern moves on by at least one character whenever it matches.
type Advances = bool;

struct Decoder<'host> {
    output: Decoded,
    groups: u32,
    lowercase: fn(u32) -> u32,
    unicode: &'host Unicode,
    uses_marks: bool,
    depth: usize,
    /// How many repetitions of more than one character lie around the next word, and how many looks.
    loops: usize,
    looks: usize,
}

impl Decoder<'_> {
    fn here(&self) -> Address {
        self.output.instructions.len() as Address
    }

    fn emit(&mut self, instruction: Instruction) -> Address {
        self.output.instructions.push(instruction);
        self.here() - 1
    }

    fn reserve(&mut self) -> Address {
        self.emit(Instruction::Fail)
    }

    fn patch(&mut self, address: Address, instruction: Instruction) {
        self.output.instructions[address as usize] = instruction;
    }

    fn checkpoint(&mut self, marks: bool) {
        if self.uses_marks {
            self.emit(Instruction::Checkpoint { marks });
        }
    }

    fn mark(&mut self, mark: u32) -> Result<Instruction> {
        self.output.hazards.group_in_loop |= self.loops > 0;
        self.output.hazards.group_in_look |= self.looks > 0;
        let group = self.group(mark / 2)?;
        Ok(match mark % 2 {
            end if self.uses_marks => Instruction::Mark(2 * group + end),
            0 => Instruction::OpenGroup(group),
            _ => Instruction::CloseGroup(group),
        })
    }

    fn add_class(&mut self, class: Class) -> ClassId {
        self.output.classes.push(class);
        self.output.classes.len() as ClassId - 1
    }

    fn register_pair(&mut self) -> Register {
        self.output.registers += 2;
        self.output.registers - 2
    }

    fn group(&self, index: u32) -> Result<u32> {
        require(index < self.groups).map(|()| index + 1)
    }

    /// Decodes items up to the end of the words, or up to a `JUMP`, which is left unread.
    fn sequence(&mut self, words: &mut Words) -> Result<Advances> {
        if self.depth == MAX_REGEX_NESTING {
            return Err(InvalidCode::TooDeep);
        }
        self.depth += 1;
        let mut advances = false;
        while words.0.first().is_some_and(|&word| word != JUMP) {
            advances |= self.item(words)?;
        }
        self.depth -= 1;
        Ok(advances)
    }

    fn whole_sequence(&mut self, mut words: Words) -> Result<Advances> {
        let advances = self.sequence(&mut words)?;
        require(words.0.is_empty()).map(|()| advances)
    }

    fn item(&mut self, words: &mut Words) -> Result<Advances> {
        let operation = words.next()?;
        self.output.hazards.reads_group |= matches!(operation, GROUPREF | GROUPREF_IGNORE | GROUPREF_EXISTS);
        let instruction = match operation {
            BRANCH => return self.alternatives(words),
            REPEAT | REPEAT_ONE | MIN_REPEAT_ONE => return self.repeat(operation, words),
            GROUPREF_EXISTS => return self.conditional(words),
            ASSERT | ASSERT_NOT => return self.look(operation == ASSERT_NOT, words),
            INFO => return words.block().map(|_| false),
            FAILURE => Instruction::Fail,
            LITERAL => Instruction::Literal(words.next()?),
            AT => Instruction::Anchor(self.anchor(words.next()?)?),
            MARK => self.mark(words.next()?)?,
            GROUPREF | GROUPREF_IGNORE => Instruction::SameAsGroup {
                group: self.group(words.next()?)?,
                ignore_case: operation == GROUPREF_IGNORE,
            },
            _ => {
                let class = self.class(operation, words)?;
                Instruction::Class(self.add_class(class))
            }
        };
        self.emit(instruction);
        Ok(matches!(instruction, Instruction::Literal(_) | Instruction::Class(_)))
    }

    fn anchor(&mut self, code: u32) -> Result<Anchor> {
        let (properties, wanted) = match code {
            0 | 2 => return Ok(Anchor::TextStart),
            1 => return Ok(Anchor::LineStart),
            5 => return Ok(Anchor::LastLineEnd),
            6 => return Ok(Anchor::LineEnd),
            7 => return Ok(Anchor::TextEnd),
            3 | 8 => (&Unicode::ASCII, true),
            4 | 9 => (&Unicode::ASCII, false),
            10 | 11 => (self.unicode, code == 10),
            _ => return Err(InvalidCode::Malformed),
        };
        Ok(Anchor::Boundary { words: self.add_class(Class::of_words(properties.is_alphanumeric)), wanted })
    }

    fn class(&self, operation: u32, words: &mut Words) -> Result<Class> {
        let (members, negated) = match operation {
            ANY => (vec![Member::only(b'\n'.into())], true),
            ANY_ALL => (Vec::new(), true),
            NOT_LITERAL => (vec![Member::only(words.next()?)], true),
            LITERAL_IGNORE | NOT_LITERAL_IGNORE => {
                (vec![Member::only((self.lowercase)(words.next()?))], operation == NOT_LITERAL_IGNORE)
            }
            IN | IN_IGNORE => self.members(words.block()?.ending_with(FAILURE)?)?,
            _ => return Err(InvalidCode::Malformed),
        };
        let ignores_case = matches!(operation, LITERAL_IGNORE | NOT_LITERAL_IGNORE | IN_IGNORE);
        Ok(Class::new(members, negated, ignores_case.then_some(self.lowercase)))
    }

    fn members(&self, mut words: Words) -> Result<(Vec<Member>, bool)> {
        let (mut members, mut negated) = (Vec::new(), false);
        while let Ok(operation) = words.next() {
            match operation {
                NEGATE => negated = !negated,
                LITERAL => members.push(Member::only(words.next()?)),
                RANGE => members.push(Member::Range(words.next()?, words.next()?)),
                CATEGORY => members.push(self.category(words.next()?)?),
                CHARSET => members.push(Member::Pages { index: [0].into(), bitmaps: words.take(8)?.into() }),
                BIGCHARSET => {
                    let bitmaps = words.next()? as usize;
                    let index = words.take(64)?.iter().flat_map(|word| word.to_le_bytes()).collect();
                    members.push(Member::Pages { index, bitmaps: words.take(bitmaps.saturating_mul(8))?.into() });
                }
                _ => return Err(InvalidCode::Malformed),
            }
        }
        Ok((members, negated))
    }

    /// Categories come in pairs, of which the odd one is the opposite of the even one.
    fn category(&self, code: u32) -> Result<Member> {
        let properties = if code < 10 { &Unicode::ASCII } else { self.unicode };
        let (test, or_underscore) = match code / 2 {
            0 | 5 => (properties.is_decimal, false),
            1 | 6 => (properties.is_space, false),
            2 | 4 | 7 => (properties.is_alphanumeric, true),
            3 | 8 => (properties.is_line_break, false),
            _ => return Err(InvalidCode::Malformed),
        };
        Ok(Member::Property { test, or_underscore, negated: code % 2 == 1 })
    }

    fn alternatives(&mut self, words: &mut Words) -> Result<Advances> {
        let mut advances = true;
        let mut exits = Vec::new();
        require(words.0.first() != Some(&0))?;
        while words.0.first() != Some(&0) {
            let mut body = words.block()?;
            // Each alternative ends with a jump past the last one.
            body.last()?;
            let fork = (words.0.first() != Some(&0)).then(|| self.reserve());
            self.checkpoint(self.loops > 0);
            advances &= self.whole_sequence(body.ending_with(JUMP)?)?;
            if let Some(fork) = fork {
                exits.push(self.reserve());
                self.patch(fork, Instruction::Fork { first: fork + 1, second: self.here() });
            }
        }
        words.next()?;
        for exit in exits {
            self.patch(exit, Instruction::Jump(self.here()));
        }
        Ok(advances)
    }

    fn repeat(&mut self, operation: u32, words: &mut Words) -> Result<Advances> {
        let mut body = words.block()?;
        let (min, max) = (body.next()?, body.next()?);
        require(min <= max)?;
        let greedy = if operation == REPEAT {
            let until = words.next()?;
            require(matches!(until, MAX_UNTIL | MIN_UNTIL))?;
            until == MAX_UNTIL
        } else {
            body = body.ending_with(SUCCESS)?;
            operation == REPEAT_ONE
        };
        let head = self.reserve();
        let bounds = Bounds { min, max, greedy };
        let is_loop = operation == REPEAT;
        self.output.hazards.lazy_loop |= is_loop && !greedy;
        if is_loop && greedy {
            self.checkpoint(true);
        }
        let first_round = self.here();
        self.loops += usize::from(is_loop);
        let advances = self.whole_sequence(body)?;
        self.loops -= usize::from(is_loop);
        if is_loop && self.uses_marks {
            let entry = self.counted_loop(bounds, first_round, head + 1);
            self.patch(head, entry);
        } else {
            self.close_loop(head, bounds, advances);
        }
        match self.output.instructions[head as usize] {
            Instruction::Run { class, .. } if self.uses_marks && !greedy => {
                self.emit(Instruction::CheckpointBefore(class));
            }
            _ if is_loop && greedy => {}
            _ => self.checkpoint(false),
        }
        Ok(advances && min > 0)
    }

    /// Ends a loop of the most general kind, and gives the instruction that enters it.
    fn counted_loop(&mut self, bounds: Bounds, required_round: Address, optional_round: Address) -> Instruction {
        let counter = self.register_pair();
        let test = self.emit(Instruction::TestLoop { counter, bounds, body: required_round });
        self.emit(Instruction::NextRound { counter, body: optional_round });
        Instruction::EnterLoop { counter, test }
    }

    /// Makes the cheapest loop that fits around the instructions after `head`.
    fn close_loop(&mut self, head: Address, bounds: Bounds, advances: Advances) {
        let body = head + 1;
        let fork = |exit| {
            let (first, second) = if bounds.greedy { (body, exit) } else { (exit, body) };
            Instruction::Fork { first, second }
        };
        let entry = if let Some(class) = self.take_single_character(body) {
            Instruction::Run { class, bounds, possessive: false }
        } else if (bounds.min, bounds.max) == (0, 1) {
            fork(self.here())
        } else if advances && bounds.min <= 1 && bounds.is_open() {
            let again = fork(self.here() + 1);
            self.emit(again);
            if bounds.min == 0 { again } else { Instruction::Jump(body) }
        } else {
            self.counted_loop(bounds, body, body)
        };
        self.patch(head, entry);
    }

    /// Removes the instructions from `start` on, if all they do is to match one character.
    fn take_single_character(&mut self, start: Address) -> Option<ClassId> {
        let class = match self.output.instructions[start as usize..] {
            [Instruction::Class(class)] => class,
            [Instruction::Literal(code)] => self.add_class(Class::new(vec![Member::only(code)], false, None)),
            _ => return None,
        };
        self.output.instructions.pop();
        Some(class)
    }

    fn conditional(&mut self, words: &mut Words) -> Result<Advances> {
        // Python accepts a test of a group that does not exist, which is then never set.
        let group = self.group(words.next()?).ok();
        let length = words.next()?;
        let mut if_set = words.rest_of_block(length, 2)?;
        let test = self.reserve();
        let mut advances = self.sequence(&mut if_set)?;
        let mut target = self.here();
        match *if_set.0 {
            [] => advances = false,
            [JUMP, length] => {
                target = self.reserve() + 1;
                advances &= self.whole_sequence(words.rest_of_block(length, 1)?)?;
                self.patch(target - 1, Instruction::Jump(self.here()));
            }
            _ => return Err(InvalidCode::Malformed),
        }
        self.patch(
            test,
            group.map_or(Instruction::Jump(target), |group| Instruction::JumpUnlessGroup { group, target }),
        );
        Ok(advances)
    }

    fn look(&mut self, negated: bool, words: &mut Words) -> Result<Advances> {
        let mut body = words.block()?.ending_with(SUCCESS)?;
        let behind = body.next()?;
        let saved = self.register_pair();
        let start = self.reserve();
        self.looks += 1;
        self.whole_sequence(body)?;
        self.looks -= 1;
        let exit = self.emit(Instruction::EndLook { saved, negated }) + 1;
        self.patch(start, Instruction::Look { saved, behind, negated, exit });
        Ok(false)
    }
}
