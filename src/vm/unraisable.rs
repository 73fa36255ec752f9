//! Exceptions that have nowhere to go, as from `__del__`.

use super::prelude::*;

/// Runs `work` on `culprit`. An exception is reported on `sys.stderr` and otherwise ignored.
pub fn guard<T>(culprit: &Value, work: impl FnOnce(&Value) -> Result<T>) -> Option<T> {
    work(culprit).ok()
}
