//! Syntax trees that no source has. CPython crashes on most of these, so it cannot be their oracle.

use crate::script::script;

const SETUP: &str = "from ast import *
one, x = Num(1, lineno=1, col_offset=0), Name('x', Load())
def run(statement): exec compile(fix_missing_locations(Module([statement])), 'tree', 'exec')
";

#[test]
fn an_impossible_tree_is_refused() {
    for (statement, message) in [
        ("Assign([one], one)", "cannot be assigned to"),
        ("Assign([], one)", "Assign has no targets"),
        ("AugAssign(Tuple([x], Store()), Add(), one)", "illegal expression for augmented assignment"),
        ("Expr(BoolOp(And(), []))", "BoolOp has no values"),
        ("Expr(Compare(one, [Lt()], []))", "not as many ops as comparators"),
        ("Expr(Dict([one], []))", "not as many keys as values"),
        ("Expr(ListComp(one, []))", "has no generators"),
        ("Expr(Call(x, [one] * 256, [], None, None))", "more than 255 arguments"),
        ("Expr(Lambda(arguments([one], None, None, []), one))", "invalid expression in parameter list"),
        ("Expr(Lambda(arguments([], None, None, [one]), one))", "more defaults than args"),
        ("Pass(lineno=2 ** 30)", "lineno is over"),
    ] {
        script("", &format!("{SETUP}run({statement})")).fails(1, message);
    }
}

#[test]
fn an_endless_tree_meets_a_limit() {
    let compile = "compile(Expression(node), 'tree', 'eval')";
    let cycle = "node = Repr(lineno=1, col_offset=0); node.value = node";
    script("", &format!("{SETUP}{cycle}\n{compile}")).fails(1, "nested more than 10000 levels");
    let doubling = "node = one\nfor _ in range(60): node = BinOp(node, Add(), node, lineno=1, col_offset=0)";
    script("--max-memory 16M", &format!("{SETUP}{doubling}\n{compile}")).fails(3, "--max-memory");
}
