//! A code object as lines that are equal wherever they mean the same.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::Pair;
use bytecode::edit::{Handler, InstructionList, Item, Step, Value};
use bytecode::{Code, Control, Flags, Label, Name, Object, Op, Opcodes, Operand, Version, descend};
use disassembler::{brief_name, describe_constant};

/// How much of a constant is shown the first time that it is part of a change, and how much otherwise.
const WHOLE: usize = 1 << 16;
const BRIEF: usize = 120;

pub struct Line {
    /// The same number for lines that say the same, apart from where they lead.
    pub key: usize,
    /// The index of the label's line, for a line that names one.
    pub target: Option<usize>,
    pub offset: Option<usize>,
    pub source_line: Option<i32>,
    text: String,
    /// A constant that follows the text, with its number in the vocabulary.
    constant: Option<(usize, Object, Version)>,
}

/// Numbers for what the two sides of a pair say.
pub struct Vocabulary {
    keys: HashMap<(String, Option<usize>), usize>,
    constants: HashMap<Object, usize>,
    /// For each nested code object, the number of its pair.
    pairs: HashMap<*const Code, usize>,
    shown_whole: HashSet<usize>,
}

impl Vocabulary {
    pub fn new(children: &[Pair<'_>]) -> Self {
        let numbered = children.iter().enumerate();
        let pairs =
            numbered.flat_map(|(number, pair)| pair.iter().flatten().map(move |code| (Arc::as_ptr(code), number)));
        Self { keys: HashMap::new(), constants: HashMap::new(), pairs: pairs.collect(), shown_whole: HashSet::new() }
    }

    pub fn text(&mut self, line: &Line, is_changed: bool) -> String {
        match &line.constant {
            None => line.text.clone(),
            Some((_, Object::Code(code), _)) => format!("{} <code object {}>", line.text, brief_name(&code.name)),
            Some((number, constant, version)) => {
                let limit = if is_changed && self.shown_whole.insert(*number) { WHOLE } else { BRIEF };
                format!("{} {}", line.text, describe_constant(constant, *version, limit))
            }
        }
    }

    fn key(&mut self, words: String, constant: Option<usize>) -> usize {
        let next = self.keys.len();
        *self.keys.entry((words, constant)).or_insert(next)
    }

    /// Variables that share a name are told apart by their order.
    fn variables<'a>(&mut self, names: impl IntoIterator<Item = &'a Name>) -> Vec<usize> {
        let mut counts: HashMap<&Name, i64> = HashMap::new();
        let number = |name| {
            let count = counts.entry(name).and_modify(|count| *count += 1).or_default();
            self.constant(&Object::Tuple([Object::Bytes(name.clone()), Object::Int(*count)].into()), 0)
        };
        names.into_iter().map(number).collect()
    }

    /// Equal constants get one number. The order of a set does not count, and a code object is known by its pair.
    fn constant(&mut self, constant: &Object, depth: usize) -> usize {
        let outline = match constant {
            Object::Code(code) => {
                let pair = self.pairs.get(&Arc::as_ptr(code)).map_or(-1, |&pair| pair as i64);
                Object::List([Object::Ellipsis, Object::Int(pair)].into())
            }
            _ if let Some(items) = constant.items() => {
                let mut numbers: Vec<_> =
                    items.iter().map(|item| descend(depth, || self.constant(item, depth + 1))).collect();
                let rebuild = match constant {
                    Object::Tuple(_) => Object::Tuple,
                    Object::List(_) => Object::List,
                    Object::Set(_) => Object::Set,
                    _ => Object::FrozenSet,
                };
                if matches!(constant, Object::Set(_) | Object::FrozenSet(_)) {
                    numbers.sort_unstable();
                }
                rebuild(numbers.into_iter().map(|number| Object::Int(number as i64)).collect())
            }
            _ => constant.clone(),
        };
        let next = self.constants.len();
        *self.constants.entry(outline).or_insert(next)
    }
}

