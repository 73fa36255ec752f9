//! A frame object. It looks into its frame while that lasts, and keeps the frame's variables after it.
#![allow(unsafe_code, reason = "points at a frame that tells it before moving or ending")]

use std::cell::{Cell, RefCell};
use std::ptr;

use crate::cpu::frame::{Extras, Frame, builtins_of, named_values, publish};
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
    trace: Field,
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
            });
            self.extras().object.set(Some(object.clone()));
            object
        })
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
    members.getter("f_lineno", |this: &FrameObject| {
        this.offset().map_or(this.code.first_line, |offset| this.code.line_at(offset as usize))
    });
    members.getter("f_restricted", |_: &FrameObject| false);
    members.getter("f_exc_type", |this: &FrameObject| this.outer_exception().class);
    members.getter("f_exc_value", |this: &FrameObject| this.outer_exception().value);
    members.getter("f_exc_traceback", |this: &FrameObject| this.outer_exception().traceback);
    let set_trace = |this: &FrameObject, trace: Option<Value>| this.trace.set(trace.unwrap_or_default());
    members.property("f_trace", |this: &FrameObject| this.trace.get(), set_trace);
}
