//! The library's errors and warnings as the classes of `pyasm/_errors.py`.

use std::fmt::Display;

use pyasm::bytecode::PycError;
use pyasm::diagnostic::Report;
use pyo3::prelude::*;

pyo3::import_exception!(pyasm._errors, EditError);
pyo3::import_exception!(pyasm._errors, ExitError);
pyo3::import_exception!(pyasm._errors, FormatError);
pyo3::import_exception!(pyasm._errors, LimitError);
pyo3::import_exception!(pyasm._errors, ProgramError);
pyo3::import_exception!(pyasm._errors, SourceError);

/// The place is that of the report's first error.
pub fn in_source(report: &Report, name: &str) -> PyErr {
    let first = report.diagnostics().iter().find(|diagnostic| diagnostic.is_error());
    let (line, column) = first.map_or((1, 1), |first| report.place_of(first));
    SourceError::new_err((report.to_string(), name.to_owned(), line, column))
}

pub fn unreadable(error: impl Into<PycError>) -> PyErr {
    let error = error.into();
    let offset = match &error {
        PycError::Marshal(damage) => Some(damage.offset),
        PycError::NotCode(offset) => Some(*offset),
        PycError::Empty | PycError::Text | PycError::UnknownVersion(_) => Some(0),
        _ => None,
    };
    FormatError::new_err((error.to_string(), offset))
}

/// For a file that can be read, but not used for the job.
pub fn unsuitable(error: impl Display) -> PyErr {
    FormatError::new_err((error.to_string(), None::<usize>))
}
