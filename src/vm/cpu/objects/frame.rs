//! A frame object. It looks into its frame while that lasts, and keeps the frame's variables after it.
#![allow(unsafe_code, reason = "points at a frame that tells it before moving or ending")]

use std::cell::{Cell, RefCell};
use std::ptr;

use crate::cpu::frame::{self, Extras, Frame};
use crate::cpu::namespace::{builtins_of, named_values, publish};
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
    variables: RefCell<Vec<Value>>,
    namespace: Field<Option<Value>>,
    trace: Field,
}

payload!(FrameObject: FRAME, traces(code, globals, caller, variables, namespace, trace));

impl Frame {
    pub fn object(&self) -> Ref<FrameObject> {
        self.extras().object.get().unwrap_or_else(|| {
            let object = Ref::new(FrameObject {
                code: self.code(),
                globals: self.function.globals.clone(),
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

    /// Tells its object, if there is one, where the frame now is: null for nowhere.
    #[inline(always)]
    pub fn announce_move(&self, address: *const Frame) {
        if let Some(extras) = self.extras.get() {
            extras.announce_move(address);
        }
    }

    /// Hands the variables over to its object, if that outlives the frame.
    pub fn retire_object(&self) {
        let Some(object) = self.extras().object.take().filter(|object| !Ref::is_unique(object)) else { return };
        object.frame.set(ptr::null());
        object.offset.set(self.uop().map(|uop| uop.offset));
        object.caller.set(self.caller().filter(|_| self.generator().is_none()).map(Frame::object));
        object.namespace.set(self.extras().namespace.get());
        if let Ok(variables) = frame::window(self.registers, self.variables().len()) {
            object.variables.replace(variables.iter_mut().map(Value::vacate).collect());
        }
    }
}

impl Extras {
    #[cold]
    fn announce_move(&self, address: *const Frame) {
        self.object.get().inspect(|object| object.frame.set(address));
    }
}

impl FrameObject {
    /// Run no Python code while the borrow lasts: a generator's frame could move.
    fn frame(&self) -> Option<&Frame> {
        // SAFETY: a frame updates the pointer as it moves or ends.
        unsafe { self.frame.get().as_ref() }
    }

    fn offset(&self) -> Option<u32> {
        self.frame().map_or(self.offset.get(), |frame| frame.uop().map(|uop| uop.offset))
    }

    fn locals(&self) -> Result<Value> {
        let (namespace, variables) = match self.frame() {
            Some(frame) => (frame.namespace(), named_values(&self.code, frame.variables())),
            None => {
                let namespace = self.namespace.get().unwrap_or_else(|| Dict::new().into());
                self.namespace.set(Some(namespace.clone()));
                (namespace, named_values(&self.code, &self.variables.borrow()))
            }
        };
        publish(&namespace, variables).map(|()| namespace)
    }

    fn outer_exception(&self) -> Raised {
        self.frame().and_then(|frame| frame.extras().outer_exception.borrow().clone()).unwrap_or_default()
    }
}

fn define(members: &mut Members) {
    members.read_only("f_code", |this: &FrameObject| this.code.clone());
    members.read_only("f_globals", |this: &FrameObject| this.globals.clone());
    members.read_only("f_builtins", |this: &FrameObject| builtins_of(&this.globals));
    members.getter("f_locals", FrameObject::locals);
    members.read_only("f_back", |this: &FrameObject| {
        this.frame().map_or_else(|| this.caller.get(), |frame| frame.caller().map(Frame::object))
    });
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
