//! The built-in functions that run code, and the `exec` statement.

use super::Builtins;
use crate::host::Request;
use crate::loading::{compilation, dump};
use crate::object::file::{File, FileName};
use crate::object::syntax_tree::{self as ast, ONLY_SYNTAX_TREE};
use crate::output::sources;
use crate::prelude::*;
use crate::run::hooks::{Container, Grammar, Source};
use crate::{cpu, import};
use bytecode::{self, Flags};

/// The `__future__` features of 2.7.
const FUTURES: u32 = Flags::FUTURE_DIVISION
    | Flags::FUTURE_ABSOLUTE_IMPORT
    | Flags::FUTURE_WITH_STATEMENT
    | Flags::FUTURE_PRINT_FUNCTION
    | Flags::FUTURE_UNICODE_LITERALS;
const DONT_IMPLY_DEDENT: u32 = 0x200;
const NO_FILE: &[u8] = b"<string>";

pub fn define(members: &mut Members) {
    members.function("eval", eval).unpacked();
    members.function("execfile", execute_file);
    members.function("compile", compile).keywords(&["source", "filename", "mode", "flags", "dont_inherit"]);
    members.function("globals", cpu::current_globals);
    members.function("locals", cpu::current_locals);
    members.function("__import__", import::import).keywords(&["name", "globals", "locals", "fromlist", "level"]);
    members.function("reload", import::reload);
}

/// Gives globals the `__builtins__` of the running code, unless they have their own.
pub fn supply_builtins(globals: &Dict) {
    if globals.get_name(name!("__builtins__")).is_none() {
        let builtins = cpu::current_builtins().unwrap_or_else(|| state::<Builtins>().dict.clone());
        globals.set_name(name!("__builtins__"), builtins.into());
    }
}

/// The globals and locals in which code is to run.
struct Scope {
    globals: Ref<Dict>,
    locals: Value,
}

impl Scope {
    /// Either may be `None`, and the caller has checked their types.
    fn new(globals: &Value, locals: &Value) -> Result<Self> {
        let (globals, default_locals) = match globals.get_ref::<Dict>() {
            Some(dict) => (Some(dict), Some(globals.clone())),
            None if locals.is_none() => (cpu::current_globals(), cpu::current_locals()?),
            None => (cpu::current_globals(), None),
        };
        let scope = globals.zip(locals.unless_none().cloned().or(default_locals));
        let (globals, locals) = scope.ok_or_else(|| system_error!("globals and locals cannot be NULL"))?;
        supply_builtins(&globals);
        Ok(Self { globals, locals })
    }

    /// `runner` is what an error message calls the function or statement.
    fn run(&self, code: &Ref<Code>, runner: &str) -> Result<Value> {
        if !code.free_vars.is_empty() {
            return Err(type_error!("code object passed to {runner} may not contain free variables"));
        }
        cpu::execute(code, &self.globals, &self.locals)
    }
}

fn inherited_flags() -> u32 {
    cpu::current_code().map_or(0, |code| code.flags & FUTURES)
}

/// The bytes to compile from a `unicode`, a `str` or a buffer.
fn source_text(source: &Value) -> Result<Option<(Ref<Str>, Container)>> {
    Ok(match source.get::<Unicode>() {
        Some(text) => Some((Str::new(text.iter().copied().collect::<bytecode::Unicode>().utf8()), Container::Unicode)),
        None => source.to_bytes()?.map(|text| (text, Container::Str)),
    })
}

fn compile_and_dump(source: Source) -> Result<Ref<Code>> {
    let compiled = compilation::compile(source);
    dump::save_compiled(source, compiled.as_ref().ok())?;
    compiled
}

/// The code for the string that `exec` or `eval` was given.
fn compile_string(source: &Value, grammar: Grammar) -> Result<Option<Ref<Code>>> {
    let Some((text, container)) = source_text(source)?.filter(|_| source.is_string()) else { return Ok(None) };
    if text.contains(&0) {
        return Err(type_error!("expected string without null bytes"));
    }
    let indentation = text.iter().take_while(|byte| grammar == Grammar::Expression && b" \t".contains(byte)).count();
    let (text, flags) = (&text[indentation..], inherited_flags());
    compile_and_dump(Source { text, filename: NO_FILE, grammar, container, flags }).map(Some)
}

fn compile_file(text: &[u8], filename: &[u8]) -> Result<Ref<Code>> {
    let grammar = Grammar::Statements;
    let container = Container::File;
    compile_and_dump(Source { text, filename, grammar, container, flags: inherited_flags() })
}

