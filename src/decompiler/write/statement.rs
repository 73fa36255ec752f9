//! Statements as source.

use compiler::tree::{
    Alias, Block, Branch, Class, Expression, ExpressionKind, Function, FunctionBody, Handler, Statement, StatementKind,
};

use super::Writer;
use super::expression::Level;
use crate::builder::string_constant;
use crate::unit::UnitId;
use bytecode::Object;
use bytecode::literal::str_repr;

/// The string, if the statement is nothing else.
pub fn docstring<'a>(statement: &Statement<'a>) -> Option<&'a Object> {
    match *statement.kind {
        StatementKind::Expression(value) => string_constant(value),
        _ => None,
    }
}

pub fn is_definition(statement: &Statement<'_>) -> bool {
    matches!(statement.kind, StatementKind::Function { .. } | StatementKind::Class { .. })
}

pub fn is_compound(statement: &Statement<'_>) -> bool {
    use StatementKind::*;
    is_definition(statement)
        || matches!(
            statement.kind,
            If { .. } | While { .. } | For { .. } | TryExcept { .. } | TryFinally { .. } | With { .. }
        )
}

/// The grammar takes only a dotted name, or a call of one.
fn is_decorator(mut value: Expression<'_>) -> bool {
    if let ExpressionKind::Call(function, _) = *value.kind {
        value = function;
    }
    while let ExpressionKind::Attribute(owner, _) = *value.kind {
        value = owner;
    }
    matches!(value.kind, ExpressionKind::Name(_))
}

impl<'a> Writer<'a> {
    pub(super) fn statement(&mut self, statement: &Statement<'a>) {
        self.reach(statement.place);
        match *statement.kind {
            StatementKind::If { branches, otherwise } => self.if_statement(branches, otherwise),
            StatementKind::While { test, body, otherwise } => {
                self.keyword_with("while", Some(test), Level::Test);
                self.suite(body);
                self.optional_suite("else", otherwise);
            }
            StatementKind::For { target, iterable, body, otherwise } => {
                self.keyword_with("for", Some(target), Level::Tuple);
                self.keyword_with(" in", Some(iterable), Level::Test);
                self.suite(body);
                self.optional_suite("else", otherwise);
            }
            StatementKind::TryExcept { body, handlers, otherwise } => self.try_except(body, handlers, otherwise),
            StatementKind::TryFinally { body, finally } => {
                if let [inner @ Statement { kind: StatementKind::TryExcept { .. }, .. }] = body {
                    self.statement(inner);
                } else {
                    self.put("try");
                    self.suite(body);
                }
                self.put("finally");
                self.suite(finally);
            }
            StatementKind::With { items, body } => {
                for (index, item) in items.iter().enumerate() {
                    self.keyword_with(if index == 0 { "with" } else { "," }, Some(item.manager), Level::Test);
                    self.renaming(item.target);
                }
                self.suite(body);
            }
            StatementKind::Function { decorators, ref function } => self.function(decorators, function),
            StatementKind::Class { decorators, ref class } => self.class(decorators, class),
            _ => {
                self.simple_statement(statement);
                self.end_line();
            }
        }
    }

    /// Writes a statement that holds no others, without its line end.
    pub(super) fn simple_statement(&mut self, statement: &Statement<'a>) {
        match *statement.kind {
            _ if let Some(text) = docstring(statement) => self.docstring(text),
            StatementKind::Expression(value) => self.expression(value, Level::Yield),
            StatementKind::Assign { targets, value } => {
                for &target in targets {
                    self.expression(target, Level::Tuple);
                    self.put(" = ");
                }
                self.expression(value, Level::Yield);
            }
            StatementKind::AugmentedAssign { target, operator, value } => {
                self.expression(target, Level::Atom);
                self.line.text.extend([" ", operator.symbol(), "= "]);
                self.expression(value, Level::Yield);
            }
            StatementKind::Print { destination, values, ends_line } => {
                let items: Vec<_> = destination.iter().chain(values).copied().collect();
                self.keyword_and_list(if destination.is_some() { "print >>" } else { "print " }, &items);
                self.put(if ends_line { "" } else { "," });
            }
            StatementKind::Delete(targets) => self.keyword_and_list("del ", targets),
            StatementKind::Raise(operands) => self.keyword_and_list("raise ", operands),
            StatementKind::Assert { test, message } => {
                self.keyword_and_list("assert ", &[&[test], message.as_slice()].concat())
            }
            StatementKind::Return(value) => self.keyword_with("return", value, Level::Tuple),
            StatementKind::Break => self.put("break"),
            StatementKind::Continue => {
                // A plain jump has no line, but it had one of its own.
                self.source_line = self.source_line.saturating_add(u32::from(statement.place.line == 0));
                self.put("continue");
            }
            StatementKind::Exec(operands) => {
                for (&operand, (word, wanted)) in
                    operands.iter().zip([("exec", Level::BitOr), (" in", Level::Test), (",", Level::Test)])
                {
                    self.keyword_with(word, Some(operand), wanted);
                }
            }
            StatementKind::Global(names) => {
                self.put("global ");
                self.separated_by(",", names, |this, name| this.private_name(name));
            }
            StatementKind::Import(modules) => {
                self.put("import ");
                self.separated_by(",", modules, |this, alias| this.alias(alias, Self::module_name));
            }
            StatementKind::ImportFrom { dots, module, names } => self.import_from(dots, module, names),
            _ => self.put("pass"),
        }
    }

