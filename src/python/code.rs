//! A file and its code objects as they were read. `pyasm/_code.py` keeps the changes, and hands them in to be saved.

use std::sync::Arc;

use pyasm::bytecode::flow::Flow;
use pyasm::bytecode::{Code, Name, Object, Opcodes, Pyc};
use pyasm::disassembler::brief_name;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::errors::{EditError, unreadable};
use crate::instruction::{self, Instruction};
use crate::tools::{TargetArguments, target_of};
use crate::values::Converter;

#[pyclass(frozen, module = "pyasm._native")]
pub struct StoredFile {
    bytes: Vec<u8>,
    pyc: Pyc,
    opcodes: Arc<Opcodes>,
}

#[pymethods]
impl StoredFile {
    #[new]
    fn new(py: Python<'_>, data: &[u8], target: TargetArguments) -> PyResult<Self> {
        let target = target_of(target)?;
        let pyc = py.detach(|| Pyc::read(data, &target)).map_err(unreadable)?;
        Ok(Self { bytes: data.to_vec(), opcodes: target.opcodes(pyc.version).map_err(unreadable)?.into(), pyc })
    }

    #[getter]
    fn version(&self) -> &'static str {
        self.pyc.version.name()
    }

    #[getter]
    fn code(&self) -> StoredCode {
        StoredCode { code: self.pyc.code.clone(), opcodes: self.opcodes.clone() }
    }

    /// The file with this `pyasm.Code` as its module, and all else spelt as it was.
    fn write(&self, py: Python<'_>, code: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
        let code = Converter::new(py, &self.opcodes).code(code)?;
        py.detach(|| {
            if code == self.pyc.code {
                return Ok(self.bytes.clone());
            }
            let details = self.pyc.details(&self.bytes).map_err(unreadable)?;
            let bytes = Pyc { code, ..self.pyc.clone() }.to_bytes_with(&details);
            bytes.map_err(|error| refused(&self.pyc.code, None, error))
        })
    }
}

#[pyclass(frozen, module = "pyasm._native")]
pub struct StoredCode {
    pub code: Arc<Code>,
    pub opcodes: Arc<Opcodes>,
}

#[pymethods]
impl StoredCode {
    #[getter]
    fn name<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.converter(py).name_to_python(&self.code.name)
    }

    #[getter]
    fn filename<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.converter(py).name_to_python(&self.code.filename)
    }

    #[getter]
    fn first_line(&self) -> i32 {
        self.code.first_line
    }

    #[getter]
    fn arg_count(&self) -> i32 {
        self.code.arg_count
    }

    #[getter]
    fn flags(&self) -> u32 {
        self.code.flags
    }

    #[getter]
    fn bytecode(&self) -> &[u8] {
        &self.code.bytecode
    }

    #[getter]
    fn names<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.texts(py, &self.code.names)
    }

    #[getter]
    fn variables<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.texts(py, &self.code.locals)
    }

    fn constants<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.code.consts.iter().map(|constant| self.converter(py).to_python(constant)).collect()
    }

    /// `constants` is the list in which they are to look their constants up.
    fn instructions<'py>(&self, constants: &Bound<'py, PyList>) -> PyResult<Vec<Bound<'py, Instruction>>> {
        instruction::read(&self.code, constants, self.converter(constants.py()))
    }

    /// A copy with other names, constants and instructions. `first_read` is what [`Self::constants`] gave.
    fn replace<'py>(
        &self,
        py: Python<'py>,
        names: (Bound<'py, PyAny>, Bound<'py, PyAny>),
        constants: &Bound<'py, PyList>,
        first_read: Vec<Bound<'py, PyAny>>,
        instructions: Option<Vec<Bound<'py, Instruction>>>,
        depth: usize,
    ) -> PyResult<Self> {
        let converter = Converter { depth, ..self.converter(py) };
        let (name, filename) = names;
        let constant = |(index, value): (usize, Bound<'py, PyAny>)| match self.code.consts.get(index) {
            // Converting it back would lose the order of its items.
            Some(set @ Object::FrozenSet(_)) if is_at(&first_read, index, &value) && !holds_code(set) => {
                Ok(set.clone())
            }
            _ => converter.to_object(&value),
        };
        let mut code = Code {
            name: converter.to_name(&name)?,
            filename: converter.to_name(&filename)?,
            consts: constants.iter().enumerate().map(constant).collect::<PyResult<_>>()?,
            ..Code::clone(&self.code)
        };
        let mut is_rewritten = false;
        if let Some(instructions) = instructions {
            let list = instruction::to_list(&instructions, &code, constants, converter)?;
            let unchanged = instruction::to_list(&self.instructions(constants)?, &code, constants, converter)?;
            if list.items != unchanged.items {
                code = list.build(&self.opcodes).map_err(|error| refused(&self.code, None, error))?;
                is_rewritten = true;
            }
        }
        if is_rewritten || code.consts.len() < self.code.consts.len() {
            self.refuse_new_fault(&code)?;
        }
        Ok(Self { code: code.into(), opcodes: self.opcodes.clone() })
    }
}

impl StoredCode {
    fn converter<'py>(&self, py: Python<'py>) -> Converter<'_, 'py> {
        Converter::new(py, &self.opcodes)
    }

    fn texts<'py>(&self, py: Python<'py>, names: &[Name]) -> PyResult<Bound<'py, PyTuple>> {
        let texts = names.iter().map(|name| self.converter(py).name_to_python(name));
        PyTuple::new(py, texts.collect::<PyResult<Vec<_>>>()?)
    }

    /// Code that had faults when it was read may keep that many.
    fn refuse_new_fault(&self, changed: &Code) -> PyResult<()> {
        let before = Flow::of(&self.code, &self.opcodes);
        let after = Flow::of(changed, &self.opcodes);
        match after.faults().nth(before.faults().count()) {
            Some(fault) => Err(refused(changed, Some(fault.offset), &fault.problem)),
            None => Ok(()),
        }
    }
}

fn is_at(values: &[Bound<'_, PyAny>], index: usize, value: &Bound<'_, PyAny>) -> bool {
    values.get(index).is_some_and(|found| found.is(value))
}

fn holds_code(constant: &Object) -> bool {
    !Code::nested_in(std::slice::from_ref(constant)).is_empty()
}

pub fn refused(code: &Code, offset: Option<usize>, cause: impl std::fmt::Display) -> PyErr {
    let function = brief_name(&code.name);
    let place = offset.map(|offset| format!(", offset {offset}"));
    let message = format!("{function} (line {}){}: {cause}", code.first_line, place.unwrap_or_default());
    EditError::new_err((message, function, offset))
}
