//! `attrgetter` and `methodcaller`.

pub use vm::object::item_getter::ITEM_GETTER;
use vm::object::item_getter::{get_each, require_any};
use vm::prelude::*;

pub static ATTRIBUTE_GETTER: TypeDef = TypeDef::new("operator.attrgetter", |members| {
    members.constructor(|names: &[Value]| {
        let paths = require_any(names, "attrgetter")?.iter().map(split_at_dots).collect::<Result<_>>()?;
        Ok::<_, Error>(Value::new(AttributeGetter(paths)))
    });
    members
        .method("__call__", |getter: &AttributeGetter, object: &Value| get_each(&getter.0, |path| follow(object, path)))
        .unpacked();
});

/// The parts of a dotted name. `None` for what is no string, which is an error only once the getter is called.
type Path = Option<Vec<Ref<Str>>>;

struct AttributeGetter(Vec<Path>);

payload!(AttributeGetter: ATTRIBUTE_GETTER, traces(0));

fn split_at_dots(name: &Value) -> Result<Path> {
    let Some(name) = name.to_name()? else { return Ok(None) };
    budget::reserve::<Value>(name.len())?;
    Ok(Some(name.split(|&byte| byte == b'.').map(Str::intern).collect()))
}

fn follow(object: &Value, path: &Path) -> Result<Value> {
    let path = path.as_ref().ok_or_else(|| type_error!("attribute name must be a string"))?;
    budget::charge(path.len())?;
    match &path[..] {
        [name] => object.attribute(name),
        _ => path.iter().try_fold(object.clone(), |object, name| object.attribute(name)),
    }
}

pub static METHOD_CALLER: TypeDef = TypeDef::new("operator.methodcaller", |members| {
    members.constructor(|args: Args| {
        let [name, positional @ ..] = args.positional else {
            return Err(type_error!("methodcaller needs at least one argument, the method name"));
        };
        let positional = positional.to_vec();
        let keywords = args.keywords.as_flattened().to_vec();
        Ok(Value::new(MethodCaller { name: name.clone(), positional, keywords }))
    });
    members.method("__call__", MethodCaller::call).unpacked();
});

struct MethodCaller {
    name: Value,
    positional: Vec<Value>,
    /// Names and values in turn.
    keywords: Vec<Value>,
}

payload!(MethodCaller: METHOD_CALLER, traces(name, positional, keywords));

impl MethodCaller {
    fn call(&self, object: &Value) -> Result<Value> {
        let name = self.name.to_name()?;
        let name = name.ok_or_else(|| type_error!("attribute name must be string, not '{}'", self.name.type_name()))?;
        object.attribute(&name)?.call_with(Args { positional: &self.positional, keywords: self.keywords.as_chunks().0 })
    }
}
