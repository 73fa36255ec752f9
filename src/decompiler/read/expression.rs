//! Runs instructions on a stack of expressions, through the jumps of `and`, `or`, `if`-`else` and `a < b < c`.

use compiler::tree::{Comparison, Conditional, Expression, ExpressionKind};

use super::condition::Test;
use super::{Cursor, Reader, Result};
use crate::builder::Stack;
use crate::graph::{Branch, NodeId};
use bytecode::Op;

/// The state of a run of instructions that only compute values.
pub(super) struct Evaluation<'a> {
    pub stack: Stack<'a>,
    /// Where the run has got to.
    pub at: Cursor,
    /// Each jump that is no part of a value, so far. In the end these are the conditions of the statements that were
    /// entered on the way.
    pub tests: Vec<Test<'a>>,
    open: Vec<Open<'a>>,
    /// The dict displays that may get more items: where each lies on the stack, and its items so far.
    dicts: Vec<(usize, Vec<(Expression<'a>, Expression<'a>)>)>,
    /// The edges that were threaded past a jump which is still to come: that jump, and where they lead.
    bypasses: Vec<(NodeId, Cursor)>,
}

/// An expression whose end has not come yet.
enum Open<'a> {
    Test(Test<'a>),
    /// A conditional expression that lacks its `else`.
    Then {
        test: Expression<'a>,
        then: Expression<'a>,
        join: Cursor,
        depth: usize,
    },
    /// A chain of comparisons whose latest operand is at the height `depth` of the stack.
    Chain {
        first: Expression<'a>,
        links: Vec<(Comparison, Expression<'a>)>,
        depth: usize,
    },
}

impl<'a> Evaluation<'a> {
    fn last_test(&self) -> Option<Test<'a>> {
        match self.open.last() {
            Some(&Open::Test(test)) => Some(test),
            _ => None,
        }
    }

    /// Whether the two values on top are the operands of a comparison that ends a chain.
    fn is_at_last_link(&self) -> bool {
        matches!(self.open.last(), Some(Open::Chain { depth, .. }) if depth + 1 == self.stack.len())
    }

    /// Takes the last test for a part of a value.
    fn take_test(&mut self, test: &Test<'a>) {
        self.open.pop();
        self.tests.truncate(self.tests.len() - test.jumps);
    }
}

