//! Runs a program at one position, with its open choices on a stack of its own.

use std::ops::Range;

use super::class::{Class, Symbols};
use super::program::{Address, Anchor, Instruction, LAST_GROUP, LAST_MARK, Program, Register};
use super::text::{Character, code_at, run_length, symbol_at};

/// Called with the number of steps taken since the last call. An error ends the search.
pub type Poll<'host, E> = &'host mut dyn FnMut(usize) -> Result<(), E>;

const STEPS_BETWEEN_POLLS: usize = 4096;
const CHOICES_KEPT: usize = 4096;
const UNSET: usize = usize::MAX;
/// The register for the start of group 1.
const FIRST_MARK: usize = 2;
const NEWLINE: Option<u32> = Some(b'\n' as u32);

/// What to do when the path being tried fails.
#[derive(Clone, Copy)]
enum Choice {
    Resume {
        address: Address,
        position: usize,
    },
    Restore {
        register: Register,
        value: usize,
    },
    /// Unlike `Restore`, this is forgotten at the end of a look ahead or behind.
    RestoreMark {
        register: Register,
        value: usize,
    },
    /// Gives back characters of the greedy run before `address`, which now ends at `end`.
    Shorten {
        address: Address,
        end: usize,
        shortest: usize,
    },
    /// Takes more characters for the lazy run before `address`, which now ends at `end`.
    Lengthen {
        address: Address,
        end: usize,
        longest: usize,
    },
}

/// The working memory of a search, which holds the groups of the last match. Reuse it for speed.
#[derive(Default)]
pub struct Matcher {
    registers: Vec<usize>,
    choices: Vec<Choice>,
    pub(super) steps: usize,
}

impl Matcher {
    /// The span of a group from 1 up, if it took part in the last match. A stale start may lie after the end.
    #[inline]
    pub fn group(&self, group: usize) -> Option<Range<usize>> {
        let start = self.registers[2 * group];
        let end = self.registers[2 * group + 1];
        (start != UNSET && end != UNSET && 2 * group < self.registers[LAST_MARK as usize]).then_some(start..end)
    }

    /// The group that closed last in the last match.
    pub fn last_group(&self) -> Option<usize> {
        Some(self.registers[LAST_GROUP as usize]).filter(|&group| group != UNSET)
    }

    /// Gives back what a long search needed.
    #[inline]
    pub fn release_spare_memory(&mut self) {
        if self.choices.capacity() > CHOICES_KEPT {
            self.choices = Vec::new();
        }
    }

    /// Matches at `start`, which is at most the length of `text`, and gives the end of the match.
    #[inline]
    pub fn match_at<C: Character, E>(
        &mut self,
        program: &Program,
        text: &[C],
        start: usize,
        poll: Poll<E>,
    ) -> Result<Option<usize>, E> {
        // A lexer tries each of its patterns in turn, and most of them fail at the first character.
        if !program.viable[0].contains(symbol_at(text, start)) {
            return Ok(None);
        }
        self.reset(program);
        self.attempt(program, text, start, poll)
    }

    #[inline]
    pub(super) fn reset(&mut self, program: &Program) {
        self.registers.clear();
        self.registers.resize(program.registers, UNSET);
        if program.has_marks {
            self.registers[LAST_MARK as usize] = FIRST_MARK - 1;
        }
    }

    /// The same with the registers as they are.
    pub(super) fn attempt<C: Character, E>(
        &mut self,
        program: &Program,
        text: &[C],
        start: usize,
        poll: Poll<E>,
    ) -> Result<Option<usize>, E> {
        self.choices.clear();
        let (mut address, mut position) = (0, start);
        loop {
            self.steps += 1;
            if self.steps >= STEPS_BETWEEN_POLLS {
                poll(std::mem::take(&mut self.steps))?;
            }
            let instruction = &program.instructions[address as usize];
            if let Instruction::Accept = instruction {
                return Ok(Some(position));
            }
            let next = self.execute(program, text, instruction, address + 1, position);
            match next.or_else(|| self.backtrack(program, text)) {
                Some(state) => (address, position) = state,
                None => return Ok(None),
            }
        }
    }

