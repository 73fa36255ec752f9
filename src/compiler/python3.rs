//! Recognises Python 3 at the place of a syntax error.

use super::token::{BinaryOperator, Comparison, Keyword, Kind, Symbol, Token};

/// A hint, if `tokens[index]` is where Python 3 and 2.7 part ways.
pub fn hint(text: &[u8], tokens: &[Token], index: usize) -> Option<String> {
    let feature = feature(text, tokens, index)?;
    Some(format!("this compiler takes Python 2.7, which has no {feature}"))
}

fn feature(text: &[u8], tokens: &[Token], index: usize) -> Option<&'static str> {
    const STAR: Kind = Kind::Binary(BinaryOperator::Multiply);
    let spelling = |token: &Token| &text[token.place.span()];
    let starts_statement = |token: &Token| {
        matches!(token.kind, Kind::Newline | Kind::Indent | Kind::Dedent | Kind::Symbol(Symbol::Semicolon))
    };
    let statement = tokens[..index].rsplit(starts_statement).next().unwrap_or_default();
    let token = &tokens[index];
    let next = tokens.get(index + 1).map(|next| next.kind);
    let first = statement.first().unwrap_or(token);
    let previous = statement.last().map_or(&b""[..], spelling);
    let has = |keyword: Keyword| statement.iter().any(|token| token.kind == keyword.into());
    let in_header = first.kind == Keyword::Def.into();
    let touches_previous = statement.last().is_some_and(|last| last.place.end == token.place.start);

    Some(match (previous, token.kind) {
        (b"nonlocal", Kind::Name) => "`nonlocal`",
        (b"async" | b"await", Kind::Name | Kind::Keyword(_)) => "`async` or `await`",
        (_, Kind::Name) if spelling(token) == b"async" => "`async` or `await`",
        (b"f" | b"F" | b"rf" | b"fr", Kind::String) => "f-strings: use `str.format`",
        (b"rb", Kind::String) => "`rb` prefix: write `br`",
        (b"yield", Kind::Keyword(Keyword::From)) => "`yield from`",
        (_, Kind::Keyword(Keyword::From)) if has(Keyword::Raise) => "`raise ... from`",
        (_, Kind::Symbol(Symbol::Equals) | STAR) if has(Keyword::Print) => {
            "`print` function without `from __future__ import print_function`"
        }
        (_, Kind::Symbol(Symbol::Equals)) if first.kind == Keyword::Class.into() => {
            "class keywords: set `__metaclass__` in the body"
        }
        (_, Kind::Symbol(Symbol::Colon)) if next == Some(Symbol::Equals.into()) => "`:=`",
        (_, Kind::Binary(BinaryOperator::Subtract)) if next == Some(Kind::Comparison(Comparison::Greater)) => {
            "annotations"
        }
        ([_, ..], Kind::Symbol(Symbol::Colon)) if spelling(first) == b"match" => "`match` statement",
        (b"match", Kind::Name | Kind::Number | Kind::String) if statement.len() == 1 => "`match` statement",
        (_, Kind::Symbol(Symbol::Colon))
            if statement.last().is_some_and(|last| last.kind == Kind::Name)
                && next == Some(Kind::Name)
                && (in_header && statement.len() > 2 || first.kind == Kind::Name) =>
        {
            "annotations"
        }
        (b"*", Kind::Symbol(Symbol::Comma)) | (b",", Kind::Name) if in_header => "keyword-only parameters",
        (b",", Kind::Binary(BinaryOperator::Divide)) if in_header => "positional-only parameters",
        (b"" | b"," | b"[" | b"(" | b"{", STAR | Kind::Binary(BinaryOperator::Power)) => "`*` or `**` unpacking here",
        ([_, ..], Kind::Symbol(Symbol::At)) => "`@` operator",
        (_, Kind::Symbol(Symbol::Dot)) if text[token.place.start as usize..].starts_with(b"...") => {
            "`...` outside a subscript: use `pass` or `Ellipsis`"
        }
        ([b'0'..=b'9', ..], Kind::Name) if touches_previous && spelling(token).starts_with(b"_") => "`_` in numbers",
        _ => return None,
    })
}
