//! A value as text: the `repr` of plain data, and for other objects what can be told without asking them.
//!
//! It reads payloads and calls no method. Addresses are left out, so that two runs show the same text.

use std::fmt::{self, Write};

use dashu_int::ops::BitTest;
use hashbrown::HashSet;

use crate::cpu::Generator;
use crate::limits::{MAX_SHOWN_LENGTH, MAX_SHOWN_NESTING, MAX_WHOLE_LENGTH};
use crate::object::ClosureCell;
use crate::object::class::descriptor::Member;
use crate::object::exception::ARGS_SLOT;
use crate::object::mapping::Set;
use crate::object::module::MODULE;
use crate::object::number::Complex;
use crate::object::sequence::Range;
use crate::object::text::ByteArray;
use crate::prelude::*;
use crate::protocol::Buffer;
use bytecode::literal;

/// How much of a value is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// About a line, with the attributes of the outermost object only.
    Brief,
    /// All of it up to a far limit, with the attributes of each object once.
    Whole,
}

pub fn show(value: &Value, detail: Detail) -> String {
    Printer::of(detail, |out| out.value(value))
}

pub fn name(name: &[u8]) -> String {
    Printer::of(Detail::Brief, |out| out.name(name))
}

/// `value` is the instance, or what it will be made from.
pub fn show_exception(class: &Value, value: &Value) -> String {
    Printer::of(Detail::Brief, |out| match (class.exact::<Type>(), value.exact::<Instance>()) {
        (Some(class), instance) if !instance.is_some_and(|it| it.own_class().is_subtype_of(class)) => {
            out.class_name(class)?;
            match value.tag() {
                Tag::None => out.write_str("()"),
                Tag::Tuple => out.value(value),
                _ => out.list("(", [value], ",)", Printer::value),
            }
        }
        _ => out.value(value),
    })
}

/// The first of a string's units: one more than can be shown.
fn start<T>(units: &[T], room: usize) -> &[T] {
    &units[..units.len().min(room + 1)]
}

/// Text that refuses to grow past its limit, which ends the walk through a large or deep value.
struct Printer {
    detail: Detail,
    text: String,
    /// The objects that are being shown, outermost first.
    open: Vec<Value>,
    /// The addresses of the instances whose attributes have been shown.
    opened: HashSet<usize>,
}

impl Write for Printer {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        let fitting = more.floor_char_boundary(self.room());
        self.text.push_str(&more[..fitting]);
        if fitting == more.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

impl Printer {
    fn of(detail: Detail, write: impl FnOnce(&mut Self) -> fmt::Result) -> String {
        let mut printer = Self { detail, text: String::new(), open: Vec::new(), opened: HashSet::new() };
        if write(&mut printer).is_ok() { printer.text } else { printer.text + "..." }
    }

    fn limit(&self) -> usize {
        match self.detail {
            Detail::Brief => MAX_SHOWN_LENGTH,
            Detail::Whole => MAX_WHOLE_LENGTH,
        }
    }

    fn room(&self) -> usize {
        self.limit() - self.text.len()
    }

    fn name(&mut self, name: &[u8]) -> fmt::Result {
        self.write_str(&literal::printable(start(name, self.room())))
    }

    fn class_name(&mut self, class: &Type) -> fmt::Result {
        match class.definition {
            Some(definition) => self.write_str(definition.short_name()),
            None => self.name(&class.name.get()),
        }
    }

    fn named(&mut self, kind: &str, name: &[u8]) -> fmt::Result {
        write!(self, "<{kind} ")?;
        self.name(name)?;
        self.write_str(">")
    }

