//! Expressions.

use super::target::Access;
use super::{Generator, string};
use crate::error::Result;
use crate::scope::ScopeKind;
use crate::token::{BinaryOperator, Comparison};
use crate::tree::{Arguments, BinaryOps, Conditional, Expression, ExpressionKind, Slice};
use crate::with_stack;
use bytecode::{Object, Op};

impl<'a> Generator<'_, 'a> {
    pub(super) fn expression(&mut self, expression: Expression<'a>) -> Result<()> {
        self.reach_line(expression.place.line);
        match *expression.kind {
            ExpressionKind::Name(name) => self.variable(name, Access::Load),
            ExpressionKind::Literal(value) => self.load_const(value.to_object()),
            _ => with_stack(|| self.operation(expression))?,
        }
        Ok(())
    }

    /// An expression that holds others.
    fn operation(&mut self, expression: Expression<'a>) -> Result<()> {
        match *expression.kind {
            ExpressionKind::Tuple(items) => self.gather(items, Op::BuildTuple),
            ExpressionKind::List(items) => self.gather(items, Op::BuildList),
            ExpressionKind::Set(items) => self.gather(items, Op::BuildSet),
            ExpressionKind::Dict(pairs) => self.dict(pairs),
            ExpressionKind::Unary(operator, operand) => self.apply(&[operand], operator.op()),
            ExpressionKind::Binary(left, operator, right) => {
                self.apply(&[left, right], self.binary_ops(operator).plain)
            }
            ExpressionKind::And(operands) => self.short_circuit(operands, Op::JumpIfFalseOrPop),
            ExpressionKind::Or(operands) => self.short_circuit(operands, Op::JumpIfTrueOrPop),
            ExpressionKind::Compare(first, links) => self.compare(first, links),
            ExpressionKind::Conditional(conditional) => self.conditional(conditional),
            ExpressionKind::Lambda(function) => self.function(function),
            ExpressionKind::Yield(_) if self.scope.kind != ScopeKind::Function => {
                Err(self.error("'yield' outside function", expression.place))
            }
            ExpressionKind::Yield(value) => {
                self.expression_or_none(value)?;
                self.emit(Op::YieldValue);
                Ok(())
            }
            ExpressionKind::Call(function, arguments) => self.call(function, arguments),
            ExpressionKind::Slice(slice) => self.slice(slice),
            ExpressionKind::Comprehension(comprehension) => self.comprehension(comprehension),
            _ => self.access_target(expression, Access::Load),
        }
    }

    pub(super) fn expressions(&mut self, expressions: &[Expression<'a>]) -> Result<()> {
        expressions.iter().try_for_each(|&expression| self.expression(expression))
    }

    pub(super) fn expression_or_none(&mut self, expression: Option<Expression<'a>>) -> Result<()> {
        match expression {
            Some(expression) => self.expression(expression)?,
            None => self.load_const(Object::None),
        }
        Ok(())
    }

    pub(super) fn iterator(&mut self, iterable: Expression<'a>) -> Result<()> {
        self.apply(&[iterable], Op::GetIter)
    }

    /// The operands, then an instruction that takes no argument.
    pub(super) fn apply(&mut self, operands: &[Expression<'a>], op: Op) -> Result<()> {
        self.expressions(operands)?;
        self.emit(op);
        Ok(())
    }

    /// The operands, then an instruction whose argument counts them.
    pub(super) fn gather(&mut self, operands: &[Expression<'a>], op: Op) -> Result<()> {
        self.expressions(operands)?;
        self.emit_with(op, operands.len());
        Ok(())
    }

    pub(super) fn binary_ops(&self, operator: BinaryOperator) -> BinaryOps {
        operator.ops(self.module.future.flags)
    }

    fn dict(&mut self, pairs: &[(Expression<'a>, Expression<'a>)]) -> Result<()> {
        // The argument is only a hint of the size.
        self.emit_with(Op::BuildMap, pairs.len().min(u16::MAX.into()));
        pairs.iter().try_for_each(|&(key, value)| self.apply(&[value, key], Op::StoreMap))
    }

    fn short_circuit(&mut self, operands: &[Expression<'a>], jump: Op) -> Result<()> {
        let end = self.label();
        for (index, &operand) in operands.iter().enumerate() {
            if index > 0 {
                self.jump(jump, end);
            }
            self.expression(operand)?;
        }
        self.bind(end);
        Ok(())
    }

    fn compare(&mut self, first: Expression<'a>, links: &[(Comparison, Expression<'a>)]) -> Result<()> {
        self.expression(first)?;
        let [chain @ .., (comparison, last)] = links else { return Ok(()) };
        let failed = self.label();
        for &(comparison, middle) in chain {
            self.apply(&[middle], Op::DupTop)?;
            self.emit(Op::RotThree);
            self.emit_with(Op::CompareOp, comparison as usize);
            self.jump(Op::JumpIfFalseOrPop, failed);
        }
        self.expression(*last)?;
        self.emit_with(Op::CompareOp, *comparison as usize);
        if !chain.is_empty() {
            let end = self.jump_ahead(Op::JumpForward);
            self.bind(failed);
            self.emit_all([Op::RotTwo, Op::PopTop]);
            self.bind(end);
        }
        Ok(())
    }

    fn conditional(&mut self, conditional: &Conditional<'a>) -> Result<()> {
        self.expression(conditional.test)?;
        let otherwise = self.jump_ahead(Op::PopJumpIfFalse);
        self.expression(conditional.then)?;
        let end = self.jump_ahead(Op::JumpForward);
        self.bind(otherwise);
        self.expression(conditional.otherwise)?;
        self.bind(end);
        Ok(())
    }

    fn call(&mut self, function: Expression<'a>, arguments: &Arguments<'a>) -> Result<()> {
        self.expression(function)?;
        self.expressions(arguments.positional)?;
        for &(keyword, value) in arguments.keywords {
            self.load_const(string(keyword));
            self.expression(value)?;
        }
        self.expressions(arguments.star.as_slice())?;
        self.expressions(arguments.double_star.as_slice())?;
        let op = match (arguments.star, arguments.double_star) {
            (None, None) => Op::CallFunction,
            (Some(_), None) => Op::CallFunctionVar,
            (None, Some(_)) => Op::CallFunctionKw,
            (Some(_), Some(_)) => Op::CallFunctionVarKw,
        };
        self.emit_with(op, arguments.positional.len() | arguments.keywords.len() << 8);
        Ok(())
    }

    fn slice(&mut self, slice: &Slice<'a>) -> Result<()> {
        self.expression_or_none(slice.lower)?;
        self.expression_or_none(slice.upper)?;
        self.expressions(slice.step.as_slice())?;
        self.emit_with(Op::BuildSlice, if slice.step.is_some() { 3 } else { 2 });
        Ok(())
    }
}
