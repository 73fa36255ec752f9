//! A program from its first instruction to the teardown of its modules.

use super::hooks::{Container, Grammar, Source};
use super::{Ending, report, settings};
use crate::builtins::Builtins;
use crate::inspect::{Crash, Exception, remember_origins};
use crate::loading::{compilation, constants};
use crate::memory::finalizer;
use crate::object::file::held;
use crate::object::module::{clear_globals, dict_of};
use crate::output::{printing, sources, uncaught};
use crate::prelude::*;
use crate::sys;
use crate::{cpu, import, thread};

/// Runs `main`, and then all that follows a program's last statement.
pub fn live(main: impl FnOnce() -> Result<()>) -> Ending {
    report::begin();
    let outcome = main();
    let crash = outcome.as_ref().err().and_then(Crash::of);
    let mut status = outcome.map_or_else(conclude_failure, |()| 0);
    finalizer::run_pending();
    thread::join_all();
    if let Some(function) = sys::dict().remove_name(name!("exitfunc")).filter(|_| !budget::is_exhausted())
        && let Err(error) = function.call(&[])
    {
        if error.is(&SYSTEM_EXIT) {
            status = uncaught::report(error);
        } else {
            printing::write_error(b"Error in sys.exitfunc:\n");
            uncaught::report(error);
        }
    }
    thread::stop_preempting();
    if !budget::is_exhausted() {
        printing::end_line();
        tear_down_modules();
    }
    if !held::deliver_all() {
        status = status.max(1);
    }
    report::count();
    if let (Some(crash), Some(explainer)) = (crash, &settings().run.explainer) {
        explainer.explain(&crash);
    }
    if budget::check_fuel().is_err() {
        return Ending::Stopped(crate::Stop::Fuel);
    }
    match (sys::immediate_exit_status(), budget::stopped()) {
        (Some(status), _) => Ending::Exited(status),
        (None, stop) => stop.map_or(Ending::Exited(status), Ending::Stopped),
    }
}

/// Gives the exit status.
fn conclude_failure(mut error: Error) -> u8 {
    if error.stop().is_none() && !error.is(&SYSTEM_EXIT) {
        cpu::observe(|observer| observer.on_uncaught(Exception(error.raised())));
    }
    report::note_failure(&mut error);
    uncaught::report(error)
}

/// Runs the program as `__main__`, or imports it to print the run's expressions.
pub fn run_main(code: &bytecode::Code) -> Result<()> {
    let expressions = &settings().run.expressions;
    if expressions.is_empty() {
        let (_, result) = execute_module(name!("__main__"), code)?;
        return result.unless_none().map_or(Ok(()), printing::print_repr);
    }
    let globals = import_main(code)?;
    for expression in expressions {
        let shown = evaluate(expression, &globals)?.repr()?;
        printing::print_line(&shown)?;
        report::update(|report| report.results.push(shown.to_vec()));
    }
    Ok(())
}

/// Imports the program under the name of its file, and gives its globals.
pub fn import_main(code: &bytecode::Code) -> Result<Ref<Dict>> {
    let settings = settings();
    let file = settings.run.main_file().unwrap_or_default().rsplit(|&byte| byte == b'/').next().unwrap_or_default();
    let stem = Str::intern(file.split(|&byte| byte == b'.').next().unwrap_or_default());
    let is_usable = !matches!(&**stem, b"" | b"-") && !import::is_native(&stem.to_value());
    import::add_module(name!("__main__"));
    execute_module(if is_usable { &stem } else { name!("program") }, code).map(|(globals, _)| globals)
}

pub fn evaluate(expression: &str, globals: &Ref<Dict>) -> Result<Value> {
    let text = expression.trim().as_bytes();
    let filename = &b"<call>"[..];
    let source = Source { text, filename, grammar: Grammar::Expression, container: Container::Unicode, flags: 0 };
    sources::remember_text(filename, text.to_vec());
    cpu::execute(&compilation::compile(source)?, globals, &globals.to_value())
}

/// Gives the module's globals, and what its code returned.
fn execute_module(name: &Str, module: &bytecode::Code) -> Result<(Ref<Dict>, Value)> {
    let settings = settings();
    let run = &settings.run;
    let version = settings.opcodes.version();
    let (_, globals) = import::add_module(name);
    globals.set_name(name!("__package__"), Value::NONE);
    globals.set_name(name!("__builtins__"), state::<Builtins>().module.clone());
    if let Some(path) = run.main_file() {
        globals.set_name(name!("__file__"), path.into());
    }
    let loaded = match &run.source {
        Some(source) => {
            sources::remember_text(&module.filename, source.clone());
            compilation::load_standard(module, version)?
        }
        None => constants::load_code(module, version)?,
    };
    if let Some(text) = &run.text {
        remember_origins(text, module, &loaded);
    }
    report::note_code(&loaded);
    cpu::tracing::prepare_for(name, &loaded);
    let result = cpu::execute(&loaded, &globals, &globals.to_value())?;
    Ok((globals, result))
}

/// Empties the modules in CPython's order, so that `__del__` methods run and find what they would find there.
fn tear_down_modules() {
    let builtins = state::<Builtins>();
    cpu::clear_handled_exception();
    builtins.dict.set_name(name!("_"), Value::NONE);
    sys::forget_program();
    finalizer::run_pending();

    let modules = sys::modules();
    let tear_down = |name: Value, module: &Value| {
        if let Some(globals) = dict_of(module) {
            clear_globals(&globals);
        }
        _ = modules.set(name, Value::NONE);
    };
    if let Some(main) = modules.get_name(name!("__main__")) {
        tear_down(name!("__main__").into(), &main);
    }
    // Native modules hold nothing of the program's, and `sys` and the builtins serve to the last.
    let remaining = || modules.items().filter(|(name, module)| !module.is_none() && !import::is_native(name));
    // The table of modules and the iterator each hold one reference.
    let is_unused = |(_, module): &(Value, Value)| module.reference_count() == 2;
    loop {
        let mut has_found_any = false;
        for (name, module) in remaining().filter(is_unused) {
            tear_down(name, &module);
            has_found_any = true;
        }
        if !has_found_any {
            break;
        }
        if budget::check().is_err() {
            return;
        }
    }
    let still_in_use: Vec<_> = remaining().collect();
    for (name, module) in still_in_use {
        tear_down(name, &module);
    }
}