#[derive(Default)]
pub struct Listing {
    pub lines: Vec<Line>,
}

impl Listing {
    pub fn of(code: &Code, opcodes: &Opcodes, is_module: bool, vocabulary: &mut Vocabulary) -> Self {
        let constants = code.consts.iter().map(|constant| vocabulary.constant(constant, 0)).collect();
        let names = code.names.iter().map(|name| vocabulary.constant(&Object::Bytes(name.clone()), 0)).collect();
        let mut variables = vocabulary.variables(&code.locals);
        variables.extend(vocabulary.variables(code.cell_vars.iter().chain(&code.free_vars)));
        let mut writer =
            Writer { code, opcodes, vocabulary, constants, names, variables, lines: Vec::new(), links: Vec::new() };
        writer.fields(is_module);
        writer.body(&InstructionList::of(code, opcodes));
        Self { lines: writer.lines }
    }
}

struct Writer<'a> {
    code: &'a Code,
    opcodes: &'a Opcodes,
    vocabulary: &'a mut Vocabulary,
    /// The vocabulary's number for each entry of the tables. The cells follow the locals.
    constants: Vec<usize>,
    names: Vec<usize>,
    variables: Vec<usize>,
    lines: Vec<Line>,
    /// The lines that name a label.
    links: Vec<(usize, Label)>,
}

