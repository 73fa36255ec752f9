//! What a program can do with a generator.

use super::{Generator, State};
use crate::cpu::objects::Traceback;
use crate::cpu::operations::exceptions::normalize;
use crate::error::Raised;
use crate::prelude::*;

fn or_stop(item: Result<Option<Value>>) -> Result<Value> {
    item?.ok_or_else(|| STOP_ITERATION.bare_error())
}

fn thrown(class: Value, value: Value, traceback: Value) -> Result<Error> {
    if !traceback.is_none() && !traceback.holds::<Traceback>() {
        return Err(type_error!("throw() third argument must be a traceback object"));
    }
    let unfit = |name| type_error!("exceptions must be classes, or instances, not {name}");
    normalize(Raised { class, value, traceback }, unfit)
}

pub fn define(members: &mut Members) {
    members.iterator();
    members
        .method("next", |this: &Generator| or_stop(this.send(Value::NONE)))
        .doc("Runs the generator up to its next yield, and gives that value.");
    members.method("send", |this: &Generator, sent: Value| {
        if !sent.is_none() && this.is_unstarted() {
            return Err(type_error!("can't send non-None value to a just-started generator"));
        }
        or_stop(this.send(sent))
    });
    let throw = |this: &Generator, class: Value, value: Option<Value>, traceback: Option<Value>| {
        or_stop(this.throw(thrown(class, value.unwrap_or_default(), traceback.unwrap_or_default())?))
    };
    members.method("throw", throw).unpacked();
    members.method("close", Generator::close);
    members.method("__repr__", |this: This<Generator>| {
        format!("<generator object {} at {:#x}>", this.code.name, this.value.id())
    });
    members.getter("__name__", |this: &Generator| this.code.name.clone());
    members.read_only("gi_code", |this: &Generator| this.code.clone());
    members.read_only("gi_running", |this: &Generator| i64::from(this.state.get() == State::Running));
    members.read_only("gi_frame", Generator::frame_object);
}
