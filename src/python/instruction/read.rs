//! A code object's instructions as Python objects.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use pyasm::bytecode::edit::{Handler, InstructionList, Item, Step, Value};
use pyasm::bytecode::{Code, Label, Name, Op, Operand};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyString, PyType};

use super::{Any, INVALID, Instruction, Slot, collector, raw_class};
use crate::values::Converter;

/// `constants` is the code's table of them.
pub fn read<'py>(
    code: &Code,
    constants: &Bound<'py, PyList>,
    converter: Converter<'_, 'py>,
) -> PyResult<Vec<Bound<'py, Instruction>>> {
    let py = converter.py;
    let texts = |names: &[Name]| names.iter().map(|name| converter.name_to_python(name)).collect::<PyResult<Vec<_>>>();
    let cells = [texts(&code.cell_vars)?, texts(&code.free_vars)?].concat();
    let reader = Reader { code, converter, constants, names: texts(&code.names)?, locals: texts(&code.locals)?, cells };
    let list = InstructionList::of(code, converter.opcodes);

    let (mut instructions, mut places) = (Vec::with_capacity(list.items.len()), HashMap::<Label, usize>::new());
    let mut linked = Vec::new();
    for item in &list.items {
        match item {
            Item::Label(label) => _ = places.insert(*label, instructions.len()),
            Item::Invalid(offset) => instructions.push(Bound::new(py, invalid(py, *offset))?),
            Item::Step(step) => {
                let instruction = Bound::new(py, reader.instruction(step)?)?;
                if step.target().is_some() || step.handler.is_some() {
                    linked.push((instructions.len(), step));
                } else if !matches!(step.value, Value::Const(_)) {
                    collector::untrack(&instruction);
                }
                instructions.push(instruction);
            }
        }
    }

    let mut handlers = HashMap::<Handler, Any<'py>>::new();
    for (index, step) in linked {
        let mut instruction = instructions[index].borrow_mut();
        if let Some(target) = step.target().and_then(|label| instructions.get(places[&label])) {
            instruction.slot = Slot::Target(target.clone().unbind());
        }
        if let Some(handler) = step.handler
            && let Some(target) = instructions.get(places[&handler.target])
        {
            if let Entry::Vacant(entry) = handlers.entry(handler) {
                entry.insert(handler_class(py)?.call1((target, handler.depth, handler.pushes_offset))?);
            }
            instruction.handler = Some(handlers[&handler].clone().unbind());
        }
    }
    Ok(instructions)
}

struct Reader<'a, 'py> {
    code: &'a Code,
    converter: Converter<'a, 'py>,
    constants: &'a Bound<'py, PyList>,
    names: Vec<Any<'py>>,
    locals: Vec<Any<'py>>,
    cells: Vec<Any<'py>>,
}

impl Reader<'_, '_> {
    /// All but its target and its handler, which may come later in the code.
    fn instruction(&self, step: &Step) -> PyResult<Instruction> {
        Ok(Instruction {
            name: mnemonic(self.converter.py, step.op),
            slot: self.slot(step)?,
            offset: step.origin,
            line: step.position.and_then(|position| position.line),
            flags: if let Value::Name(_, flags) = step.value { flags } else { 0 },
            handler: None,
        })
    }

    fn slot(&self, step: &Step) -> PyResult<Slot> {
        let (py, opcodes) = (self.converter.py, self.converter.opcodes);
        let operand = opcodes.operand(step.op);
        let bytecode = &self.code.bytecode;
        let with_argument = step.origin.filter(|_| !matches!(step.value, Value::None | Value::Target(_)));
        let Some(Ok(decoded)) = with_argument.map(|offset| opcodes.decode(bytecode, offset)) else {
            return Ok(Slot::Empty);
        };
        let (index, [first, second]) = (decoded.index() as usize, decoded.pair().map(|index| index as usize));
        let value = match operand {
            Operand::Const if index < self.code.consts.len() => {
                return Ok(Slot::Constant(self.constants.clone().unbind(), decoded.argument));
            }
            Operand::Name if index < self.names.len() => self.names[index].clone(),
            Operand::Local if index < self.locals.len() => self.locals[index].clone(),
            Operand::Cell if index < self.cells.len() => self.cells[index].clone(),
            Operand::LocalPair if first.max(second) < self.locals.len() => {
                (&self.locals[first], &self.locals[second]).into_bound_py_any(py)?
            }
            _ if self.code.table_len(operand).is_some() => raw_class(py)?.call1((decoded.argument,))?,
            _ => decoded.argument.into_bound_py_any(py)?,
        };
        Ok(Slot::Own(value.unbind()))
    }
}

fn invalid(py: Python<'_>, offset: usize) -> Instruction {
    let name = PyString::new(py, INVALID).unbind();
    Instruction { name, slot: Slot::Empty, offset: Some(offset), line: None, flags: 0, handler: None }
}

fn mnemonic(py: Python<'_>, op: Op) -> Py<PyString> {
    static ALL: PyOnceLock<Vec<Py<PyString>>> = PyOnceLock::new();
    let all = ALL.get_or_init(py, || Op::ALL.iter().map(|op| PyString::intern(py, op.name()).unbind()).collect());
    all[op as usize].clone_ref(py)
}

fn handler_class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    CLASS.import(py, "pyasm._code", "Handler")
}
