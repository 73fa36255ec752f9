//! Marshal's values to and from those of the Python that has loaded the module.

use std::sync::Arc;

use dashu_int::IBig;
use pyasm::bytecode::{Code, Name, Object, Opcodes, Unicode};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyStopIteration, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{
    IntoPyDict, PyBool, PyBytes, PyComplex, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PySet, PySlice, PyString,
    PyTuple, PyType,
};

use crate::code::StoredCode;
use crate::limits::MAX_VALUE_DEPTH;

type Any<'py> = Bound<'py, PyAny>;

/// Converts the values of one version of Python.
#[derive(Clone, Copy)]
pub struct Converter<'a, 'py> {
    pub py: Python<'py>,
    pub opcodes: &'a Arc<Opcodes>,
    /// How many containers and code objects lie around the values.
    pub depth: usize,
}

impl<'a, 'py> Converter<'a, 'py> {
    pub fn new(py: Python<'py>, opcodes: &'a Arc<Opcodes>) -> Self {
        Self { py, opcodes, depth: 0 }
    }

    pub fn to_python(self, object: &Object) -> PyResult<Any<'py>> {
        self.value(object, self.depth)
    }

    pub fn to_object(self, value: &Any<'py>) -> PyResult<Object> {
        self.object(value, self.depth)
    }

    fn value(self, object: &Object, depth: usize) -> PyResult<Any<'py>> {
        let (py, depth) = (self.py, deeper(depth)?);
        let all = |items: &[Object]| items.iter().map(|item| self.value(item, depth)).collect::<PyResult<Vec<_>>>();
        Ok(match object {
            Object::None => py.None().into_bound(py),
            Object::Ellipsis => py.Ellipsis().into_bound(py),
            Object::StopIteration => py.get_type::<PyStopIteration>().into_any(),
            Object::Bool(truth) => truth.into_bound_py_any(py)?,
            Object::Int(number) => number.into_bound_py_any(py)?,
            Object::Long(number) => {
                let class = if self.has_longs() { long_class(py)? } else { &py.get_type::<PyInt>() };
                let bytes = PyBytes::new(py, &number.to_le_bytes());
                class.call_method("from_bytes", (bytes, "little"), Some(&signed(py)?))?
            }
            Object::Float(number) => number.into_bound_py_any(py)?,
            Object::Complex(real, imaginary) => PyComplex::from_doubles(py, *real, *imaginary).into_any(),
            Object::Bytes(bytes) => PyBytes::new(py, bytes).into_any(),
            Object::Unicode(text) => decode(py, text.utf8(), "surrogatepass")?,
            Object::Tuple(items) => PyTuple::new(py, all(items)?)?.into_any(),
            Object::List(items) => PyList::new(py, all(items)?)?.into_any(),
            Object::Set(items) => PySet::new(py, all(items)?)?.into_any(),
            Object::FrozenSet(items) => PyFrozenSet::new(py, all(items)?)?.into_any(),
            Object::Slice(parts) => py.get_type::<PySlice>().call1(PyTuple::new(py, all(parts)?)?)?,
            Object::Dict(pairs) => {
                let dict = PyDict::new(py);
                for (key, value) in pairs.iter() {
                    dict.set_item(self.value(key, depth)?, self.value(value, depth)?)?;
                }
                dict.into_any()
            }
            Object::Code(code) => {
                code_class(py)?.call1((StoredCode { code: code.clone(), opcodes: self.opcodes.clone() },))?
            }
        })
    }

    fn object(self, value: &Any<'py>, depth: usize) -> PyResult<Object> {
        let (py, depth) = (self.py, deeper(depth)?);
        let items = || value.try_iter()?.map(|item| self.object(&item?, depth)).collect::<PyResult<Arc<[Object]>>>();
        Ok(match value {
            _ if value.is_none() => Object::None,
            _ if value.is(py.Ellipsis()) => Object::Ellipsis,
            _ if value.is(py.get_type::<PyStopIteration>()) => Object::StopIteration,
            _ if value.is_instance_of::<PyBool>() => Object::Bool(value.extract()?),
            _ if value.is_instance_of::<PyInt>() => self.integer(value)?,
            _ if value.is_instance_of::<PyFloat>() => Object::Float(value.extract()?),
            _ if let Ok(number) = value.cast::<PyComplex>() => Object::Complex(number.real(), number.imag()),
            _ if let Ok(bytes) = value.cast::<PyBytes>() => Object::Bytes(bytes.as_bytes().into()),
            _ if let Ok(text) = value.cast::<PyString>() => {
                Object::Unicode(Unicode::from_valid(encode(text, "surrogatepass")?))
            }
            _ if value.is_instance_of::<PyTuple>() => Object::Tuple(items()?),
            _ if value.is_instance_of::<PyList>() => Object::List(items()?),
            _ if value.is_instance_of::<PySet>() => Object::Set(items()?),
            _ if value.is_instance_of::<PyFrozenSet>() => Object::FrozenSet(items()?),
            _ if value.is_instance_of::<PySlice>() => {
                let parts = ["start", "stop", "step"].into_iter().map(|part| self.object(&value.getattr(part)?, depth));
                Object::Slice(parts.collect::<PyResult<_>>()?)
            }
            _ if let Ok(dict) = value.cast::<PyDict>() => {
                let pair = |(key, value)| Ok((self.object(&key, depth)?, self.object(&value, depth)?));
                Object::Dict(dict.copy()?.iter().map(pair).collect::<PyResult<_>>()?)
            }
            _ if value.is_instance(code_class(py)?)? => Object::Code(Self { depth, ..self }.code(value)?),
            _ => return Err(PyTypeError::new_err(format!("a {} is no plain value", value.get_type().name()?))),
        })
    }

    /// A `pyasm.Code`, with all that has been changed in it.
    pub fn code(self, code: &Any<'py>) -> PyResult<Arc<Code>> {
        let stored = code.call_method1("_build", (self.depth,))?.cast_into::<StoredCode>()?;
        let StoredCode { code, opcodes } = stored.get();
        if !opcodes.iter().eq(self.opcodes.iter()) || opcodes.version() != self.opcodes.version() {
            let (own, wanted) = (opcodes.version(), self.opcodes.version());
            return Err(PyValueError::new_err(format!("this code has other opcodes: {own} in place of {wanted}")));
        }
        Ok(code.clone())
    }

    fn integer(self, number: &Any<'py>) -> PyResult<Object> {
        let is_long = self.has_longs() && number.is_instance(long_class(self.py)?)?;
        if !is_long && let Ok(small) = number.extract() {
            return Ok(Object::Int(small));
        }
        let size = number.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
        let bytes = number.call_method("to_bytes", (size, "little"), Some(&signed(self.py)?))?;
        Ok(Object::Long(Arc::new(IBig::from_le_bytes(bytes.extract()?))))
    }

    fn has_longs(self) -> bool {
        !self.opcodes.version().is_python3()
    }

    /// A name as text. Bytes of a 2.x name that are no UTF-8 become lone surrogates, as in a file's name.
    pub fn name_to_python(self, name: &[u8]) -> PyResult<Any<'py>> {
        decode(self.py, name, self.name_errors())
    }

    pub fn to_name(self, text: &Any<'py>) -> PyResult<Name> {
        encode(text.cast()?, self.name_errors())
    }

    fn name_errors(self) -> &'static str {
        if self.opcodes.version().is_python3() { "surrogatepass" } else { "surrogateescape" }
    }
}

fn deeper(depth: usize) -> PyResult<usize> {
    if depth > MAX_VALUE_DEPTH {
        return Err(PyValueError::new_err(format!("a value is nested more than {MAX_VALUE_DEPTH} deep")));
    }
    Ok(depth + 1)
}

fn decode<'py>(py: Python<'py>, bytes: &[u8], errors: &str) -> PyResult<Any<'py>> {
    match str::from_utf8(bytes) {
        Ok(text) => Ok(PyString::new(py, text).into_any()),
        Err(_) => PyBytes::new(py, bytes).call_method1("decode", ("utf-8", errors)),
    }
}

fn encode(text: &Bound<'_, PyString>, errors: &str) -> PyResult<Arc<[u8]>> {
    // A subclass could answer `text.encode` with any bytes.
    let bytes = text.py().get_type::<PyString>().call_method1("encode", (text, "utf-8", errors))?;
    Ok(bytes.extract::<&[u8]>()?.into())
}

fn signed(py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
    [("signed", true)].into_py_dict(py)
}

fn long_class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    CLASS.import(py, "pyasm._code", "Long")
}

fn code_class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    CLASS.import(py, "pyasm._code", "Code")
}