    fn keyword_and_list(&mut self, keyword: &str, items: &[Expression<'a>]) {
        self.put(if items.is_empty() { keyword.trim_end() } else { keyword });
        self.expressions(items);
    }

    fn import_from(&mut self, dots: usize, module: &str, names: &[Alias<'a>]) {
        self.line.text.extend(["from ", &".".repeat(dots)]);
        if dots == 0 || !module.is_empty() {
            self.module_name(module);
        }
        self.put(" import ");
        match names {
            [Alias { name: "*", .. }] => self.put("*"),
            _ => self
                .bracketed("", "", |this| this.separated_by(",", names, |this, alias| this.alias(alias, Self::name))),
        }
    }

    fn alias(&mut self, alias: &Alias<'a>, write_name: fn(&mut Self, &str)) {
        write_name(self, alias.name);
        if let Some(variable) = alias.rename {
            self.put(" as ");
            self.private_name(variable);
        }
    }

    /// The compiler mangles a module's name only if it has no dot.
    fn module_name(&mut self, module: &str) {
        if !module.contains('.') {
            return self.private_name(module);
        }
        for (index, part) in module.split('.').enumerate() {
            self.put(if index > 0 { "." } else { "" });
            self.name(part);
        }
    }

    fn renaming(&mut self, target: Option<Expression<'a>>) {
        if target.is_some() {
            self.keyword_with(" as", target, Level::Atom);
        }
    }

    fn optional_suite(&mut self, keyword: &str, block: Block<'a>) {
        if !block.is_empty() {
            self.put(keyword);
            self.suite(block);
        }
    }

    /// An `else` that holds only an `if` is an `elif`.
    fn if_statement(&mut self, mut branches: &'a [Branch<'a>], mut otherwise: Block<'a>) {
        let mut keyword = "if";
        loop {
            for branch in branches {
                self.keyword_with(keyword, Some(branch.test), Level::Test);
                self.suite(branch.body);
                keyword = "elif";
            }
            let [Statement { kind: &StatementKind::If { branches: inner, otherwise: rest }, .. }] = *otherwise else {
                break;
            };
            (branches, otherwise) = (inner, rest);
        }
        self.optional_suite("else", otherwise);
    }

    fn try_except(&mut self, body: Block<'a>, handlers: &[Handler<'a>], otherwise: Block<'a>) {
        self.put("try");
        self.suite(body);
        for handler in handlers {
            self.keyword_with("except", handler.class, Level::Test);
            self.renaming(handler.target);
            self.suite(handler.body);
        }
        self.optional_suite("else", otherwise);
    }

    fn definition_head(&mut self, decorators: &[Expression<'a>], keyword: &str, name: &str) {
        for &decorator in decorators {
            if !is_decorator(decorator) {
                self.fault("it has a decorator that no source can spell");
            }
            self.put("@");
            self.expression(decorator, Level::Atom);
            self.end_line();
        }
        self.put(keyword);
        self.name(name);
    }

    fn function(&mut self, decorators: &[Expression<'a>], function: &Function<'a>) {
        let (start, unit) = (self.out.len(), function.scope.get());
        self.definition_head(decorators, "def ", function.name);
        self.bracketed("(", ")", |this| this.parameters(&function.parameters, unit, |this| this.line.space()));
        if let FunctionBody::Block(body) = function.body {
            self.definition_body(unit, function.name, start, body);
        }
    }

    fn class(&mut self, decorators: &[Expression<'a>], class: &Class<'a>) {
        let start = self.out.len();
        self.definition_head(decorators, "class ", class.name);
        if !class.bases.is_empty() {
            self.bracketed("(", ")", |this| this.expressions(class.bases));
        }
        let outer = std::mem::replace(&mut self.private_prefix, format!("_{}", class.name.trim_start_matches('_')));
        self.definition_body(class.scope.get(), class.name, start, class.body);
        self.private_prefix = outer;
    }

    fn definition_body(&mut self, unit: UnitId, name: &str, start: usize, body: Block<'a>) {
        self.put(":");
        let own_name = &self.units[unit].code().name;
        if **own_name != *name.as_bytes() {
            self.line.text.extend(["  # The code object is named ", &str_repr(own_name), "."]);
        } else if self.is_inlined(body) && self.plans[unit].notes.is_empty() {
            self.put(" ");
            return self.unit_body(unit, start, body);
        }
        self.end_line();
        self.indented(|this| this.unit_body(unit, start, body));
    }
}
