//! Makes the nodes of the compiler's tree, and the expressions that single instructions stand for.

use bumpalo::Bump;

use crate::graph::{Graph, NOWHERE, NodeId};
use bytecode::literal::printable;
use bytecode::{Flags, Object, Op};
use compiler::tree::{
    Arguments, BinaryOperator, BinaryOps, Clause, Comparison, Comprehension, Conditional, Expression, ExpressionKind,
    Literal, Parameters, Place, Product, ScopeLink, Slice, Statement, StatementKind, UnaryOperator,
};

/// The values that instructions have pushed, each as the expression that computes it.
pub type Stack<'a> = Vec<Expression<'a>>;

/// A comprehension without its first iterable.
#[derive(Clone, Copy)]
pub struct Loops<'a> {
    pub product: Product<'a>,
    pub target: Expression<'a>,
    pub clauses: &'a [Clause<'a>],
}

/// The `start` of a node's place is the instruction at which it begins, and its line is that of the original source.
#[derive(Clone, Copy)]
pub struct Builder<'a> {
    pub arena: &'a Bump,
    pub graph: &'a Graph<'a>,
}

impl<'a> Builder<'a> {
    pub fn place(self, id: NodeId) -> Place {
        Place { start: id as u32, end: 0, line: self.graph[id].hints.line }
    }

