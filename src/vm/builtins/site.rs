//! The names that CPython's module `site` adds to the builtins.

use crate::import::import_module;
use crate::output::printing::write_object;
use crate::prelude::*;
use crate::sys;

static QUITTER: TypeDef = TypeDef::new("site.Quitter", define_quitter);
static PRINTER: TypeDef = TypeDef::new("site._Printer", define_printer);
static HELPER: TypeDef = TypeDef::new("site._Helper", define_helper);

/// `exit` or `quit`.
struct Quitter(&'static str);

/// Shows a text.
struct Printer(&'static str);

/// `help`.
struct Helper;

payload!(Quitter: QUITTER);
payload!(Printer: PRINTER);
payload!(Helper: HELPER);

pub fn define(members: &mut Members) {
    for name in ["quit", "exit"] {
        members.constant(name, Value::new(Quitter(name)));
    }
    members.constant("copyright", Value::new(Printer(sys::COPYRIGHT)));
    members.constant("credits", Value::new(Printer("pyasm follows CPython 2.7, the work of many volunteers.")));
    members.constant("license", Value::new(Printer("pyasm is under the MIT licence.")));
    members.constant("help", Value::new(Helper));
}

fn define_quitter(members: &mut Members) {
    let call = |_: &Quitter, code: Option<Value>| {
        let exit = SYSTEM_EXIT.value().call(&[code.unwrap_or_default()])?;
        Err::<(), _>(Error::new(SYSTEM_EXIT.value(), exit))
    };
    members.method("__call__", call).keywords(&["code"]);
    members.method("__repr__", |quitter: &Quitter| format!("Use {}() or Ctrl-D (i.e. EOF) to exit", quitter.0));
}

fn define_printer(members: &mut Members) {
    members.method("__repr__", |printer: &Printer| printer.0);
    members.method("__call__", |printer: &Printer| {
        write_object(&sys::required(name!("stdout"))?, &format!("{}\n", printer.0).into())
    });
}

fn define_helper(members: &mut Members) {
    members.method("__repr__", |_: &Helper| "help(object) describes an object, with the pydoc of a real library.");
    members
        .method("__call__", |_: &Helper, args: Args| import_module("pydoc")?.attribute(name!("help"))?.call_with(args));
}
