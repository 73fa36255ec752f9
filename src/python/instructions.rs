//! A list of instructions to and from the rows of which `pyasm/_code.py` makes its objects.

use std::collections::HashMap;

use pyasm::bytecode::edit::{Handler, InstructionList, Item, Step, Value};
use pyasm::bytecode::positions::{self, Position};
use pyasm::bytecode::{Code, Label, Op, Operand};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::code::refused;
use crate::values::Converter;

/// A mnemonic, the kind of its operand, the operand, its offset, its line, the flags of its name, and its handler.
pub type Row<'py> = (Bound<'py, PyString>, u8, Any<'py>, Option<usize>, Option<i32>, u32, Option<HandlerRow>);
/// The index of the handler's first row, the depth of the stack, and whether the offset is pushed.
type HandlerRow = (usize, u32, bool);
type Any<'py> = Bound<'py, PyAny>;

// The kinds of operand, which `_code.py` has too.
/// What the instruction's row in the opcode table calls for: a number, a constant, a name or none.
const VALUE: u8 = 0;
/// The index of a row. One past the last stands for the end of the code.
const TARGET: u8 = 1;
/// An argument that picks nothing from its table, or is to be written as it is.
const RAW: u8 = 2;
/// An index into the constants, the local variables or the cells.
const CONSTANT: u8 = 3;
const VARIABLE: u8 = 4;
const CELL: u8 = 5;

/// The mnemonic of a place that control may reach, and that holds no instruction.
const INVALID: &str = "<invalid>";

pub fn to_rows<'py>(list: &InstructionList, converter: Converter<'_, 'py>) -> PyResult<Vec<Row<'py>>> {
    let py = converter.py;
    let (mut row_of, mut row_count) = (HashMap::<Label, usize>::new(), 0);
    for item in &list.items {
        match item {
            Item::Label(label) => _ = row_of.insert(*label, row_count),
            _ => row_count += 1,
        }
    }
    let mut rows = Vec::with_capacity(row_count);
    for item in &list.items {
        match item {
            Item::Label(_) => {}
            Item::Invalid(offset) => {
                rows.push((PyString::new(py, INVALID), VALUE, py.None().into_bound(py), Some(*offset), None, 0, None));
            }
            Item::Step(step) => {
                let (kind, operand) = match step.value {
                    Value::Target(label) => (TARGET, row_of[&label].into_bound_py_any(py)?),
                    _ => operand_of(step, &list.code, converter)?,
                };
                let flags = if let Value::Name(_, flags) = step.value { flags } else { 0 };
                let line = step.position.and_then(|position| position.line);
                let handler = step.handler.map(|it| (row_of[&it.target], it.depth, it.pushes_offset));
                rows.push((PyString::intern(py, step.op.name()), kind, operand, step.origin, line, flags, handler));
            }
        }
    }
    Ok(rows)
}

fn operand_of<'py>(step: &Step, code: &Code, converter: Converter<'_, 'py>) -> PyResult<(u8, Any<'py>)> {
    let (py, operand) = (converter.py, converter.opcodes.operand(step.op));
    // A constant goes by its index, so that the instruction sees a change to the table.
    let instruction = step.origin.and_then(|offset| converter.opcodes.decode(&code.bytecode, offset).ok());
    let argument = instruction.map_or(0, |instruction| instruction.argument);
    let kind = match &step.value {
        Value::None => return Ok((VALUE, py.None().into_bound(py))),
        Value::Name(name, _) => return Ok((VALUE, converter.name_to_python(name)?)),
        Value::Pair([first, second])
            if let (Some(first), Some(second)) = (code.name_at(operand, *first), code.name_at(operand, *second)) =>
        {
            let names = (converter.name_to_python(first)?, converter.name_to_python(second)?);
            return Ok((VALUE, names.into_bound_py_any(py)?));
        }
        Value::Const(_) => CONSTANT,
        Value::Variable(index) if code.name_at(operand, *index).is_some() => match operand {
            Operand::Cell => CELL,
            _ => VARIABLE,
        },
        _ if code.table_len(operand).is_some() => RAW,
        _ => VALUE,
    };
    Ok((kind, argument.into_bound_py_any(py)?))
}

/// `code` has the other fields, and the instructions to which the rows' offsets refer.
pub fn from_rows<'py>(rows: &[Row<'py>], code: Code, converter: Converter<'_, 'py>) -> PyResult<InstructionList> {
    let (opcodes, mut list) = (converter.opcodes, InstructionList::new(code));
    let marks = positions::decode(&list.code, opcodes);
    let labels: Vec<Label> = (0..=rows.len()).map(|_| list.label()).collect();
    let label = |row: usize| labels.get(row).copied().ok_or_else(|| PyValueError::new_err("there is no such row"));
    for (index, (mnemonic, kind, operand, offset, line, flags, handler)) in rows.iter().enumerate() {
        list.items.push(Item::Label(labels[index]));
        let mnemonic = mnemonic.to_cow()?;
        if mnemonic == INVALID {
            list.items.push(Item::Invalid(offset.unwrap_or(0)));
            continue;
        }
        let faulty = |cause: String| refused(&list.code, *offset, format!("instruction {index}: {cause}"));
        let op = opcodes.find(&mnemonic);
        let op = op.ok_or_else(|| faulty(format!("Python {} has no {mnemonic:?}", opcodes.version())))?;
        let value = match *kind {
            TARGET => operand.extract().and_then(label).map(Value::Target),
            VALUE => value_of(op, operand, *flags, &list.code, converter),
            _ => operand.extract().map(Value::Number),
        };
        let value = value.map_err(|error| faulty(format!("{}: {}", op.name(), error.value(converter.py))))?;
        let handler = match *handler {
            Some((row, depth, pushes_offset)) => Some(Handler { target: label(row)?, depth, pushes_offset }),
            None => None,
        };
        // An instruction that stays on its line keeps its columns.
        let old = offset.and_then(|offset| opcodes.decode(&list.code.bytecode, offset).ok());
        let kept = old.map(|old| positions::at(&marks, old.opcode_offset())).filter(|position| position.line == *line);
        let position = kept.or(line.map(|line| Position { line: Some(line), columns: Default::default() }));
        list.items.push(Item::Step(Step { op, value, position, handler, origin: *offset }));
    }
    list.items.push(Item::Label(labels[rows.len()]));
    Ok(list)
}

fn value_of<'py>(op: Op, value: &Any<'py>, flags: u32, code: &Code, converter: Converter<'_, 'py>) -> PyResult<Value> {
    let operand = converter.opcodes.operand(op);
    let variable = |text: &Any<'py>| {
        let name = converter.to_name(text)?;
        let mut indexes = 0..code.table_len(operand).unwrap_or(0) as u32;
        let index = indexes.find(|&index| code.name_at(operand, index) == Some(&name));
        index.ok_or_else(|| PyValueError::new_err(format!("the code has no variable {text:?}")))
    };
    Ok(match operand {
        Operand::None if value.is_none() => Value::None,
        Operand::None => return Err(PyValueError::new_err("it takes no operand, so its value must be None")),
        Operand::Const => Value::Const(converter.to_object(value)?),
        Operand::Name => Value::Name(converter.to_name(value)?, flags),
        Operand::Local | Operand::Cell => Value::Variable(variable(value)?),
        Operand::LocalPair => {
            let (first, second): (Any<'py>, Any<'py>) = value.extract()?;
            Value::Pair([variable(&first)?, variable(&second)?])
        }
        _ if operand.is_jump() => return Err(PyValueError::new_err("its value must be an instruction")),
        _ => Value::Number(value.extract()?),
    })
}
