//! Calls of the methods of built-in types that need no frame.

use vm::cpu::cached::profile::Tags;
use vm::prelude::*;

use super::Translator;
use super::builtins::Given;
use super::state::*;
use crate::helpers;

/// The methods of strings that run no Python code, if their arguments are ints or strings of the same kind.
const STRING_METHODS: [&str; 26] = [
    "startswith",
    "endswith",
    "find",
    "rfind",
    "index",
    "count",
    "lower",
    "upper",
    "strip",
    "lstrip",
    "rstrip",
    "split",
    "rsplit",
    "partition",
    "rpartition",
    "replace",
    "isdigit",
    "isalpha",
    "isalnum",
    "isspace",
    "isupper",
    "islower",
    "ljust",
    "rjust",
    "zfill",
    "title",
];

/// The methods that run no Python code whatever they are given, each with the count of its arguments.
const INERT_METHODS: [(&str, &str, usize); 14] = [
    ("list", "reverse", 1),
    ("dict", "keys", 1),
    ("dict", "values", 1),
    ("dict", "items", 1),
    ("dict", "iterkeys", 1),
    ("dict", "itervalues", 1),
    ("dict", "iteritems", 1),
    ("dict", "copy", 1),
    ("set", "pop", 1),
    ("collections.deque", "append", 2),
    ("collections.deque", "appendleft", 2),
    ("collections.deque", "pop", 1),
    ("collections.deque", "popleft", 1),
    ("_random.Random", "random", 1),
];

impl Translator<'_> {
    /// The first argument is the receiver.
    pub fn call_builtin_method(&mut self, owner: &str, name: &str, given: &Given) -> Option<()> {
        let slots = given.slots;
        match (owner, name, slots.len()) {
            ("generator", "next", 1) | ("generator", "send", 2) => return self.call_generator(given),
            (_, _, count) if INERT_METHODS.contains(&(owner, name, count)) => {
                self.call_freeing_helper(helpers::call_native, &[&[CALLEE], slots].concat(), 0, BOUND);
            }
            ("list", "append", 2) => {
                self.narrow_argument(given, 0, Tags::of(Tag::List))?;
                self.append(slots[0], slots[1])?;
                self.put_constant(RESULT, &Value::NONE);
            }
            ("list", "pop", 1) => {
                self.narrow_argument(given, 0, Tags::of(Tag::List))?;
                self.pop(slots[0]);
            }
            ("list", "pop", 2) | ("list", "insert", 3) | ("bytearray", "append", 2) => {
                self.narrow_argument(given, 0, Tags::of(if owner == "list" { Tag::List } else { Tag::Other }))?;
                self.narrow_argument(given, 1, Tags::of(Tag::Int))?;
                self.call_helper(helpers::call_native, &[&[CALLEE], slots].concat(), 0, BOUND);
            }
            ("set", "add", 2) => self.call_helper(helpers::add_member, slots, 0, Tags::of(Tag::None)),
            ("dict", "get", 2..=3) => {
                self.narrow_argument(given, 0, Tags::of(Tag::Dict))?;
                self.get_from_dict(slots[0], (slots[1], given.tags(1)), slots.get(2).copied());
            }
            ("str" | "unicode", _, 1..=4) if STRING_METHODS.contains(&name) => {
                let string = Tags::of(if owner == "str" { Tag::Str } else { Tag::Unicode });
                self.narrow_argument(given, 0, string)?;
                self.call_pure(given, string.with(Tag::Int), BOUND)?;
            }
            _ => return None,
        }
        self.finish()
    }
}
