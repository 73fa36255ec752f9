//! The instructions of a module or class that has only `.code` blocks. They define each, as `def` or `class` would.

use super::syntax::{CodeReference, Entry, Instruction, Item, Operand, Unit, Value};
use bytecode::usual::Kind;
use bytecode::{Object, Op, Opcodes, Unicode, Version};

/// Gives instructions to each module and class that has blocks and no instructions.
pub fn define_blocks(units: &mut [Unit<'_>], version: Version) {
    let is_empty = |unit: &Unit<'_>| {
        let has_code = unit.items.iter().any(|item| matches!(item, Item::Instruction(_) | Item::Bytes { .. }));
        !has_code && unit.kind() != Kind::Function && !unit.settings.is_unchecked && !unit.is_incomplete
    };
    let are_empty: Vec<bool> = units.iter().map(is_empty).collect();
    let mut scripts: Vec<_> = units.iter().map(|unit| Script { items: Vec::new(), version, at: unit.at }).collect();
    for (index, unit) in units.iter().enumerate() {
        if let Some(parent) = unit.parent.filter(|&parent| are_empty[parent]) {
            scripts[parent].define(unit, are_empty[index]);
        }
    }
    for (unit, mut script) in units.iter_mut().zip(scripts).filter(|(_, script)| !script.items.is_empty()) {
        if unit.kind() == Kind::Class && Opcodes::of(version).number(Op::StoreLocals).is_some() {
            script.take_namespace(unit);
        }
        match unit.kind() {
            Kind::Class if !version.is_python3() => script.emit(Op::LoadLocals, 0),
            _ => script.load(Value::Plain(Object::None)),
        }
        script.emit(Op::ReturnValue, 0);
        unit.items = script.items;
    }
}

struct Script<'s> {
    items: Vec<Item<'s>>,
    version: Version,
    at: &'s str,
}

impl<'s> Script<'s> {
    fn define(&mut self, unit: &Unit<'s>, is_class: bool) {
        self.at = unit.at;
        if !is_class {
            self.make_function(unit);
        } else if self.version.is_python3() {
            self.emit_if((Version::V3_11..Version::V3_13).contains(&self.version), Op::PushNull, 0);
            self.emit(Op::LoadBuildClass, 0);
            self.emit_if(self.version >= Version::V3_13, Op::PushNull, 0);
            self.make_function(unit);
            self.load_text(&unit.name);
            self.call(2);
        } else {
            self.load_text(&unit.name);
            self.emit(Op::BuildTuple, 0);
            self.make_function(unit);
            self.call(0);
            self.emit(Op::BuildClass, 0);
        }
        self.add(Op::StoreName, Operand::Name(Entry { index: None, value: unit.name.clone(), at: self.at }));
    }

    /// From 3.0 to 3.3 a class body is called with its namespace, and starts by making that its locals.
    fn take_namespace(&mut self, unit: &mut Unit<'s>) {
        let parameter = Entry { index: None, value: b"__locals__".into(), at: unit.at };
        unit.settings.arg_count = Some(1);
        unit.locals.get_or_insert_default().insert(0, parameter);
        let definitions = std::mem::take(&mut self.items);
        self.emit(Op::LoadFast, 0);
        self.emit(Op::StoreLocals, 0);
        self.items.extend(definitions);
    }

    fn make_function(&mut self, unit: &Unit<'s>) {
        self.load(Value::Code(CodeReference { id: unit.id.clone(), address: None, at: self.at }));
        let op = if self.version < Version::V1_3 { Op::BuildFunction } else { Op::MakeFunction };
        let takes_name = op.effect(0, self.version).pops > 1;
        if takes_name {
            self.load_text(&unit.name);
        }
        self.emit(op, 0);
    }

    fn call(&mut self, count: u32) {
        self.emit_if(self.version == Version::V3_11, Op::Precall, count);
        let op = match self.version {
            version if version >= Version::V3_11 => Op::Call,
            version if version >= Version::V1_3 => Op::CallFunction,
            _ => Op::UnaryCall,
        };
        self.emit(op, count);
    }

    fn load_text(&mut self, text: &[u8]) {
        let string = match self.version.is_python3() {
            true => Object::Unicode(Unicode::from_valid(text.into())),
            false => Object::Bytes(text.into()),
        };
        self.load(Value::Plain(string));
    }

    fn load(&mut self, value: Value<'s>) {
        self.add(Op::LoadConst, Operand::Const(Entry { index: None, value, at: self.at }));
    }

    fn emit_if(&mut self, is_needed: bool, op: Op, argument: u32) {
        if is_needed {
            self.emit(op, argument);
        }
    }

    fn emit(&mut self, op: Op, argument: u32) {
        self.add(op, Operand::Number(argument));
    }

    fn add(&mut self, op: Op, operand: Operand<'s>) {
        self.items.push(Item::Instruction(Instruction {
            op,
            operand,
            flags: 0,
            prefixes: 0,
            is_faulty: false,
            at: self.at,
        }));
    }
}
