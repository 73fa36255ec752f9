//! Loading, storing and deleting variables, attributes, items and slices.

use super::Generator;
use crate::error::{CompileError, ErrorClass, Result};
use crate::scope::Storage;
use crate::token::BinaryOperator;
use crate::tree::{Expression, ExpressionKind, Slice};
use crate::with_stack;
use bytecode::Op;

/// An index into a row of three instructions.
#[derive(Clone, Copy)]
pub enum Access {
    Load,
    Store,
    Delete,
}

/// Something that holds a value. What it is reached through lies on the stack.
#[derive(Clone, Copy)]
enum Location<'a> {
    Variable(&'a str),
    Attribute(&'a str),
    Item,
    Slice { has_lower: bool, has_upper: bool },
}

impl Location<'_> {
    fn stack_slots(self) -> usize {
        match self {
            Self::Variable(_) => 0,
            Self::Attribute(_) => 1,
            Self::Item => 2,
            Self::Slice { has_lower, has_upper } => 1 + usize::from(has_lower) + usize::from(has_upper),
        }
    }
}

impl<'a> Generator<'_, 'a> {
    pub(super) fn variable(&mut self, name: &'a str, access: Access) {
        let name = self.mangle(name);
        let (ops, index) = match self.scope.storage(name) {
            Storage::Fast => ([Op::LoadFast, Op::StoreFast, Op::DeleteFast], self.locals.insert_full(name).0),
            Storage::Global => ([Op::LoadGlobal, Op::StoreGlobal, Op::DeleteGlobal], self.names.insert_full(name).0),
            Storage::Named => ([Op::LoadName, Op::StoreName, Op::DeleteName], self.names.insert_full(name).0),
            Storage::Cell(index) => ([Op::LoadDeref, Op::StoreDeref, Op::DeleteDeref], index),
        };
        self.emit_with(ops[access as usize], index);
    }

    /// Loads, stores or deletes a variable, an attribute or a subscript.
    pub(super) fn access_target(&mut self, target: Expression<'a>, access: Access) -> Result<()> {
        let location = self.location(target)?;
        self.access(location, access);
        Ok(())
    }

    /// Evaluates all of a variable, an attribute or a subscript but its last step.
    fn location(&mut self, expression: Expression<'a>) -> Result<Location<'a>> {
        match *expression.kind {
            ExpressionKind::Name(name) => Ok(Location::Variable(name)),
            ExpressionKind::Attribute(owner, name) => {
                self.expression(owner)?;
                Ok(Location::Attribute(name))
            }
            ExpressionKind::Subscript(owner, index) => {
                self.expression(owner)?;
                let ExpressionKind::Slice(Slice { lower, upper, step: None }) = index.kind else {
                    self.expression(index)?;
                    return Ok(Location::Item);
                };
                self.expressions(lower.as_slice())?;
                self.expressions(upper.as_slice())?;
                Ok(Location::Slice { has_lower: lower.is_some(), has_upper: upper.is_some() })
            }
            _ => unreachable!("the parser rejects any other target"),
        }
    }

    fn access(&mut self, location: Location<'a>, access: Access) {
        let ops = match location {
            Location::Variable(name) => return self.variable(name, access),
            Location::Attribute(name) => {
                return self.emit_named([Op::LoadAttr, Op::StoreAttr, Op::DeleteAttr][access as usize], name);
            }
            Location::Item => [Op::BinarySubscr, Op::StoreSubscr, Op::DeleteSubscr],
            Location::Slice { has_lower: false, has_upper: false } => [Op::Slice0, Op::StoreSlice0, Op::DeleteSlice0],
            Location::Slice { has_lower: true, has_upper: false } => [Op::Slice1, Op::StoreSlice1, Op::DeleteSlice1],
            Location::Slice { has_lower: false, has_upper: true } => [Op::Slice2, Op::StoreSlice2, Op::DeleteSlice2],
            Location::Slice { has_lower: true, has_upper: true } => [Op::Slice3, Op::StoreSlice3, Op::DeleteSlice3],
        };
        self.emit(ops[access as usize]);
    }

    pub(super) fn store(&mut self, target: Expression<'a>) -> Result<()> {
        self.reach_line(target.place.line);
        if let ExpressionKind::Tuple(items) | ExpressionKind::List(items) = *target.kind {
            self.emit_with(Op::UnpackSequence, items.len());
            return with_stack(|| items.iter().try_for_each(|&item| self.store(item)));
        }
        self.access_target(target, Access::Store)
    }

    pub(super) fn delete(&mut self, target: Expression<'a>) -> Result<()> {
        self.reach_line(target.place.line);
        match *target.kind {
            ExpressionKind::Tuple(items) | ExpressionKind::List(items) => {
                with_stack(|| items.iter().try_for_each(|&item| self.delete(item)))
            }
            ExpressionKind::Name(name) if matches!(self.scope.storage(self.mangle(name)), Storage::Cell(_)) => {
                let message = format!("can not delete variable '{name}' referenced in nested scope");
                Err(CompileError::other(ErrorClass::SyntaxError, message, target.place))
            }
            _ => self.access_target(target, Access::Delete),
        }
    }

    /// `target += value` and its like, which evaluate the target's parts once.
    pub(super) fn augment(
        &mut self,
        target: Expression<'a>,
        operator: BinaryOperator,
        value: Expression<'a>,
    ) -> Result<()> {
        let location = self.location(target)?;
        let slots = location.stack_slots();
        match slots {
            0 => {}
            1 => self.emit(Op::DupTop),
            _ => self.emit_with(Op::DupTopx, slots),
        }
        self.access(location, Access::Load);
        self.apply(&[value], self.binary_ops(operator).in_place)?;
        if slots > 0 {
            self.emit([Op::RotTwo, Op::RotThree, Op::RotFour][slots - 1]);
        }
        self.access(location, Access::Store);
        Ok(())
    }
}
