//! `if` and `assert`, and how the arms of any statement join again.

use compiler::tree::{Block, Branch, Expression, ExpressionKind, Place, Statement, StatementKind, UnaryOperator};

use super::condition::Test;
use super::{Cursor, Reader, Result, Sequence, UNBOUNDED};
use crate::graph::NodeId;
use bytecode::Op;

impl<'a> Reader<'a, '_> {
    /// Reads the statement that starts with a run of conditional jumps. Those past its own condition belong to the
    /// statements inside it.
    pub(super) fn branch(
        &mut self,
        start: NodeId,
        run: &[Test<'a>],
        bound: usize,
        block: &mut Vec<Statement<'a>>,
    ) -> Result<Cursor> {
        let place = self.build.place(start);
        if let Some((assertion, next)) = self.assertion(run)? {
            block.push(self.build.statement(place, assertion));
            return Ok(next);
        }
        let test = self.longest_test(run, |test| self.is_condition(test)).unwrap_or(run[0]);
        let mut then = self.sequence(test.next, self.bound_before(test.target, start, bound))?;
        // Without lines to tell, `continue` is likelier than `pass` with the rest of the loop under an `else`.
        if then.statements.is_empty() && !self.has_lines() && test.target.node != self.loop_head {
            self.end_with_continue(&mut then);
        }
        // Without a sign of an `else`, what follows an arm that ends with `return` or its like stands after the `if`.
        let end = if then.exit.has_ended() { self.dead_jump_before(test.target.node) } else { Some(then.exit) };
        let otherwise = match end {
            Some(end) if end.node != test.target.node => {
                self.sequence(test.target, self.bound_before(end, start, bound))?
            }
            _ => Sequence { statements: Vec::new(), exit: test.target },
        };
        let mut arms = [then, otherwise];
        let next = self.join(&mut arms)?;
        let [then, mut otherwise] = arms.map(|arm| arm.statements);
        self.restore_elif(&mut otherwise);
        let condition = self.condition(test);
        let body = self.block(then);
        let is_nested = otherwise.is_empty() && self.looks_nested(start, &test, body);
        let (condition, body) = if is_nested { self.split_condition(condition, body) } else { (condition, body) };
        block.push(self.if_statement(place, condition, body, self.block(otherwise)));
        Ok(next)
    }

    fn if_statement(&self, place: Place, test: Expression<'a>, body: Block<'a>, otherwise: Block<'a>) -> Statement<'a> {
        let branches = self.build.list(&[Branch { line: place.line, test, body }]);
        self.build.statement(place, StatementKind::If { branches, otherwise })
    }

    /// The offset at which an arm should stop, if `end` lies ahead of its statement, which starts at `start`.
    pub(super) fn bound_before(&self, end: Cursor, start: NodeId, outer: usize) -> usize {
        let is_ahead = self.reading.follows_hints && self.offset(end) > self.graph[start].hints.offset;
        if is_ahead { outer.min(self.offset(end)) } else { outer }
    }

    /// Where the dead jump just ahead of an instruction would go. One that ends an arm leads past the other arms.
    pub(super) fn dead_jump_before(&self, id: NodeId) -> Option<Cursor> {
        let jump = &self.graph[id.checked_sub(1)?];
        (self.reading.follows_hints && jump.is_jump() && !jump.is_live).then(|| Cursor::at(jump.next))
    }

    /// Leads the arms of a statement to one place, and gives that place.
    pub(super) fn join(&mut self, arms: &mut [Sequence<'a>]) -> Result<Cursor> {
        if let Some(exit) = common_exit(arms) {
            return Ok(exit);
        }
        // The arms that would go on with the loop say so.
        for arm in arms.iter_mut() {
            self.end_with_continue(arm);
        }
        if let Some(exit) = common_exit(arms) {
            return Ok(exit);
        }
        // Those that stopped on a hint read on.
        for arm in arms.iter_mut() {
            self.extend(arm, UNBOUNDED)?;
            self.end_with_continue(arm);
        }
        common_exit(arms).ok_or_else(|| self.stray(exits(arms).next().unwrap_or(Cursor::ENDED)))
    }

    /// An assertion jumps past a `raise AssertionError` that has no line of its own.
    fn assertion(&mut self, run: &[Test<'a>]) -> Result<Option<(StatementKind<'a>, Cursor)>> {
        let graph = self.graph;
        let raises = |test: &Test<'a>| {
            (test.branch.jumps_if || self.unit.is_foreign)
                && graph.is_named(test.next.node, Op::LoadGlobal, "AssertionError")
                && !self.starts_line(test.next.node)
                && self.has_all_edges(test.next)
        };
        if !run.iter().any(|test| graph.is_named(test.next.node, Op::LoadGlobal, "AssertionError")) {
            return Ok(None);
        }
        let Some(test) = self.longest_test(run, raises) else { return Ok(None) };
        // `if not a: assert b` has the jumps of `assert a or b`.
        let is_inside_if = test.jumps > 1
            && run[0].target.node == test.target.node
            && self.starts_line(run[0].next.node)
            && graph[test.target.node].hints.has_dead_entry
            && !is_negation(run[0].value);
        let Ok((raised, raise)) = self.value(test.next) else { return Ok(None) };
        if is_inside_if || !graph[raise].is(Op::RaiseVarargs, 1) {
            return Ok(None);
        }
        let message = match *raised.kind {
            ExpressionKind::Name(_) => None,
            ExpressionKind::Call(Expression { kind: ExpressionKind::Name(_), .. }, arguments)
                if let Some(message) = arguments.only() =>
            {
                Some(message)
            }
            _ => return Ok(None),
        };
        let value = if test.branch.jumps_if { test.value } else { self.build.not(test.value) };
        Ok(Some((StatementKind::Assert { test: self.tidy(value), message }, test.target)))
    }

    /// An inner `if` leaves a dead jump to the end of the outer one. Where the body may have left that jump instead, it
    /// counts only for a condition too short to need two lines.
    fn looks_nested(&self, start: NodeId, test: &Test<'a>, body: Block<'a>) -> bool {
        /// In bytes of code.
        const SHORT_CONDITION: usize = 40;
        let is_short = self.offset(test.next).abs_diff(self.graph[start].hints.offset) <= SHORT_CONDITION;
        let ends_plainly = body.last().is_some_and(|last| {
            matches!(last.kind, StatementKind::Expression(_) | StatementKind::Assign { .. } | StatementKind::Return(_))
        });
        let is_clear = ends_plainly && test.target.node != self.loop_head;
        test.jumps > 1 && self.graph[test.target.node].hints.has_dead_entry && (is_short || is_clear)
    }

    /// `if a: if b:` has the jumps of `if a and b:`. Makes an inner `if` of the operands from the last that starts a line.
    fn split_condition(&self, condition: Expression<'a>, mut body: Block<'a>) -> (Expression<'a>, Block<'a>) {
        // Alone, `not a` and a constant would be compiled in another way.
        let can_stand_alone = |test: Expression<'a>| {
            let is_constant = matches!(test.kind, ExpressionKind::Literal(_) | ExpressionKind::Name("__debug__"));
            !(is_constant || self.reading.is_optimized && is_negation(test))
        };
        let (mut outer, mut inner): (_, Vec<Expression<'a>>) = (condition, Vec::new());
        let mut rest = condition;
        while let ExpressionKind::And(&[left, right]) = *rest.kind {
            inner.push(right);
            rest = left;
            let is_alone = inner.len() == 1;
            if self.starts_line(right.place.start as usize)
                && can_stand_alone(left)
                && (!is_alone || can_stand_alone(right))
            {
                let test =
                    inner.drain(..).rev().reduce(|left, right| self.short_circuit(left, false, right)).unwrap_or(right);
                body = self.build.list(&[self.if_statement(right.place, test, body, &[])]);
                outer = left;
            }
        }
        (outer, body)
    }

    /// An `else` that starts with an `if` whose arm ends with `return` was most likely an `elif`.
    fn restore_elif(&self, otherwise: &mut Vec<Statement<'a>>) {
        let count = otherwise.iter().take_while(|statement| self.is_guard(statement)).count();
        if count < otherwise.len() || count > 1 {
            self.chain_guards(otherwise, 0..count.min(otherwise.len() - 1));
        }
    }

    /// A function that ends with a dead `return` ended with an `if` whose arms all return.
    pub(super) fn restore_last_else(&self, statements: &mut Vec<Statement<'a>>) {
        let Some(last) = statements.iter().rposition(|statement| self.is_guard(statement)) else { return };
        let is_followed_at_once =
            |pair: &[Statement<'a>]| self.is_guard(&pair[0]) && last_line(&pair[0]) + 1 >= pair[1].place.line;
        let earlier = statements[..=last].windows(2).rev().take_while(|pair| is_followed_at_once(pair)).count();
        self.chain_guards(statements, last - earlier..last + 1);
    }

    /// Whether the statement is an `if` without `else` whose arm ends with `return`, after which the peephole pass
    /// leaves no sign of an `else`.
    fn is_guard(&self, statement: &Statement<'a>) -> bool {
        match *statement.kind {
            StatementKind::If { branches: [branch], otherwise: [] } => {
                self.reading.is_optimized
                    && matches!(branch.body.last().map(|last| last.kind), Some(StatementKind::Return(_)))
            }
            _ => false,
        }
    }

    /// Makes all that follows each of these guards its `else`.
    fn chain_guards(&self, statements: &mut Vec<Statement<'a>>, guards: std::ops::Range<usize>) {
        for index in guards.rev() {
            let Statement { kind: &StatementKind::If { branches, .. }, place } = statements[index] else { continue };
            let otherwise = self.block(statements.split_off(index + 1));
            statements[index] = self.build.statement(place, StatementKind::If { branches, otherwise });
        }
    }
}

/// Where the arms go that control gets out of.
pub(super) fn exits(arms: &[Sequence<'_>]) -> impl Iterator<Item = Cursor> {
    arms.iter().map(|arm| arm.exit).filter(|exit| !exit.has_ended())
}

/// That place with all their edges, if it is the same for all.
fn common_exit(arms: &[Sequence<'_>]) -> Option<Cursor> {
    let mut exits = exits(arms);
    let first = exits.next().unwrap_or(Cursor::ENDED);
    exits.try_fold(first, |joined, exit| (exit.node == joined.node).then(|| joined.with_edges(exit.edges)))
}

fn is_negation(value: Expression<'_>) -> bool {
    matches!(value.kind, ExpressionKind::Unary(UnaryOperator::Not, _))
}

/// The line of the last statement in a guard.
fn last_line(guard: &Statement<'_>) -> u32 {
    match *guard.kind {
        StatementKind::If { branches: [Branch { body: [.., last], .. }], .. } => last.place.line,
        _ => guard.place.line,
    }
}
