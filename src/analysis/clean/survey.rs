//! What a module as a whole does that limits what can be assumed about its parts.

use hashbrown::HashSet;

use super::Obstacle;
use bytecode::flow::Flow;
use bytecode::{Code, Flags, Instruction, Name, Object, Op, Opcodes};

/// The ways to a code object, and then the attributes that cleaning changes.
const WAYS_TO_CODE: &[&str] = &["func_code", "__code__", "f_code", "gi_code", "cr_code", "ag_code"];
const CODE_ATTRIBUTES: &[&str] =
    &["co_code", "co_consts", "co_names", "co_lnotab", "co_linetable", "co_exceptiontable", "co_nlocals"];
/// These give away offsets or bytes without any other step.
const OFFSET_ATTRIBUTES: &[&str] = &["f_lasti", "tb_lasti"];

/// What lets a function see its own variables by name, and what lets it see those of others.
const OWN_VARIABLE_READERS: &[&str] = &["locals", "vars", "dir", "eval", "exec", "execfile", "input"];
const VARIABLE_READERS: &[&str] = &["f_locals", "co_varnames", "co_cellvars", "co_freevars"];

/// What gives a module's globals or the builtins as an object.
const WAYS_TO_NAMESPACES: &[&str] = &[
    "__builtin__",
    "__builtins__",
    "builtins",
    "__main__",
    "modules",
    "__import__",
    "import_module",
    "globals",
    "locals",
    "vars",
    "f_globals",
    "f_builtins",
    "func_globals",
    "__globals__",
];

/// What looks at the exception that was caught last.
const EXCEPTION_READERS: &[&str] =
    &["exc_info", "exc_type", "exc_value", "exc_traceback", "format_exc", "print_exc", "exception", "post_mortem"];

#[derive(Default)]
pub struct Survey {
    /// Every name and every string constant.
    words: HashSet<Name>,
    /// The string constants alone, among which are the keywords of calls.
    strings: HashSet<Name>,
    /// The globals that are assigned anywhere.
    globals: HashSet<Name>,
    /// The attributes that are, perhaps of a module.
    attributes: HashSet<Name>,
    /// The module's own functions that look at an exception which they did not catch.
    exception_readers: HashSet<Name>,
    imports_star: bool,
    opens_own_file: bool,
}

impl Survey {
    pub fn of(module: &Code, opcodes: &Opcodes) -> Self {
        let mut survey = Self::default();
        for code in module.walk() {
            survey.add_strings(code);
            survey.add_instructions(code, &Flow::of(code, opcodes), std::ptr::eq(code, module));
            survey.words.extend(code.names.iter().chain(&code.locals).chain(&code.cell_vars).cloned());
            // A module that works out paths is after the files beside it.
            survey.opens_own_file |= uses_any(code, &["open", "file"])
                && uses_any(code, &["__file__"])
                && !uses_any(code, &["dirname", "join", "split", "parent"]);
        }
        survey.words.extend(survey.strings.iter().cloned());
        survey
    }

    fn add_strings(&mut self, code: &Code) {
        let mut pending: Vec<&Object> = code.consts.iter().collect();
        while let Some(constant) = pending.pop() {
            match constant {
                Object::Bytes(bytes) => _ = self.strings.insert(bytes.clone()),
                Object::Unicode(text) => _ = self.strings.insert(text.utf8().clone()),
                other => pending.extend(other.children()),
            }
        }
    }

    fn add_instructions(&mut self, code: &Code, flow: &Flow, is_module: bool) {
        let (mut catches, mut raises_again) = (false, false);
        let reached = flow.layout.instructions().filter(|instruction| flow.is_reached(instruction.offset));
        for instruction @ &Instruction { op, argument, version, .. } in reached.chain(&flow.layout.overlapping) {
            let name = || code.names.get(instruction.index() as usize).cloned();
            match op {
                Op::StoreGlobal => self.globals.extend(name()),
                Op::StoreName if is_module => self.globals.extend(name()),
                Op::StoreAttr => self.attributes.extend(name()),
                Op::ImportStar => self.imports_star = true,
                Op::CallIntrinsic1 => {
                    self.imports_star |= op.choice(argument, version) == Some("INTRINSIC_IMPORT_STAR")
                }
                Op::SetupExcept => catches = true,
                Op::RaiseVarargs => raises_again |= argument == 0,
                _ => {}
            }
        }
        if !catches && (raises_again || uses_any(code, EXCEPTION_READERS)) {
            self.exception_readers.insert(code.name.clone());
        }
    }

    /// Why no byte of the module may change, if that is so.
    pub fn self_inspection(&self) -> Option<Obstacle> {
        let find = |words: &[&'static str]| words.iter().copied().find(|word| self.has_word(word.as_bytes()));
        let marshals = || find(&["marshal"]).filter(|_| find(&["dumps", "dump"]).is_some());
        let through_code = find(WAYS_TO_CODE).and_then(|_| find(CODE_ATTRIBUTES).or_else(marshals));
        let reads_code = through_code.or_else(|| find(OFFSET_ATTRIBUTES)).map(Obstacle::ReadsOwnCode);
        reads_code.or(self.opens_own_file.then_some(Obstacle::ReadsOwnFile))
    }

    pub fn has_word(&self, word: &[u8]) -> bool {
        self.words.contains(word)
    }

    pub fn has_string(&self, string: &[u8]) -> bool {
        self.strings.contains(string)
    }

    /// Whether the module may give a global of this name a value.
    pub fn may_assign(&self, name: &[u8]) -> bool {
        let reaches_namespace = || WAYS_TO_NAMESPACES.iter().any(|word| self.has_word(word.as_bytes()));
        // Libraries export their own `abs` and `bool`, but not their own `True` or `KeyError`.
        let may_be_imported = self.imports_star && !name.first().is_some_and(u8::is_ascii_uppercase);
        self.globals.contains(name)
            || may_be_imported
            || (self.attributes.contains(name) || self.has_string(name)) && reaches_namespace()
    }

    /// Whether code that uses this name may look at the exception that was caught last.
    pub fn reads_exception(&self, name: &[u8]) -> bool {
        self.exception_readers.contains(name) || EXCEPTION_READERS.iter().any(|reader| reader.as_bytes() == name)
    }

    /// Whether a code object's variables may be seen by their names.
    pub fn inspects_variables(&self, code: &Code) -> bool {
        code.flags & Flags::OPTIMIZED == 0 && !code.locals.is_empty()
            || uses_any(code, OWN_VARIABLE_READERS)
            || VARIABLE_READERS.iter().any(|word| self.has_word(word.as_bytes()))
    }
}

fn uses_any(code: &Code, words: &[&str]) -> bool {
    code.names.iter().any(|name| words.iter().any(|word| word.as_bytes() == &**name))
}