impl<'a> Reader<'a, '_> {
    /// Computes values until an instruction does something else, or control joins paths that are no part of a value.
    pub(super) fn evaluate(&mut self, start: Cursor) -> Result<Evaluation<'a>> {
        let mut state = Evaluation {
            stack: Vec::new(),
            at: start,
            tests: Vec::new(),
            open: Vec::new(),
            dicts: Vec::new(),
            bypasses: Vec::new(),
        };
        loop {
            self.step()?;
            let is_return = self.graph[state.at.node].op == Op::ReturnValue;
            let goes_on = if is_return || !self.has_all_edges(state.at) {
                self.close(&mut state, is_return)
            } else {
                self.run(&mut state)?
            };
            if !goes_on {
                break;
            }
        }
        self.finish_dicts(&mut state, usize::MAX);
        let is_condition = |open: &Open<'a>| matches!(open, Open::Test(test) if test.depth == 0 && !test.branch.keeps);
        if state.open.iter().all(is_condition) { Ok(state) } else { Err(self.unexpected(state.at.node)) }
    }

    /// The same, where no statement may begin: the values, and the instruction that takes them.
    pub(super) fn values(&mut self, start: Cursor) -> Result<(Stack<'a>, NodeId)> {
        let Evaluation { stack, at, tests, .. } = self.nested(|this| this.evaluate(start))?;
        if tests.is_empty() { Ok((stack, at.node)) } else { Err(self.unexpected(at.node)) }
    }

    /// The same for one value.
    pub(super) fn value(&mut self, start: Cursor) -> Result<(Expression<'a>, NodeId)> {
        let (stack, id) = self.values(start)?;
        if let [value] = stack[..] { Ok((value, id)) } else { Err(self.unexpected(id)) }
    }

    /// Runs the next instruction, if it is a part of an expression.
    fn run(&mut self, state: &mut Evaluation<'a>) -> Result<bool> {
        let id = state.at.node;
        if self.reading.keeps_jumps && self.graph[id].hints.follows_dead_code {
            self.keep_jump(state);
        }
        if !state.dicts.is_empty() {
            let node = &self.graph[id];
            self.finish_dicts(state, if matches!(node.op, Op::StoreMap | Op::DupTop) { 2 } else { node.pops() });
        }
        let next = if let Some(branch) = self.graph[id].branch() {
            self.open_test(state, branch)
        } else {
            match self.graph[id].op {
                Op::DupTop => self.open_chain(state),
                Op::CompareOp if state.is_at_last_link() => self.close_chain(state),
                Op::StoreMap => self.add_item(state),
                Op::BuildListFromArg if let Some(iterable) = state.stack.pop() => {
                    state.stack.extend([self.build.expression(iterable.place, ExpressionKind::List(&[])), iterable]);
                    Some(self.after(id))
                }
                Op::GetIter => self.iterate(id, &mut state.stack)?,
                Op::MakeFunction | Op::MakeClosure => Some(self.function(id, &mut state.stack)?),
                Op::UnaryNot if let Some(operand) = state.stack.pop() => {
                    state.stack.push(self.negation(operand));
                    Some(self.after(id))
                }
                _ => {
                    self.unfold_operands(id, &mut state.stack);
                    self.build.compute(id, &mut state.stack).map(|()| self.after(id))
                }
            }
        };
        state.at = next.unwrap_or(state.at);
        Ok(next.is_some())
    }

    /// Spells the jump that led here as `value if 1 else 0`.
    fn keep_jump(&self, state: &mut Evaluation<'a>) {
        self.finish_dicts(state, 1);
        if let Some(value) = state.stack.last_mut() {
            *value = self.build.beside_dead_code(*value, self.build.integer(value.place, 0));
        }
    }

    fn open_test(&self, state: &mut Evaluation<'a>, branch: Branch) -> Option<Cursor> {
        let (id, value) = (state.at.node, state.stack.pop()?);
        let mut target = Cursor::at(self.graph[id].target);
        let mut next = self.after(id);
        while let Some((_, bypass)) = state.bypasses.pop_if(|&mut (jump, _)| jump == id) {
            let way = if bypass.node == target.node { &mut target } else { &mut next };
            *way = way.with_edges(bypass.edges);
        }
        let test = Test { value, branch, target, next, depth: state.stack.len(), jumps: 1 };
        state.open.push(Open::Test(test));
        state.tests.push(test);
        Some(next)
    }

    /// Ends the innermost open expression where its paths join. The peephole pass copies a `RETURN_VALUE` that a jump
    /// leads to, so all of those count as one place.
    fn close(&mut self, state: &mut Evaluation<'a>, is_return: bool) -> bool {
        let (at, graph) = (state.at.node, self.graph);
        let joins_here = |cursor: Cursor| cursor.node == at || is_return && graph[cursor.node].op == Op::ReturnValue;
        let height = state.stack.len();
        if state.last_test().is_some_and(|test| test.depth == height && test.next.node == at) {
            return self.join_last_tests(state);
        }
        self.finish_dicts(state, 1);
        match state.open.last() {
            Some(&Open::Then { test, then, join, depth }) if depth + 1 == height && joins_here(join) => {
                let conditional = self.build.arena.alloc(Conditional { test, then, otherwise: state.stack[depth] });
                state.stack[depth] = self.build.expression(test.place, ExpressionKind::Conditional(conditional));
                state.at = state.at.with_edges(join.edges);
                state.open.pop();
                true
            }
            Some(&Open::Test(test)) if test.depth + 1 == height => {
                if test.branch.keeps && joins_here(test.target) {
                    state.at = state.at.with_edges(test.target.edges);
                } else if !self.bypass(state, test) {
                    return (!is_return || self.returns_conditional(state, test)) && self.open_conditional(state);
                }
                state.take_test(&test);
                state.stack[test.depth] = self.short_circuit(test.value, test.branch.jumps_if, state.stack[test.depth]);
                true
            }
            _ => false,
        }
    }

    fn join_last_tests(&self, state: &mut Evaluation<'a>) -> bool {
        let [.., Open::Test(first), Open::Test(second)] = state.open[..] else { return false };
        let Some(joined) = self.join_tests(first, second) else { return false };
        if state.at.node == joined.next.node {
            state.at = joined.next;
        }
        state.open.truncate(state.open.len() - 2);
        state.open.push(Open::Test(joined));
        true
    }

    /// In `if (x if c else a and b):`, the jump of `and` is threaded past the test of the whole. Notes such a jump.
    fn bypass(&self, state: &mut Evaluation<'a>, test: Test<'a>) -> bool {
        let node = &self.graph[state.at.node];
        let is_threaded = node.branch().is_some_and(|branch| match branch.jumps_if == test.branch.jumps_if {
            true => branch.keeps == test.branch.keeps && node.target == test.target.node,
            false => !test.branch.keeps && node.next == test.target.node,
        });
        if is_threaded {
            state.bypasses.push((state.at.node, test.target));
        }
        is_threaded
    }

    /// Whether a test ahead of a `return` belongs to `return a if test else b` and not to an `if` statement.
    fn returns_conditional(&self, state: &Evaluation<'a>, test: Test<'a>) -> bool {
        let is_inside_value = |open: &Open<'a>| !matches!(open, Open::Test(test) if !test.branch.keeps);
        self.unit.kind.is_expression()
            || self.is_inside_line(test.next.node)
                && (!self.unit.is_foreign || self.is_inside_line(test.target.node) || !self.has_all_edges(state.at))
            || state.open.iter().any(is_inside_value)
    }

    /// Takes the value on top for the first half of a conditional expression, and goes to the other half.
    fn open_conditional(&mut self, state: &mut Evaluation<'a>) -> bool {
        let join = state.at;
        // The condition is made of all the jumps that lead to the other half.
        while state.last_test().is_some_and(|test| !self.has_all_edges(test.target)) {
            if !self.join_last_tests(state) {
                return false;
            }
        }
        let Some(test) = state.last_test().filter(|test| !test.branch.keeps) else { return false };
        let Some(then) = state.stack.pop() else { return false };
        state.take_test(&test);
        state.open.push(Open::Then { test: self.condition(test), then, join, depth: test.depth });
        state.at = test.target;
        true
    }

    /// Each link of a chain but the last keeps a copy of its right operand.
    fn open_chain(&self, state: &mut Evaluation<'a>) -> Option<Cursor> {
        let ops = [Op::DupTop, Op::RotThree, Op::CompareOp, Op::JumpIfFalseOrPop];
        let [_, _, compare, jump] = self.graph.run_of(state.at.node, ops)?;
        let comparison = self.graph[compare].comparison()?;
        let [.., left, right] = state.stack[..] else { return None };
        state.stack.swap_remove(state.stack.len() - 2);
        match state.open.last_mut() {
            Some(Open::Chain { links, depth, .. }) if *depth == state.stack.len() => links.push((comparison, right)),
            _ => {
                state.open.push(Open::Chain { first: left, links: vec![(comparison, right)], depth: state.stack.len() })
            }
        }
        Some(self.after(jump))
    }

    fn close_chain(&self, state: &mut Evaluation<'a>) -> Option<Cursor> {
        let comparison = self.graph[state.at.node].comparison()?;
        let Some(Open::Chain { first, mut links, depth }) = state.open.pop() else { return None };
        links.push((comparison, state.stack.pop()?));
        state.stack[depth - 1] =
            self.build.expression(first.place, ExpressionKind::Compare(first, self.build.list(&links)));
        // The other edge is that of the path which cleans up after a false link.
        Some(self.after(state.at.node).with_edges(1))
    }

    fn add_item(&self, state: &mut Evaluation<'a>) -> Option<Cursor> {
        let [.., dict, value, key] = state.stack[..] else { return None };
        let ExpressionKind::Dict([]) = dict.kind else { return None };
        state.stack.truncate(state.stack.len() - 2);
        match state.dicts.last_mut() {
            Some((index, items)) if *index + 1 == state.stack.len() => items.push((key, value)),
            _ => state.dicts.push((state.stack.len() - 1, vec![(key, value)])),
        }
        Some(self.after(state.at.node))
    }

    /// Gives their items to the dicts among the top `count` values, which are about to be used.
    fn finish_dicts(&self, state: &mut Evaluation<'a>, count: usize) {
        let first = state.stack.len().saturating_sub(count);
        while let Some((index, items)) = state.dicts.pop_if(|(index, _)| *index >= first) {
            state.stack[index].kind = self.build.arena.alloc(ExpressionKind::Dict(self.build.list(&items)));
        }
    }
}
