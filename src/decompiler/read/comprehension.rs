//! Comprehensions and generator expressions.

use compiler::tree::{Clause, Comprehension, Expression, ExpressionKind, Product, ScopeLink};

use super::condition::Test;
use super::expression::Evaluation;
use super::{Cursor, Reader, Result};
use crate::builder::{Loops, Stack};
use crate::graph::NodeId;
use crate::unit::first_loop;
use bytecode::Op;

impl<'a> Reader<'a, '_> {
    /// Runs a `GET_ITER` that starts a comprehension. `None` if it starts a loop of the statement being read.
    pub(super) fn iterate(&mut self, id: NodeId, stack: &mut Stack<'a>) -> Result<Option<Cursor>> {
        let [.., under, iterable] = stack[..] else { return Ok(None) };
        let next = self.graph[id].next;
        let (loops, scope, exit) = match under.kind {
            ExpressionKind::List([]) if self.graph[next].op == Op::ForIter => {
                (self.loops(next)?, ScopeLink::default(), Cursor::at(self.graph[next].target))
            }
            &ExpressionKind::Comprehension(&Comprehension { product, target, clauses, ref scope, .. })
                if self.graph[next].is(Op::CallFunction, 1) =>
            {
                (Loops { product, target, clauses }, scope.clone(), self.after(next))
            }
            _ => return Err(self.unexpected(id)),
        };
        stack.truncate(stack.len() - 2);
        stack.push(Expression { place: under.place, ..self.build.comprehension(loops, iterable, scope) });
        Ok(Some(exit))
    }

    /// The body of the hidden function of a comprehension.
    pub(super) fn comprehension_body(&mut self) -> Result<Loops<'a>> {
        let head =
            first_loop(self.graph).ok_or_else(|| self.fault(self.graph.start, "no comprehension starts like this"))?;
        let loops = self.loops(head)?;
        // A list comprehension has no function.
        if matches!(loops.product, Product::List(_)) { Err(self.unexpected(head)) } else { Ok(loops) }
    }

    /// Reads from a `FOR_ITER` to the instruction that adds an element.
    fn loops(&mut self, head: NodeId) -> Result<Loops<'a>> {
        let (target, mut at) = self.target(self.expect(head, Op::ForIter)?)?;
        let mut clauses = Vec::new();
        loop {
            let Evaluation { stack, at: end, tests, .. } = self.nested(|this| this.evaluate(at))?;
            self.filters(&tests, &mut clauses)?;
            let product = match (self.graph[end.node].op, &stack[..]) {
                (Op::GetIter, &[iterable]) => {
                    let (target, after) = self.target(self.expect(self.graph[end.node].next, Op::ForIter)?)?;
                    clauses.push(Clause::For { target, iterable });
                    at = after;
                    continue;
                }
                (Op::ListAppend, &[element]) => Product::List(element),
                (Op::SetAdd, &[element]) => Product::Set(element),
                (Op::MapAdd, &[value, key]) => Product::Dict { key, value },
                (Op::PopTop, &[Expression { kind: &ExpressionKind::Yield(element), place }]) => {
                    Product::Generator(element.unwrap_or_else(|| self.build.none(place)))
                }
                _ => return Err(self.unexpected(end.node)),
            };
            return Ok(Loops { product, target, clauses: self.build.list(&clauses) });
        }
    }

    /// Makes `if` clauses of a run of jumps, as few as can be.
    fn filters(&mut self, mut run: &[Test<'a>], clauses: &mut Vec<Clause<'a>>) -> Result<()> {
        while let Some(&first) = run.first() {
            self.spend(run.len())?;
            let test = self.longest_test(run, |test| self.is_condition(test)).unwrap_or(first);
            clauses.push(Clause::If(self.condition(test)));
            run = &run[test.jumps..];
        }
        Ok(())
    }
}
