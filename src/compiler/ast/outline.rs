//! A syntax tree for people to read: as indented text, or as a graph.

use std::fmt::{self, Formatter};

use crate::repr::repr;
use bytecode::Object;
use bytecode::literal::printable;
use semantics::ast::{Class, Count, Field, Part, Sort};

/// Deeper nodes are indented no further and show their depth, so that the text grows in step with the tree.
const MAX_INDENTATION: usize = 60;

/// The nodes of a tree, each parent ahead of its children. Names, values and operators are part of their node.
pub struct Outline {
    nodes: Vec<Node>,
}

struct Node {
    class: Class,
    /// The parent's index, and its field that holds this node.
    parent: Option<(usize, &'static str)>,
    details: Vec<String>,
    line: Option<i32>,
}

/// A place in the tree whose value is still to come.
#[derive(Clone, Copy)]
struct Slot {
    owner: usize,
    field: Field,
}

impl Outline {
    /// The outline of what [`parse`](crate::parse) gives.
    pub fn of(tree: &[Part]) -> Self {
        let mut nodes = Vec::<Node>::new();
        let mut slots = Vec::<Slot>::new();
        for part in tree {
            match (part, slots.pop()) {
                (&Part::List(length), Some(slot)) => slots.extend(std::iter::repeat_n(slot, length)),
                (Part::Leaf(value), Some(slot)) => nodes[slot.owner].details.extend(describe(value, slot.field)),
                (Part::Node(Class::Load, _), _) => {}
                (&Part::Node(class, _), Some(slot)) if is_detail(class) => {
                    nodes[slot.owner].details.push(class.name().to_owned());
                }
                (&Part::Node(class, position), slot) => {
                    slots.extend(class.fields().iter().rev().map(|&field| Slot { owner: nodes.len(), field }));
                    let line = matches!(class.sort(), Sort::Stmt | Sort::Handler).then_some(position.line);
                    let parent = slot.map(|slot| (slot.owner, slot.field.name));
                    nodes.push(Node { class, parent, details: Vec::new(), line });
                }
                (_, None) => break,
            }
        }
        Self { nodes }
    }

    /// One node a line, joined to its parent.
    pub fn text(&self) -> impl fmt::Display {
        fmt::from_fn(|out| self.write_text(out))
    }

    /// A graph for Graphviz.
    pub fn dot(&self) -> impl fmt::Display {
        fmt::from_fn(|out| self.write_dot(out))
    }

    fn write_text(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut last_child = vec![0; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            if let Some((parent, _)) = node.parent {
                last_child[parent] = index;
            }
        }
        let mut ancestors = Vec::new();
        for (index, node) in self.nodes.iter().enumerate() {
            if let Some((parent, field)) = node.parent {
                while ancestors.pop_if(|ancestor| *ancestor != parent).is_some() {}
                let depth = ancestors.len();
                for &ancestor in ancestors[..depth - 1].iter().take(MAX_INDENTATION) {
                    out.write_str(if last_child[ancestor] > index { "│  " } else { "   " })?;
                }
                if depth > MAX_INDENTATION {
                    write!(out, "(depth {depth}) ")?;
                }
                write!(out, "{} {field}: ", if last_child[parent] == index { "└─" } else { "├─" })?;
            }
            ancestors.push(index);
            match node.line {
                Some(line) => writeln!(out, "{}  (line {line})", node.label())?,
                None => writeln!(out, "{}", node.label())?,
            }
        }
        Ok(())
    }

    fn write_dot(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "digraph ast {{\n  ordering=out;\n  node [shape=box, fontname=monospace];")?;
        for (index, node) in self.nodes.iter().enumerate() {
            let label = node.label().replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
            writeln!(out, "  n{index} [label=\"{label}\"];")?;
            if let Some((parent, field)) = node.parent {
                writeln!(out, "  n{parent} -> n{index} [label=\" {field}\"];")?;
            }
        }
        writeln!(out, "}}")
    }
}

impl Node {
    fn label(&self) -> String {
        self.details.iter().fold(self.class.name().to_owned(), |label, detail| label + " " + detail)
    }
}

fn is_detail(class: Class) -> bool {
    matches!(class.sort(), Sort::Context | Sort::BoolOp | Sort::Operator | Sort::UnaryOp | Sort::CompareOp)
}

/// A leaf as text, with its field's name unless it is what its node is about.
fn describe(value: &Object, field: Field) -> Option<String> {
    let text = match value {
        Object::Bytes(name) if field.sort == Sort::Identifier => printable(name),
        Object::None => return None,
        _ => repr(value)?,
    };
    let is_named = field.count == Count::Optional || field.sort == Sort::Bool;
    Some(if is_named { format!("{}={text}", field.name) } else { text })
}
