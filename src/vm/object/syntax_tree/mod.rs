//! The module `_ast`: the classes of nodes, and trees of them made from what the compiler parsed.

mod flatten;

use std::cell::OnceCell;
use std::rc::Rc;
use std::slice::Iter;

pub use self::flatten::flatten;
use crate::loading::constants::Loader;
use crate::object::class::{TYPE, attribute_name};
use crate::prelude::*;
use semantics::ast::{Class, Part, Sort};

/// The flag with which `compile` stops at the tree.
pub const ONLY_SYNTAX_TREE: u32 = 0x400;

pub static NODE: TypeDef = TypeDef::new("_ast.AST", define_node).plain(&[]).subclassable();

pub fn define(members: &mut Members) {
    members.constant("PyCF_ONLY_AST", ONLY_SYNTAX_TREE);
    members.constant("__version__", "82160");
    members.class(&NODE);
    // Only the end of the run keeps the classes from being made.
    for (class, made) in Class::ALL.iter().zip(classes().unwrap_or_default().iter()) {
        members.constant(class.sort().name(), made.base.clone());
        members.constant(class.name(), made.class.clone());
    }
}

fn define_node(members: &mut Members) {
    members.constant("_fields", Tuple::empty());
    members.constant("_attributes", Tuple::empty());
    members.method("__init__", initialize);
    members.method("__reduce__", |node: &Value| {
        node.optional_attribute(name!("__dict__"))
            .map(|attributes| (node.class().to_value(), Tuple::empty(), attributes))
    });
}

fn initialize(node: &Value, args: Args) -> Result<()> {
    if !args.positional.is_empty() {
        let fields = node.class().to_value().attribute(name!("_fields"))?.to_vec()?;
        if fields.len() != args.positional.len() {
            let takes = match fields.len() {
                0 => "0 positional arguments".to_owned(),
                1 => "either 0 or 1 positional argument".to_owned(),
                count => format!("either 0 or {count} positional arguments"),
            };
            return Err(type_error!("{} constructor takes {takes}", node.type_name()));
        }
        fields.iter().zip(args.positional).try_for_each(|(field, value)| set_field(node, field, value))?;
    }
    args.keywords.iter().try_for_each(|[field, value]| set_field(node, field, value))
}

fn set_field(node: &Value, field: &Value, value: &Value) -> Result<()> {
    node.set_attribute(&attribute_name(field)?.interned(), value.clone())
}

/// What stands for a [`Class`] in this run.
struct NodeClass {
    class: Ref<Type>,
    /// The class of its sort.
    base: Value,
    fields: Vec<Ref<Str>>,
    /// The one node of a class that has neither fields nor a position, such as `Add`.
    shared: Option<Value>,
}

#[derive(Default)]
struct Classes(OnceCell<Rc<[NodeClass]>>);

fn classes() -> Result<Rc<[NodeClass]>> {
    let known = &state::<Classes>().0;
    if let Some(classes) = known.get() {
        return Ok(classes.clone());
    }
    let mut classes = Vec::with_capacity(Class::ALL.len());
    for members in Class::ALL.chunk_by(|one, next| one.sort() == next.sort()) {
        make_sort(members[0].sort(), &mut classes)?;
    }
    Ok(known.get_or_init(|| classes.into()).clone())
}

fn make_sort(sort: Sort, classes: &mut Vec<NodeClass>) -> Result<()> {
    let has_base = sort.classes()[0].name() != sort.name();
    let base = if has_base { subclass(sort.name(), NODE.value(), &[])?.into() } else { NODE.value() };
    if sort.has_position() {
        base.set_attribute(name!("_attributes"), (name!("lineno"), name!("col_offset")).into())?;
    }
    for class in sort.classes() {
        let fields: Vec<_> = class.fields().iter().map(|field| Str::intern(field.name.as_bytes())).collect();
        let class = subclass(class.name(), base.clone(), &fields)?;
        let shared = (fields.is_empty() && !sort.has_position()).then(|| Instance::new(&class).into());
        classes.push(NodeClass { class, base: base.clone(), fields, shared });
    }
    Ok(())
}

fn subclass(name: &str, base: Value, fields: &[Ref<Str>]) -> Result<Ref<Type>> {
    let namespace = Dict::new();
    namespace.set_name(name!("_fields"), Tuple::new(fields.iter().map(|field| field.to_value())).into());
    namespace.set_name(name!("__module__"), "_ast".into());
    let class = TYPE.value().call(&[name.into(), (base,).into(), namespace.into()])?;
    class.into_exact().map_err(|_| system_error!("type() made no class"))
}

pub fn build(tree: &[Part]) -> Result<Value> {
    build_next(&mut tree.iter(), &classes()?)
}

fn build_next(parts: &mut Iter<Part>, classes: &[NodeClass]) -> Result<Value> {
    budget::check_stack()?;
    budget::charge(1)?;
    match *parts.next().ok_or_else(|| system_error!("the compiler's syntax tree is cut short"))? {
        Part::Leaf(ref object) => Loader::default().value(object),
        Part::List(len) => (0..len).map(|_| build_next(parts, classes)).collect::<Result<Vec<_>>>().map(Value::from),
        Part::Node(class, position) => {
            let made = &classes[class as usize];
            if let Some(shared) = &made.shared {
                return Ok(shared.clone());
            }
            let node = Instance::new(&made.class);
            for field in &made.fields {
                node.set(field, build_next(parts, classes)?);
            }
            if class.sort().has_position() {
                node.set(name!("lineno"), position.line.into());
                node.set(name!("col_offset"), position.column.into());
            }
            Ok(node.into())
        }
    }
}
