//! Python's instruction objects as a list that can be built.

use std::collections::HashMap;

use pyasm::bytecode::edit::{Handler, InstructionList, Item, Step, Value};
use pyasm::bytecode::positions::{self, Mark, Position};
use pyasm::bytecode::{self, Code, Label, Operand};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::{Any, INVALID, Instruction, Slot, raw_class};
use crate::code::refused;
use crate::values::Converter;

/// `code` has the other fields, and the bytes to which the instructions' offsets refer. `constants` is its table.
pub fn to_list<'py>(
    instructions: &[Bound<'py, Instruction>],
    code: &Code,
    constants: &Bound<'py, PyList>,
    converter: Converter<'_, 'py>,
) -> PyResult<InstructionList> {
    let mut list = InstructionList::new(code.clone());
    let labels: Vec<Label> = instructions.iter().map(|_| list.label()).collect();
    let writer = Writer {
        code,
        converter,
        constants,
        marks: positions::decode(code, converter.opcodes),
        labels: instructions.iter().map(Bound::as_ptr).zip(labels.iter().copied()).collect(),
        end: list.label(),
    };
    let mut last_handler = None;
    for (index, (instruction, label)) in instructions.iter().zip(labels).enumerate() {
        let instruction = instruction.try_borrow()?;
        let item = writer.item(&instruction, last_handler).map_err(|error| {
            let name = instruction.name.bind(converter.py);
            let cause = error.value(converter.py);
            refused(code, instruction.offset, format!("instruction {index}, {name:?}: {cause}"))
        })?;
        if let Item::Step(step) = &item {
            last_handler = step.handler;
        }
        list.items.extend([Item::Label(label), item]);
    }
    list.items.push(Item::Label(writer.end));
    Ok(list)
}

struct Writer<'a, 'py> {
    code: &'a Code,
    converter: Converter<'a, 'py>,
    constants: &'a Bound<'py, PyList>,
    marks: Vec<Mark>,
    /// By the identity of each instruction.
    labels: HashMap<*mut pyo3::ffi::PyObject, Label>,
    end: Label,
}

impl<'py> Writer<'_, 'py> {
    fn item(&self, instruction: &Instruction, last_handler: Option<Handler>) -> PyResult<Item> {
        let (py, opcodes) = (self.converter.py, self.converter.opcodes);
        let mnemonic = instruction.name.bind(py).to_cow()?;
        let origin = instruction.offset;
        if mnemonic == INVALID {
            return Ok(Item::Invalid(origin.unwrap_or(0)));
        }
        let op = opcodes.find(&mnemonic);
        let op = op.ok_or_else(|| mistake(format!("Python {} has no such instruction", opcodes.version())))?;
        let old = origin.and_then(|offset| opcodes.decode(&self.code.bytecode, offset).ok());
        let handler = match &instruction.handler {
            Some(handler) => Some(self.handler(handler.bind(py))?),
            None => last_handler.filter(|_| origin.is_none()),
        };
        // An instruction that stays on its line keeps its columns.
        let old_position = old.map(|old| positions::at(&self.marks, old.opcode_offset()));
        let new_position = instruction.line.map(|line| Position { line: Some(line), columns: Default::default() });
        let position = old_position.filter(|position| position.line == instruction.line).or(new_position);
        let value = self.value(instruction, opcodes.operand(op), old)?;
        Ok(Item::Step(Step { op, value, position, handler, origin }))
    }

    fn value(&self, new: &Instruction, operand: Operand, old: Option<bytecode::Instruction>) -> PyResult<Value> {
        let (py, converter) = (self.converter.py, self.converter);
        match &new.slot {
            Slot::Target(target) => return self.label(target.bind(py)).map(Value::Target),
            Slot::Empty if operand.is_jump() => return Ok(Value::Target(self.end)),
            Slot::Constant(table, index) if operand == Operand::Const && table.is(self.constants) => {
                return Ok(Value::Number(*index));
            }
            _ => {}
        }
        let value = &new.value(py)?;
        Ok(match operand {
            _ if value.is_instance(raw_class(py)?)? => Value::Number(value.extract()?),
            Operand::None if value.is_none() => Value::None,
            Operand::None => return Err(mistake("it takes no operand, so its value must be None")),
            Operand::Const => Value::Const(converter.to_object(value)?),
            Operand::Name => Value::Name(converter.to_name(value)?, new.flags),
            Operand::Local | Operand::Cell => {
                Value::Variable(self.variable(value, operand, old.map(|old| old.argument))?)
            }
            Operand::LocalPair => {
                let (first, second): (Any<'py>, Any<'py>) = value.extract()?;
                let old_index = |half: usize| old.map(|old| old.pair()[half]);
                let first = self.variable(&first, operand, old_index(0))?;
                Value::Pair([first, self.variable(&second, operand, old_index(1))?])
            }
            _ if operand.is_jump() => return Err(mistake("its value must be an instruction")),
            _ => Value::Number(value.extract()?),
        })
    }

    /// Two variables may have one name, so the index that the instruction had comes first.
    fn variable(&self, text: &Any<'py>, operand: Operand, old_index: Option<u32>) -> PyResult<u32> {
        let name = self.converter.to_name(text)?;
        let mut indexes = old_index.into_iter().chain(0..self.code.table_len(operand).unwrap_or(0) as u32);
        let index = indexes.find(|&index| self.code.name_at(operand, index) == Some(&name));
        index.ok_or_else(|| mistake(format!("the code has no variable {text:?}")))
    }

    fn handler(&self, handler: &Any<'py>) -> PyResult<Handler> {
        let (target, depth, pushes_offset): (Any<'py>, u32, bool) = handler.extract()?;
        Ok(Handler { target: self.label(&target)?, depth, pushes_offset })
    }

    fn label(&self, target: &Any<'py>) -> PyResult<Label> {
        let label = self.labels.get(&target.as_ptr()).copied();
        label.ok_or_else(|| mistake(format!("it leads to {target:?}, which is not in the list")))
    }
}

fn mistake(message: impl Into<String>) -> PyErr {
    PyValueError::new_err(message.into())
}
