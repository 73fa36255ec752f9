//! Calls of the built-in types that need no frame.

use vm::cpu::cached::profile::Tags;
use vm::prelude::*;

use super::builtins::Given;
use super::state::*;
use super::{Translator, require};
use crate::helpers;

impl Translator<'_> {
    pub fn call_builtin_type(&mut self, name: &str, given: &Given, feeds_loop: bool) -> Option<()> {
        let slots = given.slots;
        match (name, slots.len()) {
            ("enumerate" | "reversed", 1) => {
                self.narrow_argument(given, 0, SEQUENCES)?;
                self.call_helper(helpers::convert, &[CALLEE, slots[0]], 0, Tags::of(Tag::Other));
            }
            ("xrange", 1..=3) if feeds_loop => self.count_through(given, false)?,
            ("int" | "float" | "str" | "list" | "tuple", 1) if let Some(result) = self.conversion(given, name) => {
                self.call_helper(helpers::convert, &[CALLEE, slots[0]], 0, result);
            }
            ("int", 1) => self.truncate(given)?,
            ("float", 1) => {
                self.narrow_argument(given, 0, MACHINE_NUMBERS)?;
                let number = self.real(slots[0]);
                self.put_float(RESULT, number);
            }
            ("type", 1) => match self.class_of_argument(given).filter(|class| !class.is_classic()) {
                Some(class) => self.put_constant(RESULT, &class.to_value()),
                None => self.call_helper(helpers::class_of, slots, 0, Tags::of(Tag::Type)),
            },
            ("super", 2) => self.make_super(given)?,
            _ => return None,
        }
        self.finish()
    }

    /// The tags of what a type makes of its argument, if that is a conversion which runs no Python code.
    fn conversion(&mut self, given: &Given, name: &str) -> Option<Tags> {
        let sequences = Tags::of(Tag::List).with(Tag::Tuple).with(Tag::Str);
        let (accepted, result) = match name {
            "int" | "float" => (Tags::of(Tag::Str), NUMBERS),
            "str" => (NUMBERS.with(Tag::Str), Tags::of(Tag::Str)),
            _ => (sequences, Tags::of(if name == "list" { Tag::List } else { Tag::Tuple })),
        };
        require(self.likely(given.slots[0], given.seen(0)?.tags.get()).is_within(accepted))?;
        self.guard_tags(given.slots[0], accepted).map(|()| result)
    }
}