impl Writer<'_> {
    /// `words` and `number` decide whether two lines are equal.
    fn push(&mut self, words: &str, number: Option<usize>, text: String) -> &mut Line {
        let key = self.vocabulary.key(words.to_owned(), number);
        self.lines.push(Line { key, target: None, offset: None, source_line: None, text, constant: None });
        self.lines.last_mut().expect("a line was just added")
    }

    fn push_text(&mut self, text: String) -> &mut Line {
        self.push(&text.clone(), None, text)
    }

    fn push_constant(&mut self, words: &str, index: usize) -> &mut Line {
        let constant = (self.constants[index], self.code.consts[index].clone(), self.opcodes.version());
        let line = self.push(words, Some(constant.0), words.to_owned());
        line.constant = Some(constant);
        line
    }

    fn fields(&mut self, is_module: bool) {
        let (code, version) = (self.code, self.opcodes.version());
        let join =
            |names: &mut dyn Iterator<Item = &Name>| names.map(|name| brief_name(name)).collect::<Vec<_>>().join(", ");
        if is_module {
            self.push_text(format!("python {version}"));
        }
        let parameters = join(&mut code.locals.iter().take(crate::clean::parameter_count(code)));
        let counts = [("positional-only", code.positional_only_count), ("keyword-only", code.keyword_only_count)];
        let notes = counts.iter().filter(|(_, count)| *count != 0).map(|(kind, count)| format!(", {count} {kind}"));
        self.push_text(format!("parameters ({parameters}){}", notes.collect::<String>()));
        self.push_text(format!("flags {}", Flags::names(code.flags, version).collect::<Vec<_>>().join(" ")));
        if code.free_names().next().is_some() {
            self.push_text(format!("free variables {}", join(&mut code.free_names())));
        }
        let is_function = code.flags & Flags::OPTIMIZED != 0 && !code.name.starts_with(b"<");
        let has_docstring_flag = || Flags::names(code.flags, version).any(|flag| flag == "HAS_DOCSTRING");
        if is_function && code.docstring().is_some() && (version < Version::V3_14 || has_docstring_flag()) {
            self.push_constant("docstring", 0);
        }
    }

    fn body(&mut self, list: &InstructionList) {
        let (mut places, mut handler) = (HashMap::new(), None);
        for (index, item) in list.items.iter().enumerate() {
            match item {
                Item::Label(label) => {
                    places.insert(*label, (self.lines.len(), places.len() + 1));
                    self.push("label", None, format!("L{}:", places.len()));
                }
                Item::Invalid(offset) => self.push_text("(no instruction)".to_owned()).offset = Some(*offset),
                Item::Step(step) if self.only_tells_line(step, list.items.get(index + 1)) => {}
                Item::Step(step) => {
                    if std::mem::replace(&mut handler, step.handler) != step.handler {
                        self.handler(step.handler);
                    }
                    let first = self.lines.len();
                    self.step(step);
                    for line in &mut self.lines[first..] {
                        (line.offset, line.source_line) =
                            (step.origin, step.position.and_then(|position| position.line));
                    }
                }
            }
        }
        for &(index, label) in &self.links {
            let (place, number) = places[&label];
            self.lines[index].target = Some(place);
            self.lines[index].text += &format!(" L{number}");
        }
    }

    /// From 3.13 a class body stores its own first line.
    fn only_tells_line(&self, step: &Step, next: Option<&Item>) -> bool {
        let stores_line = |step: &Step| matches!(&step.value, Value::Name(name, _) if **name == *b"__firstlineno__");
        match step.op {
            Op::SetLineno => true,
            Op::Nop => self.opcodes.version() >= Version::V3_9,
            Op::LoadConst | Op::LoadSmallInt => {
                matches!(next, Some(Item::Step(next)) if next.op == Op::StoreName && stores_line(next))
            }
            op => op == Op::StoreName && stores_line(step),
        }
    }

    fn handler(&mut self, handler: Option<Handler>) {
        let Some(Handler { target, depth, pushes_offset }) = handler else {
            self.push_text("no handler".to_owned());
            return;
        };
        self.links.push((self.lines.len(), target));
        self.push_text(format!("handler (depth {depth}{})", if pushes_offset { ", lasti" } else { "" }));
    }

    fn step(&mut self, step: &Step) {
        let (op, version) = (step.op, self.opcodes.version());
        let instruction = step.origin.and_then(|origin| self.opcodes.decode(&self.code.bytecode, origin).ok());
        let index = instruction.map_or(0, |instruction| instruction.index() as usize);
        match &step.value {
            Value::None => _ = self.push_text(op.name().to_owned()),
            Value::Const(_) => _ = self.push_constant(op.name(), index),
            Value::Number(number) => {
                let word = op.choice(*number, version).filter(|word| !word.is_empty());
                self.push_text(format!("{} {}", op.name(), word.map_or(number.to_string(), str::to_owned)));
            }
            Value::Name(name, flags) => {
                let set = op.name_flags(version).iter().enumerate().filter(|(bit, _)| flags >> bit & 1 != 0);
                let flags: String = set.map(|(_, flag)| format!(" + {flag}")).collect();
                let text = format!("{} {}{flags}", op.name(), brief_name(name));
                self.push(&text.clone(), Some(self.names[index]), text);
            }
            Value::Variable(index) => self.variable(op, *index),
            // Whether two are joined depends on their lines, and on their places in the table.
            Value::Pair([first, second]) => {
                let (first_op, second_op) = match op {
                    Op::StoreFastStoreFast => (Op::StoreFast, Op::StoreFast),
                    Op::StoreFastLoadFast => (Op::StoreFast, Op::LoadFast),
                    _ => (Op::LoadFast, Op::LoadFast),
                };
                self.variable(first_op, *first);
                self.variable(second_op, *second);
            }
            Value::Target(label) => {
                self.links.push((self.lines.len(), *label));
                let words = if op.control_in(version) == Control::Jump { "jump" } else { op.name() };
                self.push(words, None, op.name().to_owned());
            }
        }
    }

    fn variable(&mut self, op: Op, index: u32) {
        let (op, operand) = (if op == Op::LoadFastBorrow { Op::LoadFast } else { op }, self.opcodes.operand(op));
        let Some(name) = self.code.name_at(operand, index) else {
            self.push_text(format!("{} {index}", op.name()));
            return;
        };
        let slot = index as usize + if operand == Operand::Cell { self.code.locals.len() } else { 0 };
        self.push(op.name(), Some(self.variables[slot]), format!("{} {}", op.name(), brief_name(name)));
    }
}
