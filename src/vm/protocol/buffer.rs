//! The bytes of objects that are no strings.

use crate::object::array::Array;
use crate::object::text::{ByteArray, MemoryView};
use crate::prelude::*;

/// The bytes of a payload such as `bytearray`. The visitors run no Python code.
pub trait Buffer {
    fn read(&self, visit: &mut dyn FnMut(&[u8]));

    /// Says whether the bytes can be written. If not, `visit` is not called.
    fn write(&self, _visit: &mut dyn FnMut(&mut [u8])) -> bool {
        false
    }

    /// Whether the bytes are characters, from which `int` and `float` may read a number.
    fn is_text(&self) -> bool {
        false
    }
}

/// CPython 2.7 has an old and a new buffer protocol, and few functions take both.
#[derive(Clone, Copy)]
pub enum BufferKind {
    Any,
    /// Which an `array` lacks.
    New,
    /// Which a `memoryview` lacks.
    Old,
    /// The old one, for text: no `array` either.
    Characters,
    /// The old one, for bytes that cannot move: no `bytearray` either.
    ReadOnly,
}

impl Value {
    pub fn buffer_of_kind(&self, kind: BufferKind) -> Option<&dyn Buffer> {
        let is_of_kind = match kind {
            BufferKind::Any => true,
            BufferKind::New => !self.holds::<Array>(),
            BufferKind::Old => !self.holds::<MemoryView>(),
            BufferKind::Characters => !self.holds::<MemoryView>() && !self.holds::<Array>(),
            BufferKind::ReadOnly => !self.holds::<MemoryView>() && !self.holds::<ByteArray>(),
        };
        self.unwrapped().buffer().filter(|_| is_of_kind)
    }

    /// Like [`to_name`](Self::to_name), and also a copy of any [`Buffer`].
    #[inline]
    pub fn to_bytes(&self) -> Result<Option<Ref<Str>>> {
        self.to_bytes_of_kind(BufferKind::Any)
    }

    #[inline]
    pub fn to_bytes_of_kind(&self, kind: BufferKind) -> Result<Option<Ref<Str>>> {
        let mut bytes = self.to_name()?;
        if bytes.is_none()
            && let Some(buffer) = self.buffer_of_kind(kind)
        {
            buffer.read(&mut |contents| bytes = Some(Str::new(contents)));
        }
        Ok(bytes)
    }
}
