//! A Python 2.7 decompiler that checks its answer by compiling it.