    fn list<T>(
        &mut self,
        opening: &str,
        items: impl IntoIterator<Item = T>,
        closing: &str,
        mut write: impl FnMut(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        self.write_str(opening)?;
        for (index, item) in items.into_iter().enumerate() {
            self.write_str(if index == 0 { "" } else { ", " })?;
            write(self, item)?;
        }
        self.write_str(closing)
    }

    fn value(&mut self, value: &Value) -> fmt::Result {
        if let Some(text) = plain_data(value, self.limit()) {
            return self.write_str(&text);
        }
        if self.open.len() >= MAX_SHOWN_NESTING || self.open.iter().any(|outer| outer.is(value)) {
            return self.write_str(match value.tag() {
                Tag::List => "[...]",
                Tag::Tuple => "(...)",
                Tag::Dict => "{...}",
                _ => "...",
            });
        }
        self.open.push(value.clone());
        self.container(value).unwrap_or_else(|| self.object(value))?;
        self.open.pop();
        Ok(())
    }

    fn container(&mut self, value: &Value) -> Option<fmt::Result> {
        Some(if let Some(tuple) = value.exact::<Tuple>() {
            self.list("(", tuple.iter(), if tuple.len() == 1 { ",)" } else { ")" }, Self::value)
        } else if let Some(list) = value.exact::<List>() {
            self.list("[", list.items().iter(), "]", Self::value)
        } else if let Some(dict) = value.exact::<Dict>() {
            self.list("{", dict.items(), "}", |out, (key, value)| {
                out.value(&key)?;
                out.write_str(": ")?;
                out.value(&value)
            })
        } else if let Some(set) = value.exact::<Set>() {
            let opening = if set.is_frozen() { "frozenset([" } else { "set([" };
            self.list(opening, set.members().ok()?, "])", |out, member| out.value(&member))
        } else if let Some((name, items)) = native_container(value, self.room()) {
            self.list(&format!("{name}(["), items.iter(), "])", Self::value)
        } else if let Some(slice) = value.exact::<Slice>() {
            self.list("slice(", [&slice.start, &slice.stop, &slice.step], ")", Self::value)
        } else {
            self.list("<cell ", value.exact::<ClosureCell>()?.0.get().bound().as_ref(), ">", Self::value)
        })
    }

    fn object(&mut self, value: &Value) -> fmt::Result {
        if let Some(instance) = value.exact::<Instance>() {
            self.instance(instance)
        } else if let Some(class) = value.exact::<Type>() {
            match class.definition {
                Some(definition) => write!(self, "<type '{}'>", definition.name),
                None => self.named("class", &class.name.get()),
            }
        } else if let Some(function) = value.exact::<Function>() {
            self.named("function", &function.name.get())
        } else if let Some(native) = value.exact::<Native>() {
            self.named("built-in function", native.name.as_bytes())
        } else if let Some(method) = value.exact::<Method>() {
            self.method(method)
        } else if let Some(code) = value.exact::<Code>() {
            self.named("code object", &code.name)
        } else if let Some(generator) = value.exact::<Generator>() {
            self.named("generator object", &generator.code().name)
        } else {
            self.write_str("<")?;
            self.class_name(value.class())?;
            self.write_str(" object>")
        }
    }

    fn method(&mut self, method: &Method) -> fmt::Result {
        self.write_str("<method ")?;
        match (method.function.exact::<Function>(), method.native()) {
            (Some(function), _) => self.name(&function.name.get())?,
            (_, Some(native)) => self.write_str(native.name)?,
            _ => self.value(&method.function)?,
        }
        self.write_str(" of ")?;
        self.value(if method.receiver.is_unbound() { &method.class } else { &method.receiver })?;
        self.write_str(">")
    }

    fn instance(&mut self, instance: &Instance) -> fmt::Result {
        let class = instance.own_class();
        let is_a = |definition| class.mro().iter().any(|ancestor| ancestor.is_exactly(definition));
        if is_a(&MODULE)
            && let Some(name) = instance.get(name!("__name__"))
        {
            return self.list("<module ", [&name], ">", Self::value);
        }
        if let Some(arguments) = instance.slot(ARGS_SLOT).filter(|_| is_a(&BASE_EXCEPTION)) {
            self.class_name(class)?;
            return self.value(&arguments.get());
        }
        if let Some(inner) = instance.wrapped() {
            self.class_name(class)?;
            return self.list("(", [inner], ")", Self::value);
        }
        self.write_str("<")?;
        self.class_name(class)?;
        self.write_str(if instance.is_classic() { " instance" } else { " object" })?;
        // One link would bring in a whole graph, and each node of that once for every path to it.
        let is_opened = match self.detail {
            Detail::Brief => self.open.len() == 1,
            Detail::Whole => self.opened.insert(std::ptr::from_ref(instance).addr()),
        };
        if is_opened {
            self.attributes(slots(instance).into_iter())?;
            match instance.existing_dict() {
                Some(dict) => {
                    self.attributes(dict.items().filter_map(|(key, value)| Some((key.exact_ref()?, value))))?
                }
                None => {
                    let names = instance.shape().names().iter();
                    self.attributes(names.filter_map(|name| Some((name.clone(), instance.get(name)?))))?;
                }
            }
        }
        self.write_str(">")
    }

    fn attributes(&mut self, mut attributes: impl Iterator<Item = (Ref<Str>, Value)>) -> fmt::Result {
        attributes.try_for_each(|(name, value)| {
            self.write_str(" ")?;
            self.name(&name)?;
            self.write_str("=")?;
            self.value(&value)
        })
    }
}

/// The attributes that `__slots__` has declared and that are bound.
fn slots(instance: &Instance) -> Vec<(Ref<Str>, Value)> {
    let mut slots = Vec::new();
    for class in instance.own_class().mro().iter().filter(|class| class.layout.slots > 0 && !class.is_builtin()) {
        for (_, descriptor) in class.dict().items() {
            if let Some(member) = descriptor.exact::<Member>()
                && let Some(value) = instance.slot(member.slot).and_then(|field| field.get().bound())
            {
                slots.push((member.slot, member.name.clone(), value));
            }
        }
    }
    slots.sort_by_key(|&(slot, ..)| slot);
    slots.into_iter().map(|(_, name, value)| (name, value)).collect()
}

/// The `repr` of a value that holds no others, or enough of it to fill the limit.
fn plain_data(value: &Value, limit: usize) -> Option<String> {
    Some(match value.tag() {
        Tag::Unbound => "<unbound>".into(),
        Tag::None => "None".into(),
        Tag::NotImplemented => "NotImplemented".into(),
        Tag::Ellipsis => "Ellipsis".into(),
        Tag::Bool => if value.as_bool()? { "True" } else { "False" }.into(),
        Tag::Int => value.exact_int()?.to_string(),
        Tag::Float => literal::float_repr(value.exact_float()?),
        Tag::Str => literal::str_repr(start(value.exact::<Str>()?, limit)),
        Tag::Unicode => literal::unicode_repr(start(value.exact::<Unicode>()?, limit)),
        Tag::Long => match &value.exact::<Long>()?.0 {
            huge if huge.bit_len() > 4 * limit => format!("<long of {} bits>", huge.bit_len()),
            number => format!("{number}L"),
        },
        _ if let Some(number) = value.exact::<Complex>() => literal::complex_repr(number.real, number.imaginary),
        _ if let Some(range) = value.exact::<Range>() => range.repr(),
        _ => {
            let mut text = String::new();
            let array = value.exact::<ByteArray>()?;
            array.read(&mut |bytes| text = format!("bytearray(b{})", literal::str_repr(start(bytes, limit))));
            text
        }
    })
}

/// The type's name and the first items of a container that a native module defines.
fn native_container(value: &Value, count: usize) -> Option<(&'static str, Vec<Value>)> {
    let definition = value.class().definition?;
    Some((definition.short_name(), definition.first_items?(value, count)?))
}
