//! The tools that take bytes or text and give bytes or text. Each works without the GIL.

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;

use pyasm::analysis::clean::Cleaned;
use pyasm::bytecode::{CodeFindings, Pyc, Target, Version};
use pyasm::compiler::{self, Compiled, Options, Origin, Warning};
use pyasm::decompiler::{self, DecompileError};
use pyasm::disassembler::{Disassembly, Format, brief_name};
use pyasm::limits::MAX_DIAGNOSTICS;
use pyasm::vm::StartError;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::{in_source, unreadable, unsuitable};

/// The arguments `python` and `opcode_map`.
pub type TargetArguments = (Option<String>, Option<String>);

/// A `.pyc` file, and the report on what was odd about its text.
type Translated = (Vec<u8>, Option<String>);

pub fn target_of((python, opcode_map): TargetArguments) -> PyResult<Target> {
    let version = python.map(|name| name.parse()).transpose();
    let opcode_map = opcode_map.map(|text| text.trim_start_matches('\u{feff}').parse()).transpose();
    Ok(Target {
        version: version.map_err(|error| PyValueError::new_err(format!("python: {error}")))?,
        opcode_map: opcode_map.map_err(|error| PyValueError::new_err(format!("opcode_map: {error}")))?,
    })
}

/// Runs a tool as the command does for each file, with the allocator's spare blocks.
fn without_gil<T: Send>(py: Python<'_>, work: impl FnOnce() -> T + Send) -> T {
    py.detach(|| pyasm::allocator::with_spares(work))
}

#[pyfunction]
pub fn assemble(py: Python<'_>, text: &[u8], name: &str, target: TargetArguments) -> PyResult<Translated> {
    let target = target_of(target)?;
    without_gil(py, || {
        let assembly = pyasm::assemble(text, name, &target).map_err(|report| in_source(&report, name))?;
        Ok((assembly.bytes, assembly.warnings.map(|report| report.to_string())))
    })
}

#[pyfunction]
pub fn compile(py: Python<'_>, source: &[u8], name: &str, is_text: bool, optimize: bool) -> PyResult<Translated> {
    let flags = if optimize { 0 } else { compiler::DONT_OPTIMIZE };
    let origin = if is_text { Origin::Unicode } else { Origin::Str };
    let options = Options { filename: name.as_bytes(), origin, flags, ..Options::default() };
    without_gil(py, || {
        let compiled = compiler::compile(source, &options);
        let Compiled { code, warnings } = compiled.map_err(|error| in_source(&error.report(name, source), name))?;
        let undeclared = compiler::missing_declaration(source).filter(|_| !is_text);
        let warnings: Vec<_> = undeclared.into_iter().chain(warnings).take(MAX_DIAGNOSTICS).collect();
        let report = (!warnings.is_empty()).then(|| Warning::report(&warnings, name, source));
        let bytes = Pyc::new(code, Version::V2_7).to_bytes().map_err(unreadable)?;
        Ok((bytes, report.map(|report| report.to_string())))
    })
}

#[pyfunction]
pub fn disassemble(py: Python<'_>, data: &[u8], format: &str, target: TargetArguments) -> PyResult<String> {
    let target = target_of(target)?;
    let view = |format| Ok(Disassembly::new(data, &target, format).map_err(unreadable)?.to_text());
    without_gil(py, || match format {
        "pyasm" => view(Format::Pyasm),
        "listing" => view(Format::Listing),
        "json" => view(Format::Json),
        "dot" => view(Format::Dot),
        "uops" => pyasm::micro_ops::list(data, &target, &[]).map_err(not_started),
        _ => Err(PyValueError::new_err(format!("format: {format:?} is none of pyasm, listing, json, dot and uops"))),
    })
}

pub fn not_started(error: StartError) -> PyErr {
    match error {
        StartError::Unreadable(error) => unreadable(error),
        StartError::Thread(error) => error.into(),
        other => unsuitable(other),
    }
}

/// The fields of `pyasm.Finding`.
type Finding = (String, i32, usize, bool, String);

#[pyfunction]
pub fn verify(py: Python<'_>, data: &[u8], target: TargetArguments) -> PyResult<Vec<Finding>> {
    let target = target_of(target)?;
    let mut all = Vec::new();
    for CodeFindings { code, findings } in without_gil(py, || pyasm::verify(data, &target)).map_err(unreadable)? {
        for finding in findings {
            let is_fault = finding.problem.is_fault();
            let message = finding.problem.to_string();
            all.push((brief_name(&code.name), code.first_line, finding.offset, is_fault, message));
        }
    }
    Ok(all)
}

/// The fields of `pyasm.Cleaned`.
type CleanedFile = (Vec<u8>, String, Vec<(String, String)>);

#[pyfunction]
pub fn clean(py: Python<'_>, data: &[u8], target: TargetArguments) -> PyResult<CleanedFile> {
    let target = target_of(target)?;
    without_gil(py, || {
        let pyc = Pyc::read(data, &target).map_err(unreadable)?;
        let opcodes = target.opcodes(pyc.version).map_err(unreadable)?;
        let Cleaned { code, report } = pyasm::analysis::clean::clean(&pyc.code, &opcodes);
        let is_unchanged = Arc::ptr_eq(&code, &pyc.code);
        let bytes = if is_unchanged { data.to_vec() } else { Pyc { code, ..pyc }.to_bytes().map_err(unreadable)? };
        let left_alone = report.left_alone.iter().map(|(name, obstacle)| (name.clone(), obstacle.to_string()));
        Ok((bytes, report.to_string(), left_alone.collect()))
    })
}

/// The fields of `pyasm.Unproved`.
type Unproved = (String, i32, String);

#[pyfunction]
pub fn decompile(py: Python<'_>, data: &[u8], target: TargetArguments) -> PyResult<(String, Vec<Unproved>)> {
    let target = target_of(target)?;
    match without_gil(py, || decompiler::decompile(data, &target, decompiler::Options::default())) {
        Ok(module) => {
            Ok((module.source, module.unproved.into_iter().map(|it| (it.name, it.line, it.reason)).collect()))
        }
        Err(DecompileError::Unreadable(error)) => Err(unreadable(error)),
        Err(other) => Err(unsuitable(other)),
    }
}

/// The `pyasm` command. It gives the exit status, or ends the process itself.
#[pyfunction]
pub fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| {
        let status = pyasm::cli::main_with(arguments);
        // Rust does this only at the end of its own programs.
        _ = std::io::stdout().flush();
        // An `ExitCode` does not tell its number.
        (0..=u8::MAX).find(|&number| ExitCode::from(number) == status).unwrap_or(1)
    })
}
