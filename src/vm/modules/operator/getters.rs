//! `attrgetter`, `itemgetter` and `methodcaller`.

use crate::vm::object::sequence::TUPLE;
use crate::vm::prelude::*;

/// What `get` gives for the one key, or a tuple of that for several.
#[inline]
fn get_each<K>(keys: &[K], get: impl Fn(&K) -> Result<Value>) -> Result<Value> {
    if let [only] = keys {
        return get(only);
    }
    budget::charge(keys.len())?;
    Tuple::try_new(keys.iter().map(get))
}

fn require_any<'a>(keys: &'a [Value], getter: &str) -> Result<&'a [Value]> {
    if keys.is_empty() { Err(type_error!("{getter} expected 1 arguments, got 0")) } else { Ok(keys) }
}

pub static ITEM_GETTER: TypeDef = TypeDef::new("operator.itemgetter", |members| {
    members.constructor(|keys: &[Value]| {
        require_any(keys, "itemgetter").map(|keys| Value::new(ItemGetter(keys.to_vec())))
    });
    members.method("__call__", ItemGetter::call).unpacked();
});

pub struct ItemGetter(Vec<Value>);

payload!(ItemGetter: ITEM_GETTER, traces(0));

impl ItemGetter {
    fn call(&self, object: &Value) -> Result<Value> {
        get_each(&self.0, |key| object.item(key))
    }

    /// What it gets from a named tuple, whose fields are properties with such getters.
    #[inline]
    pub fn field_of(&self, object: &Value) -> Option<Value> {
        let ([key], items) = (&self.0[..], object.get::<Tuple>()?) else { return None };
        let item = items.get(usize::try_from(key.exact_int()?).ok()?)?;
        object.class().inherits(name!("__getitem__"), &TUPLE).then(|| item.clone())
    }
}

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
        let (positional, keywords) = (positional.to_vec(), args.keywords.as_flattened().to_vec());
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
