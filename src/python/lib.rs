//! The native half of the Python module. `pyasm/` has the other half, and `pyasm/_native.pyi` the types of this one.

#[cfg(panic = "abort")]
compile_error!("a panic would end the interpreter: build with `--profile wheel`, not `--release`");

mod code;
mod errors;
mod instruction;
mod limits;
mod running;
mod tools;
mod values;

#[pyo3::pymodule]
mod _native {
    use pyo3::panic::PanicException;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::code::{StoredCode, StoredFile};
    #[pymodule_export]
    use crate::instruction::Instruction;
    #[pymodule_export]
    use crate::running::{Launch, Loaded};
    #[pymodule_export]
    use crate::tools::{assemble, clean, compile, decompile, disassemble, main, verify};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn initialize(module: &Bound<'_, PyModule>) -> PyResult<()> {
        pyasm::vm::abandon_runs_that_panic();
        module.add("PanicException", module.py().get_type::<PanicException>())
    }
}
