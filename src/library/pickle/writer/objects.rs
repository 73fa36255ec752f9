//! Pickles what has no instruction of its own: classes and functions by name, and instances by a recipe.

use super::{Writer, is_shared};
use crate::pickle::opcode::*;
use crate::pickle::{PICKLING_ERROR, import, registry};
use vm::import::import_module;
use vm::native::Role;
use vm::prelude::*;
use vm::protocol::class_of;

impl Writer<'_> {
    fn tables(&mut self) -> Result<[Ref<Dict>; 2]> {
        let table = |name| registry(name)?.get_ref().ok_or_else(|| type_error!("copy_reg.{name} must be a dict"));
        let tables = match self.tables.take() {
            Some(tables) => tables,
            None => [table(name!("dispatch_table"))?, table(name!("_extension_registry"))?],
        };
        Ok(self.tables.insert(tables).clone())
    }

    pub(super) fn save_object(&mut self, object: &Value, is_shared: bool) -> Result<()> {
        if object.is_classic_instance() {
            return self.save_classic_instance(object, is_shared);
        }
        let is_function =
            object.holds::<Function>() || object.exact::<Native>().is_some_and(|it| it.role == Role::Function);
        if is_function || object.exact::<Type>().is_some_and(|class| class.metaclass().is_none()) {
            return self.save_global(object, None);
        } else if self.save_persistent(&self.pickler.instance_persistent_id, object)? {
            return Ok(());
        }
        let [reducers, _] = self.tables()?;
        let (reducer, argument) = match reducers.get(&object.class().into())? {
            Some(reducer) => (reducer, Some(object.clone())),
            None if object.holds::<Type>() => return self.save_global(object, None),
            None => match object.optional_attribute(name!("__reduce_ex__"))? {
                Some(reducer) => (reducer, Some(self.pickler.protocol.into())),
                None => (object.attribute(name!("__reduce__"))?, None),
            },
        };
        let recipe = reducer.call(argument.as_slice())?;
        if recipe.holds::<Str>() {
            return self.save_global(object, Some(recipe));
        }
        match Recipe::parse(&recipe) {
            Ok(recipe) => self.save_recipe(object, recipe),
            Err((part, demand)) => Err(pickling_error!("{part} returned by {} must {demand}", reducer.str()?)),
        }
    }

    fn save_recipe(&mut self, object: &Value, recipe: Recipe) -> Result<()> {
        let Recipe { callable, arguments, listed, state, items, pairs } = recipe;
        if self.pickler.protocol >= 2
            && callable.optional_attribute(name!("__name__"))?.is_some_and(|name| name.spells("__newobj__"))
        {
            self.save_new_object(object, listed)?;
        } else {
            self.save(callable)?;
            self.save(arguments)?;
            self.out.push(REDUCE);
        }
        match self.memo_number(object)? {
            Some(number) => {
                self.out.push(POP);
                self.recall(number);
            }
            None => self.memoize(object, is_shared(object) || state.is_some_and(|state| !state.holds::<Dict>()))?,
        }
        items.map_or(Ok(()), |items| self.save_items(items))?;
        pairs.map_or(Ok(()), |pairs| self.save_pairs(pairs))?;
        state.map_or(Ok(()), |state| self.save(state).map(|()| self.out.push(BUILD)))
    }

    fn save_new_object(&mut self, object: &Value, arguments: &[Value]) -> Result<()> {
        let (class, arguments) =
            arguments.split_first().ok_or_else(|| pickling_error!("__newobj__ arglist is empty"))?;
        if class.optional_attribute(name!("__new__"))?.is_none() {
            return Err(pickling_error!("args[0] from __newobj__ args has no __new__"));
        } else if !object.optional_attribute(name!("__class__"))?.is_some_and(|own| own.is(class)) {
            return Err(pickling_error!("args[0] from __newobj__ args has the wrong class"));
        }
        self.save(class)?;
        self.save(&Tuple::from_slice(arguments).into())?;
        self.out.push(NEW_OBJECT);
        Ok(())
    }

    fn save_classic_instance(&mut self, object: &Value, is_shared: bool) -> Result<()> {
        let class = class_of(object);
        let get_arguments = object.optional_attribute(name!("__getinitargs__"))?;
        if get_arguments.is_some() {
            self.keep_alive()?;
        }
        self.out.push(MARK);
        if self.is_binary {
            self.save(&class.to_value())?;
        }
        if let Some(method) = get_arguments {
            let arguments = method.call(&[])?;
            arguments.iter()?.try_for_each(|argument| self.save(&argument?))?;
        }
        if self.is_binary {
            self.out.push(OBJECT);
        } else {
            self.emit_name(INSTANCE, &module_of(&class.to_value())?, &class.name.get().into())?;
        }
        let method = object.optional_attribute(name!("__getstate__"))?;
        let state = method.as_ref().map_or_else(|| object.attribute(name!("__dict__")), |method| method.call(&[]))?;
        self.memoize(object, is_shared || !state.holds::<Dict>())?;
        if method.is_some() {
            self.keep_alive()?;
        }
        self.save(&state).map(|()| self.out.push(BUILD))
    }

    /// `pickle` keeps a list of temporary objects in its memo, and that entry takes up a number.
    fn keep_alive(&self) -> Result<()> {
        let memo = self.pickler.memo.get();
        if self.is_python { memo.set(memo.to_value().id().into(), Vec::<Value>::new().into()) } else { Ok(()) }
    }

    fn emit_name(&mut self, opcode: u8, module: &Value, name: &Value) -> Result<()> {
        self.emit_line(opcode, &Str::concat(&[&module.str()?, b"\n", &name.str()?]));
        Ok(())
    }

    fn save_global(&mut self, object: &Value, name: Option<Value>) -> Result<()> {
        let name = name.map_or_else(|| object.attribute(name!("__name__")), Ok)?;
        let (module, text) = (module_of(object)?, name.str()?);
        let found = import(&module).catch(&EXCEPTION)?.map(|module| module.optional_attribute(&text)).transpose()?;
        let problem = match found {
            None | Some(None) if self.is_python => Some(format!("it's not found as {}.{text}", module.str()?)),
            None => Some(format!("import of module {} failed", module.str()?)),
            Some(None) => Some(format!("attribute lookup {}.{text} failed", module.str()?)),
            Some(Some(found)) if found.is(object) => None,
            Some(Some(_)) => Some(format!("it's not the same object as {}.{text}", module.str()?)),
        };
        if let Some(problem) = problem {
            let shown = if self.is_python { object.repr()? } else { object.str()? };
            return Err(pickling_error!("Can't pickle {shown}: {problem}"));
        }
        let code = if self.pickler.protocol >= 2 { self.tables()?[1].get(&(&module, &name).into())? } else { None };
        match code.map(|code| code.to_i32()).transpose()? {
            Some(code @ 1..=0xff) => self.emit(EXTENSION1, &code.to_le_bytes()[..1]),
            Some(code @ 1..=0xffff) => self.emit(EXTENSION2, &code.to_le_bytes()[..2]),
            Some(code @ 1..) => self.emit(EXTENSION4, &code.to_le_bytes()),
            Some(code) => {
                return Err(pickling_error!("Can't pickle {}: extension code {code} is out of range", object.str()?));
            }
            None => {
                self.emit_name(GLOBAL, &module, &name)?;
                self.memoize(object, true)?;
            }
        }
        Ok(())
    }
}

