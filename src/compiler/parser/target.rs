//! What may be assigned to or deleted.

use super::expression::arithmetic;
use super::input::{Input, Parsed};
use super::list::one_or_tuple;
use crate::token::Place;
use crate::tree::{Expression, ExpressionKind, Product, UnaryOperator};
use crate::with_stack;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Assign,
    Delete,
}

/// The variables of a `for`.
pub fn loop_target(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    let (rest, target) = one_or_tuple(input, arithmetic)?;
    check_target(input, target, Action::Assign);
    Ok((rest, target))
}

/// Rejects a `target`, parsed at `start`, that `action` cannot be done to.
pub fn check_target(start: Input<'_>, target: Expression<'_>, action: Action) {
    let place = Place { line: start.place().line, ..target.place };
    let what = match *target.kind {
        ExpressionKind::Name(name) | ExpressionKind::Attribute(_, name) => {
            if action == Action::Assign {
                check_name(start, name, place);
            }
            return;
        }
        ExpressionKind::Subscript(..) | ExpressionKind::Slice(_) => return,
        ExpressionKind::Tuple([]) => "()",
        ExpressionKind::Tuple(items) | ExpressionKind::List(items) => {
            return with_stack(|| items.iter().for_each(|&item| check_target(start, item, action)));
        }
        ExpressionKind::Literal(_) | ExpressionKind::Set(_) | ExpressionKind::Dict(_) => "literal",
        ExpressionKind::Unary(UnaryOperator::Repr, _) => "repr",
        ExpressionKind::Unary(..) | ExpressionKind::Binary(..) | ExpressionKind::And(_) | ExpressionKind::Or(_) => {
            "operator"
        }
        ExpressionKind::Compare(..) => "comparison",
        ExpressionKind::Conditional(_) => "conditional expression",
        ExpressionKind::Lambda(_) => "lambda",
        ExpressionKind::Yield(_) => "yield expression",
        ExpressionKind::Call(..) => "function call",
        ExpressionKind::Comprehension(comprehension) => match comprehension.product {
            Product::List(_) => "list comprehension",
            Product::Generator(_) => "generator expression",
            Product::Set(_) => "set comprehension",
            Product::Dict { .. } => "dict comprehension",
        },
    };
    let verb = if action == Action::Assign { "assign to" } else { "delete" };
    start.reject(format!("can't {verb} {what}"), place);
}

/// Rejects a name that may not be bound.
pub fn check_name(input: Input<'_>, name: &str, place: Place) {
    if matches!(name, "None" | "__debug__") {
        input.reject(format!("cannot assign to {name}"), place);
    }
}

/// A name that is being bound.
pub fn bound_name(input: Input<'_>) -> Parsed<'_, &str> {
    let (rest, name) = super::input::name(input)?;
    check_name(input, name, input.place());
    Ok((rest, name))
}
