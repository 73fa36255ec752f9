//! The arguments of a call.
#![allow(unsafe_code, reason = "lends copies of values without counting them")]

use std::mem::MaybeUninit;

use crate::prelude::*;

/// Borrowed from the caller, usually straight from its registers.
#[derive(Clone, Copy, Default)]
pub struct Args<'a> {
    pub positional: &'a [Value],
    /// Each a name and a value.
    pub keywords: &'a [[Value; 2]],
}

impl<'a> From<&'a [Value]> for Args<'a> {
    #[inline(always)]
    fn from(positional: &'a [Value]) -> Self {
        Self { positional, keywords: &[] }
    }
}

impl<'a> Args<'a> {
    pub fn is_empty(self) -> bool {
        self.positional.is_empty() && self.keywords.is_empty()
    }

    /// Without the first `count` positional arguments.
    #[inline]
    pub fn skip(self, count: usize) -> Self {
        Self { positional: self.positional.get(count..).unwrap_or_default(), ..self }
    }

    pub fn keyword(self, name: &str) -> Option<&'a Value> {
        self.keywords.iter().find(|[key, _]| key.spells(name)).map(|[_, value]| value)
    }

    /// The keywords as a new dict.
    pub fn keyword_dict(self) -> Result<Ref<Dict>> {
        let dict = Dict::new();
        dict.merge_keywords(self.keywords)?;
        Ok(dict)
    }

    /// The positional arguments, for a `function` that takes no others.
    pub fn without_keywords(self, function: impl std::fmt::Display) -> Result<&'a [Value]> {
        match self.keywords {
            [] => Ok(self.positional),
            _ => Err(type_error!("{function} does not take keyword arguments")),
        }
    }

    /// Calls `call` with `first` ahead of these arguments.
    #[inline(always)]
    pub fn with_first<T>(self, first: &Value, call: impl FnOnce(Args) -> T) -> T {
        const FEW: usize = 6;
        let mut few = [const { MaybeUninit::<Value>::uninit() }; FEW];
        let many: Vec<Value>;
        let positional = if self.positional.len() < FEW {
            // SAFETY: the originals outlive the copies, which are only lent and never dropped.
            unsafe {
                few[0].write(first.uncounted_copy());
                for (copy, value) in few[1..].iter_mut().zip(self.positional) {
                    copy.write(value.uncounted_copy());
                }
                std::slice::from_raw_parts(few.as_ptr().cast(), self.positional.len() + 1)
            }
        } else {
            many = std::iter::once(first).chain(self.positional).cloned().collect();
            &many
        };
        call(Args { positional, keywords: self.keywords })
    }
}
