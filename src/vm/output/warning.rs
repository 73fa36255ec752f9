//! Warnings: the module `_warnings`, and the way in for native code.

use super::uncaught::{escaped, escaped_lines};
use super::{printing, sources};
use crate::cpu;
use crate::import::imported;
use crate::prelude::*;
use crate::sys;

/// What holds until the module `warnings` is imported, and what that module starts from.
struct Defaults {
    /// The list that was last in use.
    filters: Field,
    once_registry: Ref<Dict>,
}

impl Default for Defaults {
    fn default() -> Self {
        let ignored = [&DEPRECATION_WARNING, &PENDING_DEPRECATION_WARNING, &IMPORT_WARNING, &BYTES_WARNING];
        let filters: [Value; _] = ignored.map(|category| (name!("ignore"), (), category.value(), (), 0).into());
        Self { filters: Field::new(Vec::from(filters).into()), once_registry: Dict::new() }
    }
}

/// Where a warning is said to come from.
struct Place {
    filename: Value,
    line: i64,
    module: Option<Value>,
    /// The warnings that the module has had, or `None`.
    registry: Value,
}

pub fn define(members: &mut Members) {
    members.constant("filters", state::<Defaults>().filters.get());
    members.constant("once_registry", state::<Defaults>().once_registry.clone());
    members.constant("default_action", name!("default"));
    members.function("warn", warn_from_python).keywords(&["message", "category", "stacklevel"]);
    let explicit =
        |message: &Value, category: &Value, filename, line: i32, module, registry: Option<Value>, _: Option<Value>| {
            issue(
                message,
                category,
                Place { filename, line: line.into(), module, registry: registry.unwrap_or_default() },
            )
        };
    let keywords = &["message", "category", "filename", "lineno", "module", "registry", "module_globals"];
    members.function("warn_explicit", explicit).keywords(keywords);
}

/// Fails if a filter turns the warning into an error.
pub fn warn(category: &'static TypeDef, message: &str) -> Result<()> {
    issue(&message.into(), &category.value(), Place::of_caller(0)?)
}

/// Like [`warn`], about a line of a file.
pub(crate) fn warn_at(category: &'static TypeDef, message: &str, filename: &[u8], line: u32) -> Result<()> {
    let place = Place { filename: filename.into(), line: line.into(), module: None, registry: Value::NONE };
    issue(&message.into(), &category.value(), place)
}

fn warn_from_python(message: &Value, category: Option<Value>, stack_level: Option<i64>) -> Result<()> {
    let given = category.filter(|category| !category.is_none()).unwrap_or_else(|| USER_WARNING.value());
    let category = if message.is_a(&WARNING) { message.class().to_value() } else { given };
    if !category.is_subclass(&WARNING.value())? {
        return Err(value_error!("category is not a subclass of Warning"));
    }
    issue(message, &category, Place::of_caller(semantics::count(stack_level.unwrap_or(1)).saturating_sub(1))?)
}

impl Place {
    fn of_caller(depth: usize) -> Result<Self> {
        let (globals, line) = match cpu::frame_at(depth) {
            Some(frame) => {
                (frame.attribute(name!("f_globals"))?.get_ref(), frame.attribute(name!("f_lineno"))?.to_i64()?)
            }
            None => (None, 1),
        };
        let globals = globals.unwrap_or_else(|| sys::dict().to_ref());
        let registry = globals.get_name(name!("__warningregistry__")).unwrap_or_else(|| Dict::new().into());
        globals.set_name(name!("__warningregistry__"), registry.clone());
        let module = globals.get_name(name!("__name__")).unwrap_or_else(|| "<string>".into());
        let filename = match globals.get_name(name!("__file__")).and_then(|file| file.get_ref::<Str>()) {
            Some(file) if file.ends_with(b".pyc") || file.ends_with(b".pyo") => file[..file.len() - 1].into(),
            Some(file) => file.into(),
            None if module.spells("__main__") => program_name().unwrap_or_else(|| module.clone()),
            None => module.clone(),
        };
        Ok(Self { filename, line, module: Some(module), registry })
    }

    fn module(&self) -> Result<Value> {
        let from_file = || {
            let file = self.filename.str()?;
            Ok(if file.is_empty() { "<unknown>".into() } else { file.strip_suffix(b".py").unwrap_or(&file).into() })
        };
        self.module.clone().map_or_else(from_file, Ok)
    }
}

