//! Random programs, heavy on nested conditions, loops and the statements that leave them.

use proptest::prelude::*;
use proptest::test_runner::TestRng;

/// The source of a module with one function.
pub fn programs() -> impl Strategy<Value = String> {
    Just(()).prop_perturb(|(), random| {
        let mut generator = Generator { random, text: String::new() };
        let place = Place { indentation: 0, can_break: false, can_continue: false, can_return: false };
        generator.line(place, "def f(a, b, c):");
        generator.block(Place { can_return: true, ..place }, 4);
        generator.statement(place, 2);
        // So many lines turn the peephole pass off, for the function or for the module too.
        match generator.below(8) {
            0 => generator.text.replacen(":\n", &format!(":\n    a = None{}", "\n".repeat(300)), 1),
            _ => generator.text,
        }
    })
}

#[derive(Clone, Copy)]
struct Place {
    indentation: usize,
    can_break: bool,
    can_continue: bool,
    can_return: bool,
}

struct Generator {
    random: TestRng,
    text: String,
}

impl Generator {
    fn below(&mut self, count: usize) -> usize {
        self.random.next_u32() as usize % count
    }

    fn pick<'t>(&mut self, choices: &[&'t str]) -> &'t str {
        choices[self.below(choices.len())]
    }

    /// Replaces each `$` of a template by an expression.
    fn fill(&mut self, template: &str, depth: usize) -> String {
        let mut pieces = template.split('$');
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |text, piece| text + &self.expression(depth) + piece)
    }

    fn expression(&mut self, depth: usize) -> String {
        if depth == 0 || self.below(4) == 0 {
            return self.pick(&["a", "b", "c", "d", "a.x", "b", "c", "g()", "None", "0", "1", "'s'"]).to_owned();
        }
        #[rustfmt::skip]
        let template = self.pick(&[
            "($ and $)", "($ or $)", "($ and $)", "($ or $)", "($ and $ and $)", "($ or $ or $)", "(not $)", "(not $)",
            "($ if $ else $)", "($ if $ else $)", "($ < $)", "($ < $ <= $)", "($ in $)", "($ is not $)", "($ + $)",
            "(-$)", "g($, k=$)", "($, $)", "{$: $}", "a[$:$]", "[$ for i in $ if $]", "(lambda i=$: $)",
            "[$ for i in $ if $ if $ for j in $]", "g($ for i in $ if $)", "{$: $ for i in $}", "($ in [$, $])",
        ]);
        self.fill(template, depth - 1)
    }

    fn line(&mut self, place: Place, template: &str) {
        let depth = self.below(4);
        let line = self.fill(template, depth);
        self.text += &format!("{}{line}\n", "    ".repeat(place.indentation));
    }

    fn block(&mut self, outer: Place, depth: usize) {
        for _ in 0..=self.below(2) {
            self.statement(Place { indentation: outer.indentation + 1, ..outer }, depth);
        }
    }

    fn clause(&mut self, place: Place, head: &str, depth: usize) {
        self.line(place, head);
        self.block(place, depth);
    }

    fn optional_clause(&mut self, place: Place, head: &str, depth: usize) {
        if self.below(3) == 0 {
            self.clause(place, head, depth);
        }
    }

    fn statement(&mut self, place: Place, depth: usize) {
        let Some(depth) = depth.checked_sub(1) else { return self.simple_statement(place) };
        match self.below(12) {
            0..4 => {
                self.clause(place, "if $:", depth);
                self.optional_clause(place, "elif $:", depth);
                self.optional_clause(place, "else:", depth);
            }
            4..7 => {
                let head = self.pick(&["while $:", "while 1:", "for i in $:", "for i, a.x in $:"]);
                self.clause(Place { can_break: true, can_continue: true, ..place }, head, depth);
                self.optional_clause(place, "else:", depth);
            }
            7 => {
                self.clause(place, "try:", depth);
                self.optional_clause(place, "except $ as e:", depth);
                let last = self.pick(&["except:", "except $:"]);
                self.clause(place, last, depth);
                self.optional_clause(place, "else:", depth);
                self.optional_clause(Place { can_continue: false, ..place }, "finally:", depth);
            }
            8 => {
                let head = self.pick(&["with $:", "with $ as w:", "with $ as (v, w), $:", "try:"]);
                self.clause(place, head, depth);
                if head == "try:" {
                    self.clause(Place { can_continue: false, ..place }, "finally:", depth);
                }
            }
            _ => self.simple_statement(place),
        }
    }

    fn simple_statement(&mut self, place: Place) {
        #[rustfmt::skip]
        let template = match self.below(10) {
            0 if place.can_break => "break",
            1 | 2 if place.can_continue => "continue",
            3 if place.can_return => self.pick(&["return", "return $", "return $"]),
            4 => self.pick(&["pass", "pass", "raise", "raise g($)", "assert $", "assert $, $"]),
            _ => self.pick(&[
                "g()", "g()", "a = $", "b = $", "$", "a, b = $, $", "a = b[$] = $", "a += $", "a[$] *= $", "print $, $",
                "print >>$, $,", "del a.x, b[$]",
            ]),
        };
        self.line(place, template);
    }
}