    /// Gives the address and position to go on at, or `None` if this path has failed.
    #[inline(always)]
    fn execute<C: Character>(
        &mut self,
        program: &Program,
        text: &[C],
        instruction: &Instruction,
        next: Address,
        position: usize,
    ) -> Option<(Address, usize)> {
        let go_to = |address| Some((address, position));
        let advance_if = |matches: bool| matches.then_some((next, position + 1));
        match *instruction {
            Instruction::Accept | Instruction::Fail => None,
            Instruction::Literal(code) => advance_if(code_at(text, position)? == code),
            Instruction::Class(class) => advance_if(program.classes[class as usize].contains(code_at(text, position)?)),
            Instruction::Anchor(anchor) => holds(anchor, program, text, position).then_some((next, position)),
            Instruction::OpenGroup(group) => {
                self.set(2 * group, position);
                go_to(next)
            }
            Instruction::CloseGroup(group) => {
                self.set(2 * group + 1, position);
                self.set(LAST_GROUP, group as usize);
                go_to(next)
            }
            Instruction::Mark(register) => {
                self.mark(register as usize, position);
                go_to(next)
            }
            Instruction::Checkpoint { marks } => {
                self.checkpoint(marks);
                go_to(next)
            }
            Instruction::CheckpointBefore(class) => {
                if code_at(text, position).is_some_and(|code| program.classes[class as usize].contains(code)) {
                    self.checkpoint(false);
                }
                go_to(next)
            }
            Instruction::SameAsGroup { group, ignore_case } => {
                let earlier = text.get(self.group(group as usize)?)?;
                let here = text.get(position..position + earlier.len())?;
                self.steps += here.len();
                let lower = |&character: &C| (program.lowercase)(character.into());
                let same =
                    earlier.iter().zip(here).all(|(old, new)| old == new || (ignore_case && lower(old) == lower(new)));
                same.then_some((next, position + here.len()))
            }
            Instruction::JumpUnlessGroup { group, target } => {
                go_to(if self.group(group as usize).is_some_and(|span| span.start <= span.end) { next } else { target })
            }
            Instruction::Jump(target) => go_to(target),
            Instruction::Fork { first, second } => go_to(self.fork(program, text, first, second, position)?),
            Instruction::Run { class, bounds, possessive } => {
                let class = &program.classes[class as usize];
                let shortest = position.saturating_add(bounds.min as usize);
                let longest = position.saturating_add(bounds.most()).min(text.len());
                if shortest > longest {
                    return None;
                }
                let reach = if bounds.greedy || possessive { longest } else { shortest };
                let length = run_length(&text[position..reach], class);
                self.steps += length;
                let end = match position + length {
                    end if end < shortest => return None,
                    end if possessive => end,
                    end if bounds.greedy => self.shorten(program, text, next, shortest, end)?,
                    end => self.lengthen(program, text, next, class, end, longest)?,
                };
                Some((next, end))
            }
            Instruction::EnterLoop { counter, test } => {
                self.set(counter, 0);
                self.set(counter + 1, UNSET);
                go_to(test)
            }
            Instruction::TestLoop { counter, bounds, body } => {
                let rounds = self.registers[counter as usize];
                let exit = next + 1;
                if rounds < bounds.min as usize {
                    self.set(counter, rounds + 1);
                    go_to(body)
                } else if rounds >= bounds.most() || self.registers[counter as usize + 1] == position {
                    go_to(exit)
                } else {
                    let (first, second) = if bounds.greedy { (next, exit) } else { (exit, next) };
                    go_to(self.fork(program, text, first, second, position)?)
                }
            }
            Instruction::NextRound { counter, body } => {
                self.set(counter, self.registers[counter as usize] + 1);
                self.set(counter + 1, position);
                go_to(body)
            }
            Instruction::Look { saved, behind, negated, exit } => {
                self.registers[saved as usize] = position;
                self.registers[saved as usize + 1] = self.choices.len();
                if negated {
                    self.choices.push(Choice::Resume { address: exit, position });
                }
                Some((next, position.checked_sub(behind as usize)?))
            }
            Instruction::EndLook { saved, negated } => {
                self.commit(self.registers[saved as usize + 1]);
                (!negated).then_some((next, self.registers[saved as usize]))
            }
        }
    }

    /// Sets a register in a way that backtracking undoes.
    #[inline(always)]
    fn set(&mut self, register: Register, value: usize) {
        let earlier = std::mem::replace(&mut self.registers[register as usize], value);
        if !self.choices.is_empty() && earlier != value {
            self.choices.push(Choice::Restore { register, value: earlier });
        }
    }

    fn mark(&mut self, register: usize, position: usize) {
        if register % 2 == 1 {
            self.registers[LAST_GROUP as usize] = register / 2;
        }
        let last = self.registers[LAST_MARK as usize];
        if register > last {
            self.registers[last + 1..register].fill(UNSET);
            self.registers[LAST_MARK as usize] = register;
        }
        self.registers[register] = position;
    }