fn program_name() -> Option<Value> {
    let first = sys::dict().get_name(name!("argv"))?.get::<List>()?.iter().next();
    first.filter(|name| !name.spells(""))
}

/// An attribute of the module `warnings`, which programs replace to change what is shown.
fn setting(name: &Str) -> Result<Option<Value>> {
    imported(name!("warnings")).map_or(Ok(None), |module| module.optional_attribute(name))
}

fn issue(message: &Value, category: &Value, place: Place) -> Result<()> {
    let registry = place.registry.unless_none().map(|registry| registry.get_ref::<Dict>());
    let registry =
        registry.map(|dict| dict.ok_or_else(|| type_error!("'registry' must be a dict or None"))).transpose()?;
    let (text, category, instance) = if message.is_a(&WARNING) {
        (message.str()?.into(), message.class().to_value(), message.clone())
    } else {
        (message.clone(), category.clone(), category.call(std::slice::from_ref(message))?)
    };
    let key: Value = (&text, &category, place.line).into();
    if let Some(seen) = registry.as_ref().map(|registry| registry.get(&key)).transpose()?.flatten()
        && seen.is_true()?
    {
        return Ok(());
    }
    let action = action_for(&text, &category, &place)?;
    let registry = registry.as_deref();
    if !matches!(&**action, b"always" | b"error") {
        note(registry, key)?;
    }
    let is_repeat = match &**action {
        b"error" => return Err(Error::new(category, instance)),
        b"ignore" => return Ok(()),
        b"always" | b"default" => false,
        b"module" => note(registry, (&text, &category).into())?,
        b"once" => {
            let shared = setting(name!("onceregistry"))?.and_then(|shared| shared.get_ref());
            let shared = shared.unwrap_or_else(|| state::<Defaults>().once_registry.clone());
            note(Some(registry.unwrap_or(&shared)), (&text, &category).into())?
        }
        _ => return Err(runtime_error!("Unrecognized action ({action}) in warnings.filters")),
    };
    match setting(name!("showwarning"))? {
        _ if is_repeat => Ok(()),
        Some(show) => show.call(&[instance, category, place.filename, place.line.into()]).map(drop),
        None => show(&text, &category, &place),
    }
}

/// Enters a warning in a registry, and says whether it was there already.
fn note(registry: Option<&Dict>, key: Value) -> Result<bool> {
    let Some(registry) = registry else { return Ok(false) };
    let was_seen = registry.get(&key)?.map_or(Ok(false), |seen| seen.is_true())?;
    registry.set(key, true.into())?;
    Ok(was_seen)
}

/// The action of the first filter that matches.
fn action_for(text: &Value, category: &Value, place: &Place) -> Result<Ref<Str>> {
    let latest = &state::<Defaults>().filters;
    if let Some(filters) = setting(name!("filters"))? {
        latest.set(filters);
    }
    let filters = latest.get().get_ref::<List>();
    let matches = |pattern: &Value, subject: Value| {
        pattern.unless_none().map_or(Ok(true), |pattern| pattern.call_method(name!("match"), &[subject])?.is_true())
    };
    for (index, filter) in filters.ok_or_else(|| value_error!("_warnings.filters must be a list"))?.iter().enumerate() {
        budget::charge(1)?;
        let Some([action, message, class, module, line]) = filter.get::<Tuple>().map(|filter| &filter[..]) else {
            return Err(value_error!("_warnings.filters item {index} isn't a 5-tuple"));
        };
        if category.is_subclass(class)?
            && [0, place.line].contains(&line.to_i64()?)
            && matches(message, text.clone())?
            && matches(module, place.module()?)?
        {
            return action.str();
        }
    }
    setting(name!("defaultaction"))?.map_or_else(|| Ok(name!("default").to_ref()), |action| action.str())
}

fn show(text: &Value, category: &Value, place: &Place) -> Result<()> {
    let filename = place.filename.str()?;
    let name = category.attribute(name!("__name__"))?.str()?;
    let heading = [&filename[..], format!(":{}: ", place.line).as_bytes(), &name, b": "].concat();
    let mut out = [escaped(&heading), escaped_lines(&text.str()?), b"\n".to_vec()].concat();
    if let Some(line) = sources::line(&sources::text(&filename).unwrap_or_default(), place.line) {
        out.extend([b"  ", &escaped(line)[..], b"\n"].concat());
    }
    printing::write_error(&out);
    Ok(())
}
