//! Branches, loops and exception handlers.

use super::{Generator, Label};
use crate::error::{CompileError, ErrorClass, Result};
use crate::token::{Comparison, Place};
use crate::tree::{Block, Branch, Expression, ExpressionKind, Handler, WithItem};
use bytecode::limits::MAX_BLOCK_DEPTH;
use bytecode::{Object, Op};

/// A construct that `break` and `continue` have to leave.
#[derive(Clone, Copy)]
pub enum Enclosure {
    /// `continue` goes to the label.
    Loop(Label),
    /// The body of a `try` or a `with`.
    Guarded,
    Finally,
}

/// The truth of a test that needs no code.
fn known_truth(test: Expression<'_>) -> Option<bool> {
    match test.kind {
        ExpressionKind::Literal(value) => Some(value.to_object().is_true()),
        ExpressionKind::Name("__debug__") => Some(true),
        _ => None,
    }
}

impl<'a> Generator<'_, 'a> {
    fn inside(&mut self, enclosure: Enclosure, place: Place, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.enclosures.len() == MAX_BLOCK_DEPTH {
            let hint = format!("loops, `try` and `with` nest {MAX_BLOCK_DEPTH} deep: move a part into a function");
            let error = CompileError::other(ErrorClass::SyntaxError, "too many statically nested blocks", place);
            return Err(error.with_hint(hint));
        }
        self.enclosures.push(enclosure);
        body(self)?;
        self.enclosures.pop();
        Ok(())
    }

    pub(super) fn if_statement(&mut self, branches: &[Branch<'a>], mut otherwise: Block<'a>) -> Result<()> {
        let end = self.label();
        for (index, branch) in branches.iter().enumerate() {
            if index > 0 {
                self.start_line(branch.line);
            }
            match known_truth(branch.test) {
                Some(false) => {}
                Some(true) => {
                    otherwise = branch.body;
                    break;
                }
                None => {
                    self.expression(branch.test)?;
                    let next = self.jump_ahead(Op::PopJumpIfFalse);
                    self.block(branch.body)?;
                    self.jump(Op::JumpForward, end);
                    self.bind(next);
                }
            }
        }
        self.block(otherwise)?;
        self.bind(end);
        Ok(())
    }

    pub(super) fn while_loop(
        &mut self,
        test: Expression<'a>,
        body: Block<'a>,
        otherwise: Block<'a>,
        place: Place,
    ) -> Result<()> {
        let truth = known_truth(test);
        if truth == Some(false) {
            return self.block(otherwise);
        }
        let end = self.jump_ahead(Op::SetupLoop);
        let (head, exit) = (self.here(), self.label());
        self.inside(Enclosure::Loop(head), place, |this| {
            if truth.is_none() {
                this.expression(test)?;
                this.jump(Op::PopJumpIfFalse, exit);
            }
            this.block(body)
        })?;
        self.end_loop(head, exit, otherwise, end)
    }

    pub(super) fn for_loop(
        &mut self,
        target: Expression<'a>,
        iterable: Expression<'a>,
        body: Block<'a>,
        otherwise: Block<'a>,
        place: Place,
    ) -> Result<()> {
        let end = self.jump_ahead(Op::SetupLoop);
        let (head, exit) = (self.label(), self.label());
        self.inside(Enclosure::Loop(head), place, |this| {
            this.iterator(iterable)?;
            this.bind(head);
            this.jump(Op::ForIter, exit);
            this.store(target)?;
            this.block(body)
        })?;
        self.end_loop(head, exit, otherwise, end)
    }

    fn end_loop(&mut self, head: Label, exit: Label, otherwise: Block<'a>, end: Label) -> Result<()> {
        self.jump(Op::JumpAbsolute, head);
        self.bind(exit);
        self.emit(Op::PopBlock);
        self.block(otherwise)?;
        self.bind(end);
        Ok(())
    }

    pub(super) fn break_loop(&mut self, place: Place) -> Result<()> {
        if !self.enclosures.iter().any(|enclosure| matches!(enclosure, Enclosure::Loop(_))) {
            return Err(self.error("'break' outside loop", place));
        }
        self.emit(Op::BreakLoop);
        Ok(())
    }

    pub(super) fn continue_loop(&mut self, place: Place) -> Result<()> {
        let mut op = Op::JumpAbsolute;
        for &enclosure in self.enclosures.iter().rev() {
            match enclosure {
                Enclosure::Guarded => op = Op::ContinueLoop,
                Enclosure::Finally => return Err(self.error("'continue' not supported inside 'finally' clause", place)),
                Enclosure::Loop(head) => {
                    self.jump(op, head);
                    return Ok(());
                }
            }
        }
        Err(self.error("'continue' not properly in loop", place))
    }

    /// Runs `body` in a block that `setup` opens. Returns the label of the block's handler.
    fn guarded(&mut self, setup: Op, place: Place, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<Label> {
        let handler = self.jump_ahead(setup);
        self.inside(Enclosure::Guarded, place, body)?;
        self.emit(Op::PopBlock);
        Ok(handler)
    }

    fn store_or_drop(&mut self, target: Option<Expression<'a>>) -> Result<()> {
        match target {
            Some(target) => self.store(target)?,
            None => self.emit(Op::PopTop),
        }
        Ok(())
    }

    pub(super) fn try_except(
        &mut self,
        body: Block<'a>,
        handlers: &[Handler<'a>],
        otherwise: Block<'a>,
        place: Place,
    ) -> Result<()> {
        let mut next = self.guarded(Op::SetupExcept, place, |this| this.block(body))?;
        let unraised = self.jump_ahead(Op::JumpForward);
        let end = self.label();
        for (index, handler) in handlers.iter().enumerate() {
            if handler.class.is_none() && index + 1 < handlers.len() {
                return Err(self.error("default 'except:' must be last", handler.place));
            }
            self.bind(next);
            next = self.label();
            self.start_line(handler.place.line);
            if let Some(class) = handler.class {
                self.emit(Op::DupTop);
                self.expression(class)?;
                self.emit_with(Op::CompareOp, Comparison::ExceptionMatch as usize);
                self.jump(Op::PopJumpIfFalse, next);
            }
            self.emit(Op::PopTop);
            self.store_or_drop(handler.target)?;
            self.emit(Op::PopTop);
            self.block(handler.body)?;
            self.jump(Op::JumpForward, end);
        }
        self.bind(next);
        self.emit(Op::EndFinally);
        self.bind(unraised);
        self.block(otherwise)?;
        self.bind(end);
        Ok(())
    }

    pub(super) fn try_finally(&mut self, body: Block<'a>, finally: Block<'a>, place: Place) -> Result<()> {
        let handler = self.guarded(Op::SetupFinally, place, |this| this.block(body))?;
        self.load_const(Object::None);
        self.bind(handler);
        self.inside(Enclosure::Finally, place, |this| this.block(finally))?;
        self.emit(Op::EndFinally);
        Ok(())
    }

    pub(super) fn with(&mut self, items: &[WithItem<'a>], body: Block<'a>) -> Result<()> {
        let [item, others @ ..] = items else { return self.block(body) };
        self.start_line(item.place.line);
        self.expression(item.manager)?;
        let handler = self.guarded(Op::SetupWith, item.place, |this| {
            this.store_or_drop(item.target)?;
            this.with(others, body)
        })?;
        self.load_const(Object::None);
        self.bind(handler);
        self.emit_all([Op::WithCleanup, Op::EndFinally]);
        Ok(())
    }
}
