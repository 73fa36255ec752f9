//! The module `_sandbox`: what the stand-ins need of the VM.

use vm::host::{Direction, Request, ask, refusal};
use vm::import::import_module;
use vm::output::{printing, uncaught};
use vm::prelude::*;

pub fn define(members: &mut Members) {
    members.function("note_refusal", |action: String, subject: Name| refusal::note(&action, &subject, None));
    members.function("log", |line: Name| {
        printing::flush_output();
        ask::write_all(2, &[&uncaught::escaped(&line)[..], b"\n"].concat(), &IO_ERROR)
    });
    members.function("flags", |descriptor: i32, new: Option<i32>| {
        Request::Flags(descriptor, new).ask(&IO_ERROR).map(|flags| flags.number())
    });
    members.function("is_ready", |descriptor: i32, is_for_writing: bool| {
        let direction = if is_for_writing { Direction::Write } else { Direction::Read };
        Request::IsReady(descriptor, direction).ask(&IO_ERROR).map(|is_ready| is_ready.number() == 1)
    });
}

pub fn import_stub(name: &Str) -> Result<Value> {
    import_module("_stubs")?.call_method(name!("import_stub"), &[name.into()])
}
