//! A program's tree of nodes, checked against the fields of their classes and written out for the compiler.

use super::{NodeClass, classes};
use crate::loading::constants;
use crate::prelude::*;
use crate::run::hooks::Grammar;
use bytecode::Object;
use semantics::ast::MAX_TREE_DEPTH;
use semantics::ast::{self, Class, Count, Part, Position, Sort};

pub fn flatten(root: &Value, grammar: Grammar) -> Result<Vec<Part>> {
    let wanted = match grammar {
        Grammar::Statements => Class::Module,
        Grammar::Expression => Class::Expression,
        Grammar::Interactive => Class::Interactive,
    };
    let classes = classes()?;
    let mut flattener = Flattener { parts: Vec::new(), classes: &classes };
    if flattener.class_of(root, Sort::Root) != Some(wanted) {
        return Err(type_error!("expected {} node, got {}", wanted.name(), root.type_name()));
    }
    flattener.node(root, wanted, 0)?;
    Ok(flattener.parts)
}

struct Flattener<'a> {
    parts: Vec<Part>,
    classes: &'a [NodeClass],
}

impl Flattener<'_> {
    fn class_of(&self, node: &Value, sort: Sort) -> Option<Class> {
        let among = |fits: &dyn Fn(&Ref<Type>) -> bool| {
            sort.classes().iter().copied().find(|&class| fits(&self.classes[class as usize].class))
        };
        among(&|class| class.is(node.class())).or_else(|| among(&|class| node.class().is_subtype_of(class)))
    }

    /// A tree may share its nodes, and so be far larger than its objects.
    fn push(&mut self, part: Part) -> Result<()> {
        budget::charge(1)?;
        if self.parts.len() == self.parts.capacity() {
            budget::reserve::<Part>(self.parts.len())?;
        }
        self.parts.push(part);
        Ok(())
    }

    fn node(&mut self, node: &Value, class: Class, depth: usize) -> Result<()> {
        budget::check_stack()?;
        if depth > MAX_TREE_DEPTH {
            return Err(runtime_error!("the syntax tree is nested more than {MAX_TREE_DEPTH} levels deep"));
        }
        let mut position = Position::default();
        if class.sort().has_position() {
            let number = |name: &Str| integer(&required(node, name, class.sort().name())?);
            position = Position { line: number(name!("lineno"))?, column: number(name!("col_offset"))? };
        }
        self.push(Part::Node(class, position))?;
        for (field, name) in class.fields().iter().zip(&self.classes[class as usize].fields) {
            let value = match field.count {
                Count::Optional => node.optional_attribute(name)?.unwrap_or_default(),
                _ => required(node, name, class.name())?,
            };
            match (field.count, value.get::<List>()) {
                (Count::Many, Some(list)) => {
                    let items = list.to_vec();
                    self.push(Part::List(items.len()))?;
                    items.iter().try_for_each(|item| self.value(item, class, field, depth))?;
                }
                (Count::Many, None) => {
                    let (class, found) = (class.name(), value.type_name());
                    return Err(type_error!("{class} field \"{name}\" must be a list, not a {found}"));
                }
                (Count::Optional, _) if value.is_none() => self.push(Part::Leaf(Object::None))?,
                _ => self.value(&value, class, field, depth)?,
            }
        }
        Ok(())
    }

    fn value(&mut self, value: &Value, owner: Class, field: &ast::Field, depth: usize) -> Result<()> {
        let is_str = value.exact::<Str>().is_some();
        let leaf = match field.sort {
            Sort::Bool => Object::Bool(value.is_true()?),
            Sort::String if !is_str && value.exact::<Unicode>().is_none() => {
                return Err(type_error!("AST string must be of type str or unicode"));
            }
            _ if value.is_none() => {
                return Err(value_error!("field {} is required for {}", field.name, owner.name()));
            }
            Sort::Identifier if !is_str => return Err(type_error!("AST identifier must be of type str")),
            Sort::Identifier | Sort::String | Sort::Constant => constants::store(value, 0)?,
            Sort::Int => Object::Int(integer(value)?.into()),
            sort => {
                let Some(class) = self.class_of(value, sort) else {
                    return Err(type_error!("expected some sort of {}, but got {}", sort.name(), value.repr()?));
                };
                return self.node(value, class, depth + 1);
            }
        };
        self.push(Part::Leaf(leaf))
    }
}

fn required(node: &Value, field: &Str, owner: &str) -> Result<Value> {
    node.optional_attribute(field)?.ok_or_else(|| type_error!("required field \"{field}\" missing from {owner}"))
}

fn integer(value: &Value) -> Result<i32> {
    if value.is_integer() { value.to_i32() } else { Err(value_error!("invalid integer value: {}", value.repr()?)) }
}
