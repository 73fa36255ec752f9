//! Every limit on size and nesting. `docs/limits.md` lists them for users.