/// What `__reduce__` gives.
struct Recipe<'a> {
    callable: &'a Value,
    arguments: &'a Value,
    /// The items of `arguments`.
    listed: &'a [Value],
    state: Option<&'a Value>,
    items: Option<&'a Value>,
    pairs: Option<&'a Value>,
}

impl<'a> Recipe<'a> {
    /// The error is the part that is wrong, and what it must be.
    fn parse(recipe: &'a Value) -> Result<Self, (&'static str, String)> {
        let parts = recipe.get::<Tuple>().ok_or_else(|| ("Value", "be string or tuple".to_owned()))?;
        let ([callable, arguments, rest @ ..], ..=5) = (&**parts, parts.len()) else {
            return Err(("tuple", "contain 2 through 5 elements".to_owned()));
        };
        let listed = arguments.get::<Tuple>().ok_or_else(|| ("Second element of tuple", "be a tuple".to_owned()))?;
        let [state, items, pairs] = [0, 1, 2].map(|position| rest.get(position).and_then(Value::unless_none));
        for (title, part) in [("Fourth element of tuple", items), ("Fifth element of tuple", pairs)] {
            if let Some(part) = part.filter(|part| !part.is_iterator()) {
                return Err((title, format!("be an iterator, not {}", part.type_name())));
            }
        }
        Ok(Self { callable, arguments, listed, state, items, pairs })
    }
}

/// Its `__module__`, or else a module that has it under its name.
fn module_of(object: &Value) -> Result<Value> {
    if let Some(module) = object.optional_attribute(name!("__module__"))?.filter(|module| !module.is_none()) {
        return Ok(module);
    }
    let modules = import_module("sys")?.attribute(name!("modules"))?;
    let name = object.optional_attribute(name!("__name__"))?.and_then(|name| name.get_ref::<Str>());
    if let (Some(modules), Some(name)) = (modules.get::<Dict>(), name) {
        for (key, module) in modules.items().filter(|(key, _)| !key.spells("__main__")) {
            if module.optional_attribute(&name)?.is_some_and(|found| found.is(object)) {
                return Ok(key);
            }
        }
    }
    Ok("__main__".into())
}
