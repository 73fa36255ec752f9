//! Messages about a place in a text, shown as rustc shows its own.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::literal::printable;

/// A range of bytes in a text.
pub type Span = Range<usize>;

/// One error or warning. It is boxed, to keep the results that carry it small.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic(Box<Content>);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Content {
    is_error: bool,
    span: Span,
    message: String,
    label: Option<String>,
    related: Vec<(Span, String)>,
    help: Option<String>,
}

impl Diagnostic {
    /// An error at a span.
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self(Box::new(Content {
            is_error: true,
            span,
            message: message.into(),
            label: None,
            related: Vec::new(),
            help: None,
        }))
    }

    /// A remark that stops nothing.
    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        let mut warning = Self::error(span, message);
        warning.0.is_error = false;
        warning
    }

    /// Adds advice on what to do.
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Sets the few words that stand at the span.
    pub fn with_label(mut self, label: Option<String>) -> Self {
        self.0.label = label;
        self
    }

    /// Points at another place, such as an earlier definition.
    pub fn with_related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.0.related.push((span, label.into()));
        self
    }

    /// Suggests the candidate that is most like a misspelt word, if one is near enough.
    pub fn with_suggestion<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(word, candidates) {
            Some(nearest) => self.with_help(format!("did you mean `{nearest}`?")),
            None => self,
        }
    }

    /// Whether it is an error, not a warning.
    pub fn is_error(&self) -> bool {
        self.0.is_error
    }

    /// The bytes of the text that it is about.
    pub fn span(&self) -> Span {
        self.0.span.clone()
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    fn render(&self, name: &str, source: &str, renderer: &Renderer) -> String {
        let Content { is_error, span, message, label, related, help } = &*self.0;
        let whole_characters =
            |span: &Span| source.floor_char_boundary(span.start)..source.ceil_char_boundary(span.end);
        let context =
            |(span, label): &(Span, String)| AnnotationKind::Context.span(whole_characters(span)).label(label.clone());
        let snippet = Snippet::source(source)
            .path(name)
            .annotation(AnnotationKind::Primary.span(whole_characters(span)).label(label.clone()))
            .annotations(related.iter().map(context));
        let level = if *is_error { Level::ERROR } else { Level::WARNING };
        let help = help.iter().map(|help| Level::HELP.message(printable(help.as_bytes())));
        renderer.render(&[level.primary_title(printable(message.as_bytes())).element(snippet).elements(help)])
    }
}

/// The diagnostics of one text, with all that it takes to show them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Report {
    name: String,
    source: String,
    diagnostics: Vec<Diagnostic>,
}

impl Report {
    /// `name` is the file's name, and `source` the text that the spans index.
    pub fn new(name: &str, source: &str, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Self {
        let mut diagnostics: Vec<_> = diagnostics.into_iter().collect();
        diagnostics.sort_by_key(|diagnostic| diagnostic.0.span.start);
        Self { name: printable(name.as_bytes()), source: showable(source), diagnostics }
    }

    /// The diagnostics, in the order of the text.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The line and the column at which a diagnostic starts, both counted from 1.
    pub fn place_of(&self, diagnostic: &Diagnostic) -> (usize, usize) {
        let before = &self.source[..self.source.floor_char_boundary(diagnostic.0.span.start)];
        let last_line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, last_line.chars().count() + 1)
    }

    /// The report with colours. [`Display`](fmt::Display) gives it without.
    pub fn styled(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let render = |diagnostic: &Diagnostic| diagnostic.render(&self.name, &self.source, renderer);
        self.diagnostics.iter().map(render).collect::<Vec<_>>().join("\n\n")
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.render(&Renderer::plain()))
    }
}

impl std::error::Error for Report {}

/// The text, byte for byte as long, without what the renderer would pass to the terminal: a lone CR and C1 controls.
fn showable(source: &str) -> String {
    let replace = |(index, character): (usize, char)| match character {
        '\r' if !source[index..].starts_with("\r\n") => '\n',
        '\u{80}'..='\u{9f}' => '\u{bf}',
        _ => character,
    };
    source.char_indices().map(replace).collect()
}

/// The candidate that is most like a misspelt word, if one is near enough.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing is quadratic in the length, and nobody mistypes a longer word.
    const LONGEST_WORD: usize = 64;
    let word = word.to_lowercase();
    let tolerance = word.len().div_ceil(3);
    let is_comparable =
        |other: &&str| word.len() <= LONGEST_WORD && !other.is_empty() && other.len().abs_diff(word.len()) <= tolerance;
    let scored = |other: &'a str| (strsim::osa_distance(&word, &other.to_lowercase()), other);
    let (distance, nearest) = candidates.into_iter().filter(is_comparable).map(scored).min()?;
    (distance <= tolerance).then_some(nearest)
}
