//! Tokens to a syntax tree, with nom. No two alternatives start alike, so nothing is parsed twice.

mod atom;
mod call;
mod compound;
mod expression;
mod import;
mod input;
mod list;
mod literal;
mod parameters;
mod statement;
mod target;

use nom::Parser;
use nom::branch::alt;
use nom::multi::many0_count;
use nom::sequence::terminated;

pub use self::call::MAX_ARGUMENTS;
pub use self::input::Context;
use self::input::{Furthest, Input, Parsed, token};
use super::error::Result;
use super::token::Kind;
use super::tree::Program;
use super::{Mode, syntax_error};

pub fn parse<'a>(context: &'a Context<'a>, mode: Mode) -> Result<Program<'a>> {
    let parsed = program(Input { rest: context.tokens, context }, mode);
    match (parsed, context.rejection.take()) {
        (Ok((_, program)), None) => Ok(program),
        (Ok(_) | Err(nom::Err::Failure(_)), Some(rejection)) => Err(rejection),
        (Err(_), _) => {
            let Furthest { tokens_left, expected } = context.furthest.get();
            Err(syntax_error::unexpected(context.source, context.tokens, context.tokens.len() - tokens_left, expected))
        }
    }
}

fn program(input: Input<'_>, mode: Mode) -> Parsed<'_, Program<'_>> {
    let end = (many0_count(token(Kind::Newline)), token(Kind::End));
    match mode {
        Mode::Exec => terminated(statement::statements, end).map(Program::Module).parse(input),
        Mode::Eval => terminated(expression::expressions, end).map(Program::Expression).parse(input),
        // CPython 2.7 ignores whatever follows the first statement.
        Mode::Single => {
            let compound = terminated(compound::compound, token(Kind::Newline)).map(|only| input.store_all(&[only]));
            alt((compound, statement::line)).map(Program::Interactive).parse(input)
        }
    }
}
