//! Where a view's text goes.

use std::io::{self, Write};

/// How much text is gathered before it is passed on.
const CHUNK: usize = 1 << 16;

/// Text that is kept whole, or passed to a stream now and then so that a large view needs little memory.
pub struct Sink<'a> {
    pub text: String,
    stream: Option<&'a mut dyn Write>,
    outcome: io::Result<()>,
}

impl<'a> Sink<'a> {
    pub fn new(stream: Option<&'a mut dyn Write>) -> Self {
        Self { text: String::new(), stream, outcome: Ok(()) }
    }

    /// Marks a place at which the text so far may be passed on.
    #[inline]
    pub fn pause(&mut self) {
        if self.text.len() >= CHUNK {
            self.flush();
        }
    }

    fn flush(&mut self) {
        if let Some(stream) = &mut self.stream {
            if self.outcome.is_ok() {
                self.outcome = stream.write_all(self.text.as_bytes());
            }
            self.text.clear();
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.flush();
        self.outcome
    }
}
