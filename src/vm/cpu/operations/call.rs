//! What the call instructions do before the callee runs.

use bytecode::Flags;
use smallvec::SmallVec;

use crate::cpu::frame;
use crate::object::class::TYPE;
use crate::prelude::*;
use crate::protocol::class_of;

pub type Positional = SmallVec<[Value; 8]>;
pub type Keywords = SmallVec<[[Value; 2]; 8]>;

/// The Python function that a callable comes down to.
pub struct PythonCall {
    pub function: Ref<Function>,
    /// What goes ahead of the arguments.
    pub receiver: Option<Value>,
    /// The new instance, if the callable is a class and the function its `__init__`.
    pub constructed: Option<Ref<Instance>>,
}

impl Type {
    /// Its `__init__`, if calling the class means no more than making a bare instance and calling that function.
    #[inline(always)]
    pub fn python_initializer(&self) -> Option<Ref<Function>> {
        let is_plain = !self.is_builtin() && self.traits().plain_new && !self.is_abstract.get();
        if !is_plain || self.metaclass().is_some_and(|metaclass| !metaclass.inherits(name!("__call__"), &TYPE)) {
            return None;
        }
        let init = self.lookup(name!("__init__"))?.into_exact::<Function>().ok()?;
        (!init.has(Flags::GENERATOR)).then_some(init)
    }
}

/// `first` is the first positional argument, which an unbound method has to check.
#[inline(always)]
pub fn resolve(callable: &Value, first: Option<&Value>) -> Option<PythonCall> {
    if let Some(function) = callable.exact_ref() {
        return Some(PythonCall { function, receiver: None, constructed: None });
    }
    if let Some(method) = callable.exact::<Method>() {
        let function = method.function.exact_ref()?;
        let receiver = method.receiver.clone().bound();
        let is_fit = receiver.is_some() || class_of(first?).is_subtype_of(method.class.exact()?);
        return is_fit.then_some(PythonCall { function, receiver, constructed: None });
    }
    let class = callable.exact::<Type>()?;
    let function = class.python_initializer()?;
    let instance = Instance::new(class);
    Some(PythonCall { function, receiver: Some(instance.to_value()), constructed: Some(instance) })
}

/// Calls anything. A Python function gets the only references to its arguments.
pub fn call(callable: Value, positional: &mut Positional, keywords: &[[Value; 2]]) -> Result<Value> {
    let Some(PythonCall { function, receiver, constructed }) = resolve(&callable, positional.first()) else {
        return callable.call_with(Args { positional, keywords });
    };
    drop(callable);
    if let Some(receiver) = receiver {
        positional.insert(0, receiver);
    }
    let result = frame::call_with_owned(function, positional, keywords)?;
    match constructed {
        Some(instance) => Instance::initialized(instance, &result),
        None => Ok(result),
    }
}

/// For all but functions and methods CPython gathers the keywords in a dict, from the last to the first.
#[inline]
pub fn order_keywords(callable: &Value, keywords: &mut Keywords) -> Result<()> {
    if keywords.len() < 2 || callable.tag() == Tag::Function { Ok(()) } else { pass_through_dict(callable, keywords) }
}

#[inline(never)]
fn pass_through_dict(callable: &Value, keywords: &mut Keywords) -> Result<()> {
    let takes_only_named = |function: &Function| !function.has(Flags::VARKEYWORDS);
    let is_unaffected = match callable.exact::<Type>() {
        Some(class) => class.lookup(name!("__init__")).is_some_and(|init| init.exact().is_some_and(takes_only_named)),
        None => callable.exact::<Method>().is_some_and(|method| method.function.tag() == Tag::Function),
    };
    if !is_unaffected {
        let all = Dict::new();
        keywords.drain(..).rev().try_for_each(|[name, value]| all.set(name, value))?;
        all.items().for_each(|(name, value)| keywords.push([name, value]));
    }
    Ok(())
}

/// The further positional arguments that `*sequence` stands for.
pub fn spread_sequence(callable: &Value, sequence: &Value) -> Result<Ref<Tuple>> {
    if let Some(items) = sequence.get_ref() {
        return Ok(items);
    } else if sequence.supports(name!("__iter__")) || sequence.is_sequence() {
        return sequence.to_tuple();
    }
    let function = callable.describe_callable();
    let found = sequence.type_name();
    Err(type_error!("{function} argument after * must be an iterable, not {found}"))
}

/// Adds what `**mapping` stands for. CPython passes all keywords through a dict, which gives them that order.
pub fn spread_mapping(callable: &Value, mapping: &Value, keywords: &mut Keywords) -> Result<()> {
    let mut all = mapping.get_ref::<Dict>().map_or_else(|| copy_mapping(callable, mapping), Ok)?;
    if all.len() == 0 && keywords.len() < 2 {
        return Ok(());
    } else if !keywords.is_empty() {
        all = all.copy()?;
    }
    for [name, value] in keywords.drain(..).rev() {
        if all.contains(&name)? {
            let function = callable.describe_callable();
            let name = name.str()?;
            return Err(type_error!("{function} got multiple values for keyword argument '{name}'"));
        }
        all.set(name, value)?;
    }
    budget::charge(all.len())?;
    all.items().for_each(|(name, value)| keywords.push([name, value]));
    Ok(())
}

fn copy_mapping(callable: &Value, mapping: &Value) -> Result<Ref<Dict>> {
    let Some(keys) = mapping.optional_attribute(name!("keys"))? else {
        let function = callable.describe_callable();
        return Err(type_error!("{function} argument after ** must be a mapping, not {}", mapping.type_name()));
    };
    let dict = Dict::new();
    for key in keys.call(&[])?.iter()? {
        let key = key?;
        dict.set(key.clone(), mapping.item(&key)?)?;
    }
    Ok(dict)
}
