//! Connects each name that a scope only reads to the function that binds it.

use super::{Dynamic, Scope, ScopeKind, Symbol};
use crate::error::{CompileError, Result};

/// Where an inner scope finds a name.
enum Home {
    Function(usize),
    DeclaredGlobal,
    Unknown,
}

/// `scopes` has each scope after the one that encloses it.
pub fn resolve(scopes: &mut [Scope<'_>]) -> Result<()> {
    // A scope is open if it reads a name that an enclosing function binds, or might bind by `exec`.
    let mut is_open = vec![false; scopes.len()];
    for (index, is_open) in is_open.iter_mut().enumerate() {
        check_parameters(&scopes[index])?;
        *is_open = scopes[index].is_nested && link_free_variables(scopes, index);
    }
    let mut holds_open = vec![false; scopes.len()];
    for (index, scope) in scopes.iter().enumerate().rev() {
        holds_open[scope.parent] |= is_open[index] || holds_open[index];
    }
    for (index, scope) in scopes.iter_mut().enumerate() {
        if scope.kind == ScopeKind::Function && (is_open[index] || holds_open[index]) {
            check_dynamic(scope, holds_open[index])?;
        }
        scope.cells = sorted_names(scope, |symbol| symbol.is_captured);
        scope.free = sorted_names(scope, |symbol| symbol.is_free);
    }
    Ok(())
}

/// Makes a cell of each outer variable that a scope reads, and hands it down. Says whether the scope is open.
fn link_free_variables(scopes: &mut [Scope<'_>], index: usize) -> bool {
    let is_unbound = |symbol: &Symbol| !symbol.is_bound() && !symbol.is_declared_global;
    let unbound: Vec<&str> =
        scopes[index].symbols.iter().filter(|(_, symbol)| is_unbound(symbol)).map(|(&name, _)| name).collect();
    let mut is_open = false;
    for name in unbound {
        let home = find_home(scopes, index, name);
        is_open |= !matches!(home, Home::DeclaredGlobal);
        let Home::Function(owner) = home else { continue };
        scopes[owner].symbols[name].is_captured = true;
        let mut passing = index;
        while passing != owner {
            scopes[passing].symbols.entry(name).or_default().is_free = true;
            passing = scopes[passing].parent;
        }
    }
    is_open
}

fn find_home(scopes: &[Scope<'_>], mut index: usize, name: &str) -> Home {
    while index != 0 {
        index = scopes[index].parent;
        match (scopes[index].kind, scopes[index].symbols.get(name)) {
            // The names of a class are not visible in its methods.
            (ScopeKind::Class, _) => {}
            (_, Some(symbol)) if symbol.is_declared_global => return Home::DeclaredGlobal,
            (ScopeKind::Function, Some(symbol)) if symbol.is_bound() => return Home::Function(index),
            _ => {}
        }
    }
    Home::Unknown
}

fn sorted_names<'a>(scope: &Scope<'a>, is_wanted: impl Fn(&Symbol) -> bool) -> Vec<&'a str> {
    let mut names: Vec<_> =
        scope.symbols.iter().filter(|(_, symbol)| is_wanted(symbol)).map(|(&name, _)| name).collect();
    names.sort_unstable();
    names
}

fn check_parameters(scope: &Scope<'_>) -> Result<()> {
    match scope.symbols.iter().find(|(_, symbol)| symbol.is_parameter && symbol.is_declared_global) {
        Some((name, _)) => Err(CompileError::syntax(format!("name '{name}' is local and global"), scope.place)),
        None => Ok(()),
    }
}

/// Closures are laid out at compile time, so they cannot be mixed with locals that appear at run time.
fn check_dynamic(scope: &Scope<'_>, holds_open: bool) -> Result<()> {
    let Dynamic { first: Some(place), import_star, bare_exec, exec_in } = scope.dynamic else { return Ok(()) };
    let name = scope.name;
    let fault = match (import_star, bare_exec, exec_in) {
        (false, false, _) => return Ok(()),
        (true, false, false) => format!("import * is not allowed in function '{name}'"),
        (false, true, false) => format!("unqualified exec is not allowed in function '{name}'"),
        _ => format!("function '{name}' uses import * and bare exec, which are illegal"),
    };
    let reason = if holds_open { "contains a nested function with free variables" } else { "is a nested function" };
    Err(CompileError::syntax(format!("{fault} because it {reason}"), place))
}
