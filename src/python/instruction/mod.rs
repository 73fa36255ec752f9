//! `pyasm.Instruction`. It is native because a walk over a library makes millions.

mod collector;
mod read;
mod write;

use std::cell::RefCell;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyString, PyType};
use pyo3::{PyTraverseError, PyVisit};

pub use self::read::read;
pub use self::write::to_list;

/// The mnemonic of a place that control may reach, and that holds no instruction.
const INVALID: &str = "<invalid>";

type Any<'py> = Bound<'py, PyAny>;

/// An instruction with its prefixes and caches.
///
/// A new one has no offset, and takes its line and its handler from the one before it.
#[pyclass(module = "pyasm")]
pub struct Instruction {
    #[pyo3(get, set)]
    name: Py<PyString>,
    slot: Slot,
    /// Where it was in the code as that was read.
    #[pyo3(get)]
    offset: Option<usize>,
    #[pyo3(get, set)]
    line: Option<i32>,
    /// From Python 3.11, the bits that some instructions keep below the index of a name.
    #[pyo3(get, set)]
    flags: u32,
    /// From Python 3.11, where its exceptions go.
    #[pyo3(get)]
    handler: Option<Py<PyAny>>,
}

/// Where an instruction's value is.
#[derive(Default)]
enum Slot {
    /// It has none, or it is a jump that was read and leads to no instruction.
    #[default]
    Empty,
    Own(Py<PyAny>),
    Target(Py<Instruction>),
    /// In a table of constants, so that the instruction sees a change to that.
    Constant(Py<PyList>, u32),
}

#[pymethods]
impl Instruction {
    #[new]
    #[pyo3(signature = (name, value = None))]
    fn new(py: Python<'_>, name: Py<PyString>, value: Option<Any<'_>>) -> Self {
        let slot = Slot::of(value.unwrap_or_else(|| py.None().into_bound(py)));
        Self { name, slot, offset: None, line: None, flags: 0, handler: None }
    }

    /// The constant, the name, the variable's name, the number, or the instruction jumped to.
    #[getter]
    fn value<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        match &self.slot {
            Slot::Empty => Ok(py.None().into_bound(py)),
            Slot::Own(value) => Ok(value.bind(py).clone()),
            Slot::Target(target) => Ok(target.bind(py).clone().into_any()),
            Slot::Constant(table, index) => table.bind(py).get_item(*index as usize),
        }
    }

    #[setter]
    fn set_value(this: &Bound<'_, Self>, value: Any<'_>) -> PyResult<()> {
        collector::track(this);
        this.try_borrow_mut()?.slot = Slot::of(value);
        Ok(())
    }

    #[setter]
    fn set_handler(this: &Bound<'_, Self>, handler: Option<Py<PyAny>>) -> PyResult<()> {
        collector::track(this);
        this.try_borrow_mut()?.handler = handler;
        Ok(())
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let name = self.name.bind(py);
        Ok(match &self.slot {
            Slot::Empty => format!("<{name}>"),
            Slot::Target(target) => match target.try_borrow(py)?.offset {
                Some(offset) => format!("<{name} to {offset}>"),
                None => format!("<{name} to a new instruction>"),
            },
            _ => format!("<{name} {}>", self.value(py)?.repr()?),
        })
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.handler)?;
        match &self.slot {
            Slot::Empty => Ok(()),
            Slot::Own(value) => visit.call(value),
            Slot::Target(target) => visit.call(target),
            Slot::Constant(table, _) => visit.call(table),
        }
    }

    fn __clear__(&mut self) {
        self.slot = Slot::Empty;
        self.handler = None;
    }
}

impl Slot {
    fn of(value: Any<'_>) -> Self {
        match value.cast_into::<Instruction>() {
            Ok(target) => Self::Target(target.unbind()),
            Err(other) => Self::Own(other.into_inner().unbind()),
        }
    }
}

thread_local! {
    /// While an instruction is being freed, the targets that wait to be released.
    static RELEASING: RefCell<Option<Vec<Py<Instruction>>>> = const { RefCell::new(None) };
}

impl Drop for Instruction {
    /// Releases a chain of jumps in a loop. A file can make it longer than the native stack has room for.
    fn drop(&mut self) {
        let Slot::Target(target) = std::mem::take(&mut self.slot) else { return };
        let is_outermost = RELEASING.with_borrow_mut(|waiting| {
            let is_outermost = waiting.is_none();
            waiting.get_or_insert_default().push(target);
            is_outermost
        });
        if is_outermost {
            while let Some(target) = RELEASING.with_borrow_mut(|waiting| waiting.as_mut()?.pop()) {
                drop(target);
            }
            RELEASING.set(None);
        }
    }
}

fn raw_class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    CLASS.import(py, "pyasm._code", "RawArgument")
}
