//! Clean-up, search, comparison and opcode-map recovery for Python bytecode.
