//! What only the full module has. The small one, which a first visit downloads, gives up where it would need these.

use crate::exports::needs_full_module;
use pyasm::bytecode::flow::Flow;
use pyasm::bytecode::{Code, Op, Opcodes};
use pyasm::toolchain;
use vm::hooks::Compiler;
use vm::import::library::Library;

const IS_FULL: bool = cfg!(feature = "full");

/// In the small module this never returns, so the linker leaves out whatever follows it.
#[inline(always)]
pub fn require_full_module() {
    if !IS_FULL {
        needs_full_module();
    }
}

pub fn compiler() -> Compiler {
    if IS_FULL {
        return toolchain::COMPILER;
    }
    Compiler {
        compile: |_, _| needs_full_module(),
        parse: |_, _| needs_full_module(),
        compile_tree: |_, _, _| needs_full_module(),
    }
}

pub fn library() -> Library {
    if IS_FULL {
        return library::LIBRARY;
    }
    Library { find_embedded: |_| needs_full_module(), character_named: |_| needs_full_module(), ..Library::default() }
}

/// Importing `sys` asks nothing of the library, yet `sys` describes it.
pub fn require_full_module_for_imports(module: &Code, opcodes: &Opcodes) {
    let imports = |code: &Code| {
        code.names.iter().any(|name| **name == *b"__import__")
            || Flow::of(code, opcodes).layout.instructions().any(|instruction| instruction.op == Op::ImportName)
    };
    if !IS_FULL && module.walk().any(imports) {
        needs_full_module();
    }
}
