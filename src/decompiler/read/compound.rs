//! Statements that open a block of the machine: loops, `try` and `with`.

use compiler::tree::{Block, Comparison, Expression, Handler, Statement, StatementKind, WithItem};

use super::branch::exits;
use super::expression::Evaluation;
use super::{Cursor, Reader, Result, Sequence, UNBOUNDED};
use crate::builder::is_delete;
use crate::graph::{NOWHERE, NodeId};
use bytecode::Op;
use bytecode::limits::MAX_BLOCK_DEPTH;

impl<'a> Reader<'a, '_> {
    /// Reads one statement onto the end of a block, and says where control goes after it.
    pub(super) fn statement(&mut self, start: Cursor, bound: usize, block: &mut Vec<Statement<'a>>) -> Result<Cursor> {
        let Evaluation { stack, at, tests, .. } = self.evaluate(start)?;
        // The parts of `print a, b` and its like are read as statements, and the last `return` may be the compiler's.
        let op = self.graph[at.node].op;
        let is_part =
            is_delete(op) || matches!(op, Op::PrintItem | Op::PrintNewline | Op::ImportName | Op::ReturnValue);
        let has_line = self.graph[start.node].hints.starts_line || start.node == self.graph.start;
        *self.surroundings.has_inserted_code |= !has_line && (!is_part || !tests.is_empty());
        if !tests.is_empty() {
            return self.branch(start.node, &tests, bound, block);
        } else if !self.has_all_edges(at) && self.graph[at.node].op != Op::ReturnValue {
            return Err(self.stray(at));
        }
        let (kind, next) = match (self.graph[at.node].op, &stack[..]) {
            (Op::SetupLoop, []) => self.loop_statement(at.node)?,
            (Op::SetupExcept, []) => self.try_except(at.node, bound)?,
            (Op::SetupFinally, []) => self.try_finally(at.node)?,
            (Op::SetupWith, &[manager]) => self.with(at.node, manager)?,
            _ => self.simple_statement(at.node, &stack)?,
        };
        block.push(self.build.statement(self.build.place(start.node), kind));
        Ok(next)
    }

    /// The statements of a finished block.
    pub(super) fn block(&self, mut statements: Vec<Statement<'a>>) -> Block<'a> {
        self.join_statements(&mut statements);
        self.build.list(&statements)
    }

    pub(super) fn stray(&self, at: Cursor) -> String {
        self.fault(at.node, "the jumps that lead here fit no statement")
    }

    /// Reads a block that must end at the instruction `end`, if control gets out of it at all.
    fn enclosed(
        &mut self,
        start: Cursor,
        loop_head: NodeId,
        is_end: impl Fn(NodeId) -> bool,
    ) -> Result<(Block<'a>, Cursor)> {
        if self.open_blocks == MAX_BLOCK_DEPTH {
            return Err(self.fault(start.node, "more blocks are open than source can nest"));
        }
        let outer = (self.loop_head, self.open_blocks);
        (self.loop_head, self.open_blocks) = (loop_head, self.open_blocks + 1);
        let Sequence { statements, exit } = self.sequence(start, UNBOUNDED)?;
        (self.loop_head, self.open_blocks) = outer;
        if exit.has_ended() || is_end(exit.node) { Ok((self.block(statements), exit)) } else { Err(self.stray(exit)) }
    }

    /// The body of a `try` or a `with`, and what follows its `POP_BLOCK`.
    fn guarded(&mut self, start: Cursor) -> Result<(Block<'a>, Cursor)> {
        let graph = self.graph;
        let (body, exit) = self.enclosed(start, NOWHERE, |id| graph[id].op == Op::PopBlock)?;
        Ok((body, self.after(exit.node)))
    }

    fn loop_statement(&mut self, setup: NodeId) -> Result<(StatementKind<'a>, Cursor)> {
        let (graph, first) = (self.graph, self.graph[setup].next);
        let Evaluation { stack, at, tests, .. } = self.evaluate(self.entering(first))?;
        let head = graph[at.node].next;
        if let ([], &[iterable], Op::GetIter, Op::ForIter) = (&tests[..], &stack[..], graph[at.node].op, graph[head].op)
        {
            let (target, start) = self.target(self.after(head))?;
            let (body, _) = self.enclosed(start, head, |id| id == head)?;
            let (otherwise, next) = self.loop_else(setup, graph[head].target)?;
            return Ok((StatementKind::For { target, iterable, body, otherwise }, next));
        }
        let leaves_loop = |test: &_| self.is_condition(test) && graph[test.target.node].op == Op::PopBlock;
        let (test, start, exit) = match self.longest_test(&tests, leaves_loop) {
            Some(test) => (self.condition(test), test.next, test.target.node),
            None => {
                let start = if graph[first].is_jump() { Cursor::ENDED } else { self.entering(first) };
                (self.build.integer(self.build.place(first), 1), start, NOWHERE)
            }
        };
        let (body, _) = self.enclosed(start, first, |id| id == first)?;
        let (otherwise, next) = self.loop_else(setup, exit)?;
        Ok((StatementKind::While { test, body, otherwise }, next))
    }

    /// The `else` runs from the `POP_BLOCK` at `exit` to where `break` goes.
    fn loop_else(&mut self, setup: NodeId, exit: NodeId) -> Result<(Block<'a>, Cursor)> {
        let end = Cursor::at(self.graph[setup].target);
        if end.has_ended() {
            return Ok((&[], self.after(exit)));
        }
        let mut otherwise = self.sequence(self.after(exit), UNBOUNDED)?;
        if otherwise.exit.node != end.node {
            self.end_with_continue(&mut otherwise);
        }
        let next = match otherwise.exit {
            exit if exit.has_ended() => end,
            exit if exit.node == end.node => exit.with_edges(1),
            exit => return Err(self.stray(exit)),
        };
        Ok((self.block(otherwise.statements), next))
    }

    fn try_except(&mut self, setup: NodeId, bound: usize) -> Result<(StatementKind<'a>, Cursor)> {
        let (body, mut unraised) = self.guarded(self.after(setup))?;
        let (mut clauses, mut arms) = (Vec::new(), Vec::new());
        let mut id = self.graph[setup].target;
        while self.graph[id].op != Op::EndFinally && id != NOWHERE {
            let place = self.build.place(id);
            let mut class = None;
            let mut next_clause = NOWHERE;
            if self.graph[id].op == Op::DupTop {
                let (value, compare) = self.value(self.after(id))?;
                let test = self.graph[compare].next;
                if !self.graph[compare].is(Op::CompareOp, Comparison::ExceptionMatch as u32) {
                    return Err(self.unexpected(compare));
                }
                (class, next_clause, id) = (Some(value), self.graph[test].target, self.graph[test].next);
            }
            let (target, drop) = self.optional_target(self.expect(id, Op::PopTop)?)?;
            let start = self.expect(drop.node, Op::PopTop)?;
            let end = if next_clause == NOWHERE { unraised } else { Cursor::at(next_clause) };
            arms.push(self.sequence(start, self.bound_before(end, id, bound))?);
            clauses.push(Handler { place, class, target, body: &[] });
            id = next_clause;
        }
        // `END_FINALLY` always raises here, but its edge is in the graph.
        let fallen = Cursor::at(self.graph[id].next);
        if !fallen.has_ended() {
            unraised = if unraised.has_ended() { fallen } else { unraised.with_edges(1) };
        }
        let end = exits(&arms).next().or_else(|| self.dead_jump_before(id));
        arms.push(match end {
            Some(end) => self.sequence(unraised, self.bound_before(end, setup, bound))?,
            None => Sequence { statements: Vec::new(), exit: unraised },
        });
        let next = self.join(&mut arms)?;
        let otherwise = arms.pop().map_or(&[][..], |arm| self.block(arm.statements));
        let handlers: Vec<_> = clauses
            .into_iter()
            .zip(arms)
            .map(|(clause, arm)| Handler { body: self.block(arm.statements), ..clause })
            .collect();
        if handlers.is_empty() {
            return Err(self.unexpected(setup));
        }
        Ok((StatementKind::TryExcept { body, handlers: self.build.list(&handlers), otherwise }, next))
    }

    fn try_finally(&mut self, setup: NodeId) -> Result<(StatementKind<'a>, Cursor)> {
        let graph = self.graph;
        let (body, _) = self.guarded(self.after(setup))?;
        let (finally, exit) =
            self.enclosed(self.entering(graph[setup].target), NOWHERE, |id| graph[id].op == Op::EndFinally)?;
        Ok((StatementKind::TryFinally { body, finally }, self.after(exit.node)))
    }

    fn with(&mut self, setup: NodeId, manager: Expression<'a>) -> Result<(StatementKind<'a>, Cursor)> {
        let (target, start) = self.optional_target(self.after(setup))?;
        let (mut body, _) = self.guarded(start)?;
        let end = self.expect(self.graph[setup].target, Op::WithCleanup)?.node;
        let mut items = vec![WithItem { place: manager.place, manager, target }];
        if let [Statement { kind: &StatementKind::With { items: inner, body: inner_body }, place }] = *body
            && self.reading.follows_hints
            && place.line == manager.place.line
        {
            items.extend(inner);
            body = inner_body;
        }
        Ok((StatementKind::With { items: self.build.list(&items), body }, self.expect(end, Op::EndFinally)?))
    }
}