    fn checkpoint(&mut self, marks: bool) {
        let last = self.registers[LAST_MARK as usize];
        // CPython does not save the first mark while it is the only one.
        let last_saved = if marks && last > FIRST_MARK { last as Register } else { LAST_MARK };
        self.steps += last_saved as usize;
        let save = |register| Choice::RestoreMark { register, value: self.registers[register as usize] };
        self.choices.extend((LAST_GROUP..=last_saved).map(save));
    }

    /// Forgets the paths not yet tried among all but the oldest `kept` choices.
    fn commit(&mut self, kept: usize) {
        self.steps += self.choices.len() - kept;
        self.choices.extract_if(kept.., |choice| !matches!(choice, Choice::Restore { .. })).for_each(drop);
    }

    #[inline(always)]
    fn fork<C: Character>(
        &mut self,
        program: &Program,
        text: &[C],
        first: Address,
        second: Address,
        position: usize,
    ) -> Option<Address> {
        let symbol = symbol_at(text, position);
        let is_viable = |address: Address| program.viable[address as usize].contains(symbol);
        if !is_viable(first) {
            return is_viable(second).then_some(second);
        }
        if is_viable(second) {
            self.choices.push(Choice::Resume { address: second, position });
        }
        Some(first)
    }

    /// The last end of a run, from `longest` down to `shortest`, at which `address` is viable.
    #[inline(always)]
    fn shorten<C: Character>(
        &mut self,
        program: &Program,
        text: &[C],
        address: Address,
        shortest: usize,
        longest: usize,
    ) -> Option<usize> {
        let following: &Symbols = &program.viable[address as usize];
        let end = (shortest..longest + 1).rfind(|&end| following.contains(symbol_at(text, end)))?;
        if end > shortest {
            self.choices.push(Choice::Shorten { address, end, shortest });
        }
        Some(end)
    }

    /// The first end of a run, from `shortest` up to `longest`, at which `address` is viable.
    #[inline(always)]
    fn lengthen<C: Character>(
        &mut self,
        program: &Program,
        text: &[C],
        address: Address,
        class: &Class,
        shortest: usize,
        longest: usize,
    ) -> Option<usize> {
        let following = &program.viable[address as usize];
        let can_grow = |end: usize| end < longest && class.contains(text[end].into());
        let mut end = shortest;
        while !following.contains(symbol_at(text, end)) && can_grow(end) {
            end += 1;
        }
        self.steps += end - shortest;
        if can_grow(end) {
            self.choices.push(Choice::Lengthen { address, end, longest });
        }
        following.contains(symbol_at(text, end)).then_some(end)
    }

    /// Returns to the newest path that has not been tried.
    fn backtrack<C: Character>(&mut self, program: &Program, text: &[C]) -> Option<(Address, usize)> {
        loop {
            let (address, position) = match self.choices.pop()? {
                Choice::Restore { register, value } | Choice::RestoreMark { register, value } => {
                    self.registers[register as usize] = value;
                    continue;
                }
                Choice::Resume { address, position } => (address, Some(position)),
                Choice::Shorten { address, end, shortest } => {
                    (address, self.shorten(program, text, address, shortest, end - 1))
                }
                Choice::Lengthen { address, end, longest } => {
                    let Instruction::Run { class, .. } = program.instructions[address as usize - 1] else {
                        continue;
                    };
                    let class = &program.classes[class as usize];
                    (address, self.lengthen(program, text, address, class, end + 1, longest))
                }
            };
            if let Some(position) = position {
                return Some((address, position));
            }
        }
    }
}

#[inline]
pub(super) fn holds<C: Character>(anchor: Anchor, program: &Program, text: &[C], position: usize) -> bool {
    let before = code_at(text, position.wrapping_sub(1));
    let after = code_at(text, position);
    match anchor {
        Anchor::TextStart => position == 0,
        Anchor::LineStart => position == 0 || before == NEWLINE,
        Anchor::TextEnd => after.is_none(),
        Anchor::LastLineEnd => after.is_none() || (after == NEWLINE && position + 1 == text.len()),
        Anchor::LineEnd => after.is_none() || after == NEWLINE,
        Anchor::Boundary { words, wanted } => {
            let is_word = |code| program.classes[words as usize].contains(code);
            // Python finds neither `\b` nor `\B` in an empty text.
            !text.is_empty() && (before.is_some_and(is_word) != after.is_some_and(is_word)) == wanted
        }
    }
}
