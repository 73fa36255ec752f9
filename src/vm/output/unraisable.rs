//! Exceptions that have nowhere to go, as from `__del__`.

use super::printing::write_error;
use super::uncaught::{class_name, escaped};
use crate::error::Raised;
use crate::prelude::*;

/// Runs `work` on `culprit`. An exception is reported on `sys.stderr` and otherwise ignored.
pub fn guard<T>(culprit: &Value, work: impl FnOnce(&Value) -> Result<T>) -> Option<T> {
    work(culprit).inspect_err(|error| report(error.raised(), culprit)).ok()
}

#[cold]
fn report(raised: &Raised, culprit: &Value) {
    if budget::is_exhausted() {
        return;
    }
    let repr = |value: &Value, fallback: &[u8]| value.repr().map_or_else(|_| fallback.to_vec(), |text| text.to_vec());
    let mut line = [b"Exception ", &class_name(&raised.class)[..]].concat();
    if !raised.value.is_none() {
        line.extend([b": ", &repr(&raised.value, b"<exception repr() failed>")[..]].concat());
    }
    line.extend([b" in ", &repr(culprit, b"<object repr() failed>")[..], b" ignored"].concat());
    write_error(&[&escaped(&line)[..], b"\n"].concat());
}
