//! The expressions of `:print`, `:watch` and `:break … if`. They only read what is stored, and so change nothing.

mod parse;

use std::cmp::Ordering;
use std::fmt;

use bytecode::Object as Data;
use vm::inspect::{Call, Detail, Object, Unreadable, order};

/// A variable or a stack slot, with attributes and indexes: `bank.accounts['Ada'].balance`, `$0[i]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    root: Root,
    steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Root {
    Variable(String),
    /// Counted from the top.
    Slot(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Step {
    Attribute(String),
    Item(Term),
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Term {
    /// With its spelling.
    Literal(Data, String),
    Path(Path),
    Length(Path),
}

/// Tests joined by `and` and `or`, such as `n == 3 and not queue`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    text: String,
    /// It holds if all the tests of one of these do.
    alternatives: Vec<Vec<Test>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Test {
    is_negated: bool,
    left: Term,
    comparison: Option<(Relation, Term)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Relation {
    Is,
    Equals,
    /// The order must be one of these two.
    Ordered([Ordering; 2]),
}

impl Path {
    /// The variable that it starts from.
    pub(super) fn variable(&self) -> Option<&str> {
        if let Root::Variable(name) = &self.root { Some(name) } else { None }
    }

    pub(super) fn value<'a>(&self, call: Call<'a>) -> Result<Object<'a>, String> {
        let root = match &self.root {
            Root::Variable(name) => match call.local(name) {
                Some(local) => local.ok_or_else(|| format!("`{name}` has no value at this step"))?,
                None => call.global(name).ok_or_else(|| format!("there is no variable `{name}`"))?,
            },
            Root::Slot(below) => {
                let slot = call.stack_objects().into_iter().rev().nth(*below);
                slot.ok_or_else(|| format!("the stack has no slot ${below}"))?
            }
        };
        self.follow(root, call)
    }

    /// Applies the attributes and indexes to `root`.
    pub(super) fn follow<'a>(&self, root: Object<'a>, call: Call<'a>) -> Result<Object<'a>, String> {
        let mut object = root;
        for (index, step) in self.steps.iter().enumerate() {
            let found = match step {
                Step::Attribute(name) => object.attribute(name),
                Step::Item(key) => object.item(&key.data(call)?),
            };
            object = found.map_err(|reason| {
                let so_far = Self { root: self.root.clone(), steps: self.steps[..=index].to_vec() };
                match reason {
                    Unreadable::Missing => format!("there is no `{so_far}` in {}", object.show(Detail::Brief)),
                    Unreadable::Computed => format!("`{so_far}` is not stored, and looking runs no code"),
                }
            })?;
        }
        Ok(object)
    }

    /// The path with each index replaced by its present value, so that it means one place at any step.
    pub(super) fn with_fixed_indexes(mut self, call: Call<'_>) -> Result<Self, String> {
        for step in &mut self.steps {
            if let Step::Item(key) = step {
                *key = Term::Literal(key.data(call)?, key.spelling(call)?);
            }
        }
        Ok(self)
    }
}

impl Term {
    fn data(&self, call: Call<'_>) -> Result<Data, String> {
        match self {
            Self::Literal(data, _) => Ok(data.clone()),
            Self::Path(path) => path.value(call)?.data().ok_or_else(|| format!("`{path}` is not plain data")),
            Self::Length(path) => length(path, call).map(|length| Data::Int(length as i64)),
        }
    }

    fn spelling(&self, call: Call<'_>) -> Result<String, String> {
        Ok(match self {
            Self::Literal(_, text) => text.clone(),
            Self::Path(path) => path.value(call)?.show(Detail::Brief),
            Self::Length(path) => length(path, call)?.to_string(),
        })
    }

    fn truth(&self, call: Call<'_>) -> Result<bool, String> {
        match self {
            Self::Path(path) => path.value(call)?.truth().ok_or_else(|| format!("the truth of `{path}` is not stored")),
            _ => Ok(self.data(call)?.is_true()),
        }
    }

    fn is(&self, other: &Self, call: Call<'_>) -> Result<bool, String> {
        Ok(match (self, other) {
            (Self::Path(left), Self::Path(right)) => left.value(call)?.is(&right.value(call)?),
            (Self::Path(path), term) | (term, Self::Path(path)) => path.value(call)?.data() == Some(term.data(call)?),
            _ => self.data(call)? == other.data(call)?,
        })
    }
}

fn length(path: &Path, call: Call<'_>) -> Result<usize, String> {
    path.value(call)?.length().ok_or_else(|| format!("`{path}` is no built-in container"))
}

impl Condition {
    pub(super) fn holds(&self, call: Call<'_>) -> Result<bool, String> {
        'alternatives: for tests in &self.alternatives {
            for test in tests {
                if !test.holds(call)? {
                    continue 'alternatives;
                }
            }
            return Ok(true);
        }
        Ok(false)
    }
}

impl Test {
    fn holds(&self, call: Call<'_>) -> Result<bool, String> {
        let left = &self.left;
        let holds = match &self.comparison {
            None => left.truth(call)?,
            Some((Relation::Is, right) | (Relation::Equals, right @ Term::Literal(Data::None, _))) => {
                left.is(right, call)?
            }
            Some((Relation::Equals, right)) => order(&left.data(call)?, &right.data(call)?) == Some(Ordering::Equal),
            Some((Relation::Ordered(allowed), right)) => {
                let order = order(&left.data(call)?, &right.data(call)?);
                allowed.contains(&order.ok_or_else(|| format!("`{left}` and `{right}` have no order"))?)
            }
        };
        Ok(holds != self.is_negated)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.root {
            Root::Variable(name) => out.write_str(name)?,
            Root::Slot(below) => write!(out, "${below}")?,
        }
        self.steps.iter().try_for_each(|step| match step {
            Step::Attribute(name) => write!(out, ".{name}"),
            Step::Item(key) => write!(out, "[{key}]"),
        })
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Literal(_, text) => out.write_str(text),
            Self::Path(path) => path.fmt(out),
            Self::Length(path) => write!(out, "len({path})"),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}