fn compile(source: &Value, filename: Name, mode: Name, flags: Option<i32>, dont_inherit: Option<i32>) -> Result<Value> {
    if let Some(place) = [&filename, &mode].iter().position(|text| text.contains(&0)) {
        return Err(type_error!("compile() argument {} must be string without null bytes, not str", place + 2));
    }
    let given = flags.unwrap_or(0) as u32;
    if given & !(FUTURES | Flags::NESTED | DONT_IMPLY_DEDENT | ONLY_SYNTAX_TREE) != 0 {
        return Err(value_error!("compile(): unrecognised flags"));
    }
    let grammar = match &**mode {
        b"exec" => Grammar::Statements,
        b"eval" => Grammar::Expression,
        b"single" => Grammar::Interactive,
        _ => return Err(value_error!("compile() arg 3 must be 'exec', 'eval' or 'single'")),
    };
    let flags = given | if dont_inherit.unwrap_or(0) == 0 { inherited_flags() } else { 0 };
    let wants_tree = given & ONLY_SYNTAX_TREE != 0;
    if source.is_a(&ast::NODE) {
        if wants_tree {
            return Ok(source.clone());
        }
        let code = compilation::compile_tree(&ast::flatten(source, grammar)?, &filename, flags)?;
        return dump::save_new(&code, "compiled").map(|()| code.into());
    }
    let (text, container) = source_text(source)?.ok_or_else(|| type_error!("expected a readable buffer object"))?;
    if text.contains(&0) {
        return Err(type_error!("compile() expected string without null bytes"));
    }
    let request = Source { text: &text, filename: &filename, grammar, container, flags };
    if wants_tree { ast::build(&compilation::parse(request)?) } else { compile_and_dump(request).map(Value::from) }
}

fn is_namespace(locals: &Value) -> bool {
    locals.is_none() || locals.holds::<Dict>() || locals.is_mapping()
}

pub fn eval(source: &Value, globals: Option<Value>, locals: Option<Value>) -> Result<Value> {
    let globals = globals.unwrap_or_default();
    let locals = locals.unwrap_or_default();
    if !is_namespace(&locals) {
        return Err(type_error!("locals must be a mapping"));
    } else if !globals.is_none() && !globals.holds::<Dict>() {
        let advice = if globals.is_mapping() { "real dict; try eval(expr, {}, mapping)" } else { "dict" };
        return Err(type_error!("globals must be a {advice}"));
    }
    let scope = Scope::new(&globals, &locals)?;
    let code = source.exact_ref().map_or_else(|| compile_string(source, Grammar::Expression), |code| Ok(Some(code)))?;
    scope.run(&code.ok_or_else(|| type_error!("eval() arg 1 must be a string or code object"))?, "eval()")
}

fn execute_file(name: FileName, globals: Option<This<Dict>>, locals: Option<Value>) -> Result<()> {
    let (path, locals) = (name.bytes, locals.unwrap_or_default());
    if !is_namespace(&locals) {
        return Err(type_error!("locals must be a mapping"));
    }
    let scope = Scope::new(globals.map_or(&Value::NONE, |globals| globals.value), &locals)?;
    let text = sources::read_file(Request::OpenCode(&path))?;
    sources::remember_file(&path);
    scope.run(&compile_file(&text, &path)?, "execfile()").map(drop)
}

/// What `EXEC_STMT` does with its three operands. The CPU copies `locals()` back into the variables afterwards.
pub fn exec_statement(program: &Value, globals: &Value, locals: &Value) -> Result<()> {
    let none = Value::NONE;
    let call_like = program.get::<Tuple>().filter(|_| globals.is_none() && locals.is_none());
    let (program, globals, locals) = match call_like.map(|operands| &operands[..]) {
        Some([program, globals]) => (program, globals, &none),
        Some([program, globals, locals]) => (program, globals, locals),
        _ => (program, globals, locals),
    };
    let wrong_program = || type_error!("exec: arg 1 must be a string, file, or code object");
    if !program.is_string() && !program.holds::<Code>() && !program.holds::<File>() {
        return Err(wrong_program());
    } else if !globals.is_none() && !globals.holds::<Dict>() {
        return Err(type_error!("exec: arg 2 must be a dictionary or None"));
    } else if !is_namespace(locals) {
        return Err(type_error!("exec: arg 3 must be a mapping or None"));
    }
    let scope = Scope::new(globals, locals)?;
    let code = match (program.exact_ref(), program.get::<File>()) {
        (Some(code), _) => code,
        (_, Some(file)) => compile_file(&file.read_all()?, &program.attribute(name!("name"))?.str()?)?,
        _ => compile_string(program, Grammar::Statements)?.ok_or_else(wrong_program)?,
    };
    scope.run(&code, "exec").map(drop)
}