    pub fn expression(self, place: Place, kind: ExpressionKind<'a>) -> Expression<'a> {
        Expression { kind: self.arena.alloc(kind), place }
    }

    pub fn statement(self, place: Place, kind: StatementKind<'a>) -> Statement<'a> {
        Statement { kind: self.arena.alloc(kind), place }
    }

    pub fn list<T: Copy>(self, items: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(items)
    }

    /// A name from the file. One that is not UTF-8 gets escapes, and so is no identifier either.
    pub fn text(self, name: &'a [u8]) -> &'a str {
        str::from_utf8(name).unwrap_or_else(|_| self.arena.alloc_str(&printable(name)))
    }

    /// The name that an instruction's argument picks.
    pub fn name(self, id: NodeId) -> &'a str {
        self.graph.name(id).map_or("", |name| self.text(name))
    }

    pub fn variable(self, place: Place, name: &'a str) -> Expression<'a> {
        self.expression(place, ExpressionKind::Name(name))
    }

    pub fn literal(self, place: Place, literal: Literal<'a>) -> Expression<'a> {
        self.expression(place, ExpressionKind::Literal(literal))
    }

    pub fn none(self, place: Place) -> Expression<'a> {
        self.literal(place, Literal::Given(&Object::None))
    }

    pub fn docstring(self, text: &'a Object) -> Statement<'a> {
        let place = self.place(NOWHERE);
        self.statement(place, StatementKind::Expression(self.literal(place, Literal::Given(text))))
    }

    /// `names` ends with those of `*args` and `**kwargs`, if `flags` tell of them.
    pub fn parameters(self, names: &[&'a str], flags: u32) -> Parameters<'a> {
        let mut names = names.to_vec();
        let double_star = names.pop_if(|_| flags & Flags::VARKEYWORDS != 0);
        let star = names.pop_if(|_| flags & Flags::VARARGS != 0);
        let positional = names.into_iter().map(|name| self.variable(self.place(NOWHERE), name));
        Parameters { positional: self.arena.alloc_slice_fill_iter(positional), defaults: &[], star, double_star }
    }

    pub fn comprehension(self, loops: Loops<'a>, iterable: Expression<'a>, scope: ScopeLink) -> Expression<'a> {
        let Loops { product, target, clauses } = loops;
        let comprehension = self.arena.alloc(Comprehension { product, iterable, target, clauses, scope });
        self.expression(iterable.place, ExpressionKind::Comprehension(comprehension))
    }

    pub fn integer(self, place: Place, value: i64) -> Expression<'a> {
        self.literal(place, Literal::Int(value))
    }

    /// A call with positional arguments of the function in a variable.
    pub fn call(self, place: Place, function: &'a str, positional: &[Expression<'a>]) -> Expression<'a> {
        let arguments = self.arena.alloc(Arguments { positional: self.list(positional), ..Arguments::default() });
        self.expression(place, ExpressionKind::Call(self.variable(place, function), arguments))
    }

    /// `value if 1 else dead`.
    pub fn beside_dead_code(self, value: Expression<'a>, dead: Expression<'a>) -> Expression<'a> {
        let conditional = Conditional { test: self.integer(value.place, 1), then: value, otherwise: dead };
        self.expression(value.place, ExpressionKind::Conditional(self.arena.alloc(conditional)))
    }

    pub fn not(self, operand: Expression<'a>) -> Expression<'a> {
        self.expression(operand.place, ExpressionKind::Unary(UnaryOperator::Not, operand))
    }

    /// Runs an instruction that only makes a value of others. For any other, `None`, and the stack stays as it is.
    pub fn compute(self, id: NodeId, stack: &mut Stack<'a>) -> Option<()> {
        let first = stack.len().checked_sub(self.graph[id].pops())?;
        let kind = self.value(id, &stack[first..])?;
        let place = stack.get(first).map_or_else(|| self.place(id), |operand| operand.place);
        stack.truncate(first);
        stack.push(self.expression(place, kind));
        Some(())
    }

    fn value(self, id: NodeId, operands: &[Expression<'a>]) -> Option<ExpressionKind<'a>> {
        use Op::*;
        let node = &self.graph[id];
        Some(match (node.op, operands) {
            (LoadConst, []) => ExpressionKind::Literal(Literal::Given(self.graph.constant(id)?)),
            (LoadFast | LoadName | LoadGlobal | LoadDeref | LoadAttr | BinarySubscr, _)
            | (Slice0 | Slice1 | Slice2 | Slice3, _) => self.location(id, operands)?,
            (LoadClosure, []) => ExpressionKind::Name(self.name(id)),
            (BuildTuple, _) => ExpressionKind::Tuple(self.list(operands)),
            (BuildList, _) => ExpressionKind::List(self.list(operands)),
            (BuildSet, _) => ExpressionKind::Set(self.list(operands)),
            (BuildMap, []) => ExpressionKind::Dict(&[]),
            (BuildSlice, &[lower, upper, ref step @ ..]) => {
                self.slice(unless_none(lower), unless_none(upper), step.first().copied())
            }
            (CompareOp, &[left, right]) => {
                ExpressionKind::Compare(left, self.list(&[(Comparison::numbered(node.argument)?, right)]))
            }
            (CallFunction | CallFunctionVar | CallFunctionKw | CallFunctionVarKw, &[function, ref values @ ..]) => {
                ExpressionKind::Call(function, self.arena.alloc(self.arguments(node.op, node.argument, values)?))
            }
            (YieldValue, &[value]) => ExpressionKind::Yield(unless_none(value)),
            (op, &[operand]) => {
                ExpressionKind::Unary(UnaryOperator::ALL.into_iter().find(|operator| operator.op() == op)?, operand)
            }
            (op, &[left, right]) => ExpressionKind::Binary(left, operator_with(op, |ops| ops.plain)?, right),
            _ => return None,
        })
    }

    /// The variable, attribute, item or slice that an instruction loads, stores or deletes, given what leads to it.
    pub fn location(self, id: NodeId, operands: &[Expression<'a>]) -> Option<ExpressionKind<'a>> {
        use Op::*;
        let sliced = |owner: Expression<'a>, lower, upper| {
            ExpressionKind::Subscript(owner, self.expression(owner.place, self.slice(lower, upper, None)))
        };
        Some(match (self.graph[id].op, operands) {
            (LoadFast | StoreFast | DeleteFast | LoadName | StoreName | DeleteName, [])
            | (LoadGlobal | StoreGlobal | DeleteGlobal | LoadDeref | StoreDeref, []) => {
                ExpressionKind::Name(self.name(id))
            }
            (LoadAttr | StoreAttr | DeleteAttr, &[owner]) => ExpressionKind::Attribute(owner, self.name(id)),
            (BinarySubscr | StoreSubscr | DeleteSubscr, &[owner, index]) => ExpressionKind::Subscript(owner, index),
            (Slice0 | StoreSlice0 | DeleteSlice0, &[owner]) => sliced(owner, None, None),
            (Slice1 | StoreSlice1 | DeleteSlice1, &[owner, lower]) => sliced(owner, Some(lower), None),
            (Slice2 | StoreSlice2 | DeleteSlice2, &[owner, upper]) => sliced(owner, None, Some(upper)),
            (Slice3 | StoreSlice3 | DeleteSlice3, &[owner, lower, upper]) => sliced(owner, Some(lower), Some(upper)),
            _ => return None,
        })
    }

    /// The same, as an expression.
    pub fn target(self, id: NodeId, operands: &[Expression<'a>]) -> Option<Expression<'a>> {
        let place = operands.first().map_or_else(|| self.place(id), |owner| owner.place);
        Some(self.expression(place, self.location(id, operands)?))
    }

    fn slice(
        self,
        lower: Option<Expression<'a>>,
        upper: Option<Expression<'a>>,
        step: Option<Expression<'a>>,
    ) -> ExpressionKind<'a> {
        ExpressionKind::Slice(self.arena.alloc(Slice { lower, upper, step }))
    }

    fn arguments(self, op: Op, counts: u32, values: &[Expression<'a>]) -> Option<Arguments<'a>> {
        let (positional, rest) = values.split_at_checked(counts as usize & 0xff)?;
        let (pairs, starred) = rest.split_at_checked(2 * (counts as usize >> 8))?;
        let keyword = |&[name, value]: &[Expression<'a>; 2]| match constant(name)? {
            Object::Bytes(name) => Some((self.text(name), value)),
            _ => None,
        };
        Some(Arguments {
            positional: self.list(positional),
            keywords: self.list(&pairs.as_chunks().0.iter().map(keyword).collect::<Option<Vec<_>>>()?),
            star: starred.first().copied().filter(|_| op != Op::CallFunctionKw),
            double_star: starred.last().copied().filter(|_| op != Op::CallFunctionVar),
        })
    }
}

/// The value of an expression that is one `LOAD_CONST`.
pub fn constant<'a>(expression: Expression<'a>) -> Option<&'a Object> {
    match *expression.kind {
        ExpressionKind::Literal(Literal::Given(value)) => Some(value),
        _ => None,
    }
}

/// The same, if it is a `str` or a `unicode`.
pub fn string_constant<'a>(expression: Expression<'a>) -> Option<&'a Object> {
    constant(expression).filter(|value| matches!(value, Object::Bytes(_) | Object::Unicode(_)))
}

/// Source leaves out the `None` that the compiler supplies.
pub fn unless_none(expression: Expression<'_>) -> Option<Expression<'_>> {
    (!matches!(constant(expression), Some(Object::None))).then_some(expression)
}

/// The operator of an `INPLACE_` instruction.
pub fn augmented_operator(op: Op) -> Option<BinaryOperator> {
    operator_with(op, |ops| ops.in_place)
}

fn operator_with(op: Op, pick: impl Fn(BinaryOps) -> Op) -> Option<BinaryOperator> {
    let compiles_to_op =
        |operator: &BinaryOperator| pick(operator.ops(0)) == op || pick(operator.ops(Flags::FUTURE_DIVISION)) == op;
    BinaryOperator::ALL.into_iter().find(compiles_to_op)
}

pub fn is_store(op: Op) -> bool {
    use Op::*;
    matches!(op, StoreFast | StoreName | StoreGlobal | StoreDeref | StoreAttr | StoreSubscr)
        || matches!(op, StoreSlice0 | StoreSlice1 | StoreSlice2 | StoreSlice3)
}

pub fn is_delete(op: Op) -> bool {
    use Op::*;
    matches!(op, DeleteFast | DeleteName | DeleteGlobal | DeleteAttr | DeleteSubscr)
        || matches!(op, DeleteSlice0 | DeleteSlice1 | DeleteSlice2 | DeleteSlice3)
}
