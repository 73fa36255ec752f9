//! A frame object. It looks into its frame while that lasts, and keeps the frame's variables after it.
#![allow(unsafe_code, reason = "points at a frame that tells it before moving or ending")]

use std::cell::{Cell, RefCell};
use std::ptr;

use bytecode::Op;

use crate::cpu::frame::{Extras, Frame, builtins_of, named_values, publish};
use crate::cpu::restricted;
use crate::cpu::tracing::events::Cursor;
use crate::cpu::tracing::jump;
use crate::error::Raised;
use crate::prelude::*;

pub static FRAME: TypeDef = TypeDef::new("frame", define);

pub struct FrameObject {
    pub code: Ref<Code>,
    globals: Ref<Dict>,
    /// Null once the frame has ended. The fields after it then hold what it left.
    frame: Cell<*const Frame>,
    offset: Cell<Option<u32>>,
    caller: Field<Option<Ref<FrameObject>>>,
    variables: RefCell<Vec<Field>>,
    namespace: Field<Option<Value>>,
    /// `f_trace`.
    pub trace: Field,
    pub cursor: Cursor,
}

payload!(FrameObject: FRAME, traces(code, globals, caller, variables, namespace, trace));

impl Frame {
    pub fn object(&self) -> Ref<FrameObject> {
        self.extras().object.get().unwrap_or_else(|| {
            let object = Ref::new(FrameObject {
                code: self.code().to_ref(),
                globals: self.globals().to_ref(),
                frame: Cell::new(self),
                offset: Cell::new(None),
                caller: Field::default(),
                variables: RefCell::default(),
                namespace: Field::default(),
                trace: Field::default(),
                cursor: Cursor::default(),
            });
            self.extras().object.set(Some(object.clone()));
            object
        })
    }

    /// Its `f_trace`.
    pub(in crate::cpu) fn trace_function(&self) -> Option<Value> {
        Some(self.existing_extras()?.object.get()?.trace.get()).filter(|function| !function.is_none())
    }

    /// Tells its object, if there is one, that the frame is here now.
    #[inline(always)]
    pub(in crate::cpu) fn announce_move(&self) {
        if let Some(extras) = self.existing_extras() {
            extras.announce_move(self);
        }
    }

    /// Hands the variables over to its object, if that outlives the frame.
    ///
    /// # Safety
    /// The frame is ending.
    pub(in crate::cpu) unsafe fn retire_object(&self) {
        let object = self.existing_extras().and_then(|extras| extras.object.take());
        let Some(object) = object.filter(|object| !Ref::is_unique(object)) else { return };
        object.frame.set(ptr::null());
        object.offset.set(self.offset());
        object.caller.set(self.caller().filter(|_| self.generator().is_none()).map(Frame::object));
        object.namespace.set(self.existing_namespace());
        let variables = unsafe { self.variables() }.iter().map(|variable| variable.replace(Value::UNBOUND).into());
        object.variables.replace(variables.collect());
    }
}

impl Extras {
    #[cold]
    fn announce_move(&self, address: *const Frame) {
        if let Some(object) = self.object.get() {
            object.frame.set(address);
        }
    }
}

impl FrameObject {
    /// What `read` finds in the frame, unless that has ended.
    ///
    /// # Safety
    /// `read` runs no Python code, which could move a generator's frame.
    unsafe fn read_frame<T>(&self, read: impl FnOnce(&Frame) -> T) -> Option<T> {
        // A frame updates the pointer as it moves or ends.
        unsafe { self.frame.get().as_ref() }.map(read)
    }

    fn offset(&self) -> Option<u32> {
        // SAFETY: it runs no Python code.
        unsafe { self.read_frame(Frame::offset) }.unwrap_or(self.offset.get())
    }

    fn caller(&self) -> Option<Ref<FrameObject>> {
        // SAFETY: it runs no Python code.
        unsafe { self.read_frame(|frame| frame.caller().map(Frame::object)) }.unwrap_or_else(|| self.caller.get())
    }

    fn builtins(&self) -> Ref<Dict> {
        // SAFETY: it runs no Python code.
        unsafe { self.read_frame(Frame::builtins) }.unwrap_or_else(|| builtins_of(&self.globals))
    }

    fn locals(&self) -> Result<Value> {
        // SAFETY: neither runs Python code.
        let live = unsafe { self.read_frame(|frame| (frame.namespace(), frame.named_values())) };
        let (namespace, variables) = live.unwrap_or_else(|| {
            let namespace = self.namespace.get().unwrap_or_else(|| Dict::new().into());
            self.namespace.set(Some(namespace.clone()));
            (namespace, named_values(&self.code, &self.variables.borrow()))
        });
        publish(&namespace, variables).map(|()| namespace)
    }

    fn line(&self) -> i32 {
        let traced = self.cursor.line.get().filter(|_| !self.trace.get().is_none());
        traced
            .unwrap_or_else(|| self.offset().map_or(self.code.first_line, |offset| self.code.line_at(offset as usize)))
    }

    fn set_line(&self, line: &Value) -> Result<()> {
        let line = line.as_int().ok_or_else(|| value_error!("lineno must be an integer"))?;
        let offset =
            self.offset().ok_or_else(|| value_error!("can't jump from the 'call' trace event of a new frame"))?;
        let wrong_moment = || value_error!("can only jump from a 'line' trace event");
        if self.trace.get().is_none() {
            return Err(value_error!("f_lineno can only be set by a trace function"));
        } else if !self.cursor.is_at_line.get() {
            let is_yielding = jump::op_at(&self.code, offset as usize) == Some(Op::YieldValue);
            return Err(if is_yielding { value_error!("can't jump from a yield statement") } else { wrong_moment() });
        }
        let jump = |frame: &Frame| frame.plain_state().map(|state| jump::to_line(&self.code, state, offset, line));
        // SAFETY: it runs no Python code.
        let reached = unsafe { self.read_frame(jump) }.flatten().ok_or_else(wrong_moment)??;
        self.cursor.line.set(Some(reached.line));
        self.cursor.previous.set(Some(reached.offset as u32));
        Ok(())
    }

    fn set_trace(&self, function: Option<Value>) {
        self.cursor.line.set(Some(self.line()));
        self.trace.set(function.unwrap_or_default());
    }

    fn outer_exception(&self) -> Raised {
        // SAFETY: it runs no Python code.
        unsafe { self.read_frame(|frame| frame.extras().outer_exception.borrow().clone()) }
            .flatten()
            .unwrap_or_default()
    }
}

fn define(members: &mut Members) {
    members.read_only("f_code", |this: &FrameObject| this.code.clone());
    members.read_only("f_globals", |this: &FrameObject| this.globals.clone());
    members.read_only("f_builtins", FrameObject::builtins);
    members.getter("f_locals", FrameObject::locals);
    members.read_only("f_back", FrameObject::caller);
    members.read_only("f_lasti", |this: &FrameObject| this.offset().map_or(-1, i64::from));
    members.property("f_lineno", FrameObject::line, FrameObject::set_line);
    members.getter("f_restricted", |this: &FrameObject| restricted::are_foreign(&this.builtins()));
    members.getter("f_exc_type", |this: &FrameObject| this.outer_exception().class);
    members.getter("f_exc_value", |this: &FrameObject| this.outer_exception().value);
    members.getter("f_exc_traceback", |this: &FrameObject| this.outer_exception().traceback);
    members.property("f_trace", |this: &FrameObject| this.trace.get(), FrameObject::set_trace);
}
