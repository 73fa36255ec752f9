//! `thread._local`: an object that has other attributes in each thread.

use std::cell::RefCell;
use std::collections::BTreeMap;

use vm::memory::Weak;
use vm::object::class::{OBJECT, attribute_name};
use vm::prelude::*;
use vm::protocol::missing_attribute;
use vm::thread::{self, ThreadId};

pub static LOCAL: TypeDef = TypeDef::new("thread._local", define).weak().subclassable();

struct Local {
    /// Each thread's attributes, by its number.
    dicts: Ref<Dict>,
    /// What `__init__` gets in each thread. The keywords alternate with their values.
    positional: Ref<Tuple>,
    keywords: Ref<Tuple>,
}

payload!(Local: LOCAL, traces(dicts, positional, keywords));

/// For each thread but the main one, the `dicts` in which it has an entry.
#[derive(Default)]
struct Users(RefCell<BTreeMap<ThreadId, Vec<Weak>>>);

/// Drops the attributes of the running thread, which is ending.
pub fn forget_thread() {
    let thread = thread::identity();
    let used = state::<Users>().0.borrow_mut().remove(&thread);
    for dicts in used.iter().flatten().filter_map(|dicts| dicts.upgrade()?.exact_ref::<Dict>()) {
        _ = dicts.remove(&thread.into());
    }
}

impl Local {
    fn add_thread(&self) -> Result<Ref<Dict>> {
        let (thread, dict) = (thread::identity(), Dict::new());
        self.dicts.set(thread.into(), dict.to_value())?;
        if thread != thread::MAIN {
            let users = state::<Users>();
            let mut users = users.0.borrow_mut();
            let used = users.entry(thread).or_default();
            if used.len() == used.capacity() {
                used.retain(Weak::is_alive);
                used.reserve(used.len());
            }
            used.extend(Weak::new(&self.dicts.to_value()));
        }
        Ok(dict)
    }
}

/// The running thread's attributes. Its first look at them calls `__init__`.
fn attributes(this: &This<Local>) -> Result<Ref<Dict>> {
    let thread = Value::from(thread::identity());
    if let Some(dict) = this.dicts.get(&thread)?.and_then(|dict| dict.exact_ref()) {
        return Ok(dict);
    }
    let dict = this.add_thread()?;
    let class = this.value.class().to_ref();
    if let Some(init) = class.lookup(name!("__init__")).filter(|_| !class.inherits(name!("__init__"), &OBJECT))
        && let Err(error) =
            init.call_on(this.value, Args { positional: &this.positional, keywords: this.keywords.as_chunks().0 })
    {
        this.dicts.remove(&thread)?;
        return Err(error);
    }
    Ok(dict)
}

fn new(args: Args) -> Result<Value> {
    let class = LOCAL.get().checked_for_new(args.positional.first())?;
    let args = args.skip(1);
    if !args.is_empty() && class.inherits(name!("__init__"), &OBJECT) {
        return Err(type_error!("Initialization arguments are not supported"));
    }
    let [positional, keywords] = [args.positional, args.keywords.as_flattened()].map(Tuple::from_slice);
    let local = Local { dicts: Dict::new(), positional, keywords };
    local.add_thread()?;
    Ok(class.wrap(Value::new(local)))
}

fn read(this: This<Local>, name: &Value) -> Result<Value> {
    let (name, dict) = (attribute_name(name)?, attributes(&this)?);
    if **name == *b"__dict__" {
        return Ok(dict.into());
    }
    let is_overridden = this.value.class().lookup(&name).is_some_and(|found| found.is_data_descriptor());
    match dict.get_name(&name).filter(|_| !is_overridden) {
        Some(own) => Ok(own),
        None => this.value.generic_attribute(&name)?.ok_or_else(|| missing_attribute(this.value, &name)),
    }
}

/// `None` deletes.
fn write(this: This<Local>, name: &Value, value: Option<Value>) -> Result<()> {
    let (name, dict) = (attribute_name(name)?, attributes(&this)?);
    if **name == *b"__dict__" {
        return Err(attribute_error!("'{}' object attribute '__dict__' is read-only", this.value.type_name()));
    } else if this.value.class().lookup(&name).is_some_and(|found| found.intercepts_writes()) {
        return this.value.write_generic_attribute(&name, value);
    }
    match value {
        Some(value) => dict.set_name(&name.interned(), value),
        None => drop(dict.remove_name(&name).ok_or_else(|| ATTRIBUTE_ERROR.error(&*name))?),
    }
    Ok(())
}

fn define(members: &mut Members) {
    members.function("__new__", new);
    members.method("__getattribute__", read);
    members.method("__setattr__", |this: This<Local>, name: &Value, value: Value| write(this, name, Some(value)));
    members.method("__delattr__", |this: This<Local>, name: &Value| write(this, name, None));
}
