//! A traceback: one entry for each frame that an exception has passed, outermost first.

use super::FrameObject;
use crate::prelude::*;

pub static TRACEBACK: TypeDef = TypeDef::new("traceback", |members| {
    members.read_only("tb_next", |entry: &Traceback| entry.next.clone());
    members.read_only("tb_frame", |entry: &Traceback| entry.frame.clone());
    members.read_only("tb_lasti", |entry: &Traceback| entry.offset);
    members.read_only("tb_lineno", Traceback::line);
});

pub struct Traceback {
    pub next: Value,
    pub frame: Ref<FrameObject>,
    pub offset: u32,
}

payload!(Traceback: TRACEBACK, traces(next, frame));

impl Traceback {
    pub fn prepend(next: Value, frame: Ref<FrameObject>, offset: u32) -> Value {
        Value::new(Self { next, frame, offset })
    }

    pub fn line(&self) -> i32 {
        self.frame.code.line_at(self.offset as usize)
    }
}
