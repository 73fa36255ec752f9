//! Values to JSON text. Unlike CPython's, this encoder also indents and sorts keys, for the embedded `json`.

use super::string;
use vm::object::number::float_text::float_repr;
use vm::prelude::*;

pub static ENCODER: TypeDef = TypeDef::new("_json.Encoder", define);

const PLACE: &str = " while encoding a JSON object";

/// The options of a `JSONEncoder`.
struct Encoder {
    checks_cycles: bool,
    default: Field,
    /// What quotes a string, or `None` for this module's own function.
    quote: Field,
    indent: Option<usize>,
    key_separator: Field,
    item_separator: Field,
    sorts_keys: bool,
    skips_keys: bool,
    allows_nan: bool,
}

payload!(Encoder: ENCODER, traces(default, quote, key_separator, item_separator));

fn define(members: &mut Members) {
    members.constructor(Encoder::of);
    members.method("__call__", Encoder::encode).keywords(&["obj", "_current_indent_level"]);
}

impl Encoder {
    fn of(args: &[Value]) -> Result<Value> {
        let [markers, default, quote, indent, key_separator, item_separator, sorts_keys, skips_keys, allows_nan] = args
        else {
            return Err(type_error!("make_encoder() takes exactly 9 arguments ({} given)", args.len()));
        };
        if !markers.is_none() && !markers.holds::<Dict>() {
            return Err(type_error!("make_encoder() argument 1 must be dict or None, not {}", markers.type_name()));
        }
        let is_own = quote.exact::<Native>().is_some_and(|native| native.name == "encode_basestring_ascii");
        Ok(Value::new(Self {
            checks_cycles: !markers.is_none(),
            default: default.clone().into(),
            quote: if is_own { Value::NONE } else { quote.clone() }.into(),
            indent: indent.unless_none().map(Value::to_index).transpose()?.map(semantics::count),
            key_separator: key_separator.clone().into(),
            item_separator: item_separator.clone().into(),
            sorts_keys: sorts_keys.is_true()?,
            skips_keys: skips_keys.is_true()?,
            allows_nan: allows_nan.is_true()?,
        }))
    }

    /// Gives pieces that join to the text.
    fn encode(&self, value: &Value, level: i64) -> Result<Vec<Value>> {
        let level = semantics::count(level);
        let mut writer = Writer { options: self, pieces: Vec::new(), bytes: Vec::new(), enclosing: Vec::new(), level };
        writer.value(value)?;
        writer.pieces.push(writer.bytes.into());
        Ok(writer.pieces)
    }
}

struct Writer<'a> {
    options: &'a Encoder,
    pieces: Vec<Value>,
    /// The text since the last piece that was no `str`.
    bytes: Vec<u8>,
    /// The ids of the values that are being written.
    enclosing: Vec<i64>,
    level: usize,
}

impl Writer<'_> {
    fn piece(&mut self, piece: Value) -> Result<()> {
        match piece.exact::<Str>() {
            Some(text) => {
                budget::charge_bytes(text.len())?;
                self.bytes.extend_from_slice(text);
            }
            None => {
                self.pieces.extend([self.bytes[..].into(), piece]);
                self.bytes.clear();
            }
        }
        Ok(())
    }

    fn string(&mut self, text: &Value) -> Result<()> {
        match self.options.quote.get().unless_none() {
            Some(quote) => self.piece(quote.call(std::slice::from_ref(text))?),
            None => string::quote(text, &mut self.bytes),
        }
    }

    /// Writes `None`, a truth value or a number, and tells whether it was one.
    fn word(&mut self, value: &Value) -> Result<bool> {
        if value.is_none() {
            self.bytes.extend(b"null");
        } else if let Some(truth) = value.as_bool() {
            self.bytes.extend(if truth { "true" } else { "false" }.bytes());
        } else if let Some(number) = value.exact_int() {
            self.bytes.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        } else if value.is_integer() {
            self.piece(value.str()?.into())?;
        } else if let Some(number) = value.unwrapped().exact_float() {
            let text = match number {
                _ if number.is_finite() => &float_repr(number),
                _ if !self.options.allows_nan => {
                    return Err(value_error!("Out of range float values are not JSON compliant"));
                }
                f64::INFINITY => "Infinity",
                f64::NEG_INFINITY => "-Infinity",
                _ => "NaN",
            };
            self.bytes.extend(text.bytes());
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn value(&mut self, value: &Value) -> Result<()> {
        budget::charge(1)?;
        if value.is_string() {
            return self.string(value);
        } else if self.word(value)? {
            return Ok(());
        }
        if self.options.checks_cycles {
            budget::charge_bytes(self.enclosing.len())?;
            if self.enclosing.contains(&value.id()) {
                return Err(value_error!("Circular reference detected"));
            }
        }
        self.enclosing.push(value.id());
        budget::recurse(PLACE, || {
            if value.holds::<Dict>() {
                self.object(value)
            } else if value.holds::<List>() || value.holds::<Tuple>() {
                self.entries(*b"[]", value.iter()?, Self::value)
            } else {
                self.value(&self.options.default.get().call(std::slice::from_ref(value))?)
            }
        })?;
        self.enclosing.pop();
        Ok(())
    }

    fn object(&mut self, dict: &Value) -> Result<()> {
        let mut keys = dict.clone();
        if self.options.sorts_keys {
            keys = keys.to_vec()?.into();
            keys.call_method(name!("sort"), &[])?;
        }
        let skips_keys = self.options.skips_keys;
        let is_skipped = |key: &Value| {
            let is_number = key.is_integer() || key.unwrapped().exact_float().is_some();
            skips_keys && !(key.is_string() || key.is_none() || is_number)
        };
        self.entries(*b"{}", keys.iter()?.filter(|key| !key.as_ref().is_ok_and(is_skipped)), |this, key| {
            this.key(key)?;
            this.piece(this.options.key_separator.get())?;
            this.value(&dict.item(key)?)
        })
    }

    fn key(&mut self, key: &Value) -> Result<()> {
        if key.is_string() {
            return self.string(key);
        }
        let start = self.bytes.len();
        if !self.word(key)? {
            return Err(type_error!("keys must be a string"));
        }
        let word = self.bytes.split_off(start);
        self.string(&word.into())
    }

    fn entries(
        &mut self,
        [opener, closer]: [u8; 2],
        entries: impl Iterator<Item = Result<Value>>,
        write: impl Fn(&mut Self, &Value) -> Result<()>,
    ) -> Result<()> {
        let mut is_empty = true;
        self.bytes.push(opener);
        self.level = self.level.saturating_add(1);
        for entry in entries {
            if !std::mem::take(&mut is_empty) {
                self.piece(self.options.item_separator.get())?;
            }
            self.start_line()?;
            write(self, &entry?)?;
        }
        self.level -= 1;
        if !is_empty {
            self.start_line()?;
        }
        self.bytes.push(closer);
        Ok(())
    }

    fn start_line(&mut self) -> Result<()> {
        let Some(width) = self.options.indent.map(|indent| indent.saturating_mul(self.level)) else { return Ok(()) };
        budget::reserve::<u8>(width)?;
        budget::charge_bytes(width)?;
        self.bytes.push(b'\n');
        self.bytes.resize(self.bytes.len() + width, b' ');
        Ok(())
    }
}
