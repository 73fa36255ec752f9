//! How much memory the system lets the process map.

use rustix::process::{Resource, getrlimit};

/// The bytes that the process may map, as after `ulimit -v`. Past them an allocation would abort it.
pub fn address_space() -> Option<usize> {
    let limits = [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current);
    limits.min().map(|bytes| bytes as usize)
}
