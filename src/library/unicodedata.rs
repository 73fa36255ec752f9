//! `unicodedata`: the Unicode database in version 5.2, and as `ucd_3_2_0` the characters that version 3.2 had.

use semantics::unicode::{self, Record, Version};
use unicode_normalization::UnicodeNormalization;
use vm::prelude::*;

static DATABASE: TypeDef = TypeDef::new("unicodedata.UCD", define_database);

/// No character's decomposition is longer.
const MOST_EXPANSION: usize = 18;

type Property = fn(&Record) -> Value;
type OptionalProperty = fn(Version, u32) -> Option<Value>;

struct Database(Version);

payload!(Database: DATABASE);

pub fn define(members: &mut Members) {
    members.class(&DATABASE);
    members.constant("ucd_3_2_0", Value::new(Database(Version::V3_2)));
    // The functions are the methods of the current database.
    let current = Value::new(Database(Version::V5_2));
    for (name, _) in DATABASE.get().dict().items() {
        let Some(name) = name.exact::<Str>().filter(|name| !name.starts_with(b"__")) else { continue };
        members.dict().set_name(name, current.attribute(name).unwrap_or_default());
    }
}

fn define_database(members: &mut Members) {
    members.getter("unidata_version", |this: &Database| if this.0 == Version::V3_2 { "3.2.0" } else { "5.2.0" });
    let properties: [(_, Property); 5] = [
        ("category", |record| format!("{:?}", record.category).into()),
        ("bidirectional", |record| record.direction.map(|class| format!("{class:?}")).unwrap_or_default().into()),
        ("east_asian_width", |record| format!("{:?}", record.width).into()),
        ("combining", |record| record.combining_class.into()),
        ("mirrored", |record| u8::from(record.is_mirrored).into()),
    ];
    for (name, property) in properties {
        members.method(name, move |this: &Database, text: &Unicode| Ok(property(this.0.record(only_point(text)?))));
    }
    let optional_properties: [(_, _, OptionalProperty); 4] = [
        ("decimal", "not a decimal", |version, point| version.record(point).decimal.map(Value::from)),
        ("digit", "not a digit", |version, point| version.record(point).digit.map(Value::from)),
        ("numeric", "not a numeric character", |version, point| version.record(point).numeric.map(Value::from)),
        ("name", "no such name", |version, point| version.name(point).map(Value::from)),
    ];
    for (name, lack, property) in optional_properties {
        members.method(name, move |this: &Database, text: &Unicode, default: Option<Value>| {
            property(this.0, only_point(text)?).or(default).ok_or_else(|| VALUE_ERROR.error(lack))
        });
    }
    members.method("decomposition", |this: &Database, text: &Unicode| {
        Ok(this.0.decomposition(only_point(text)?).unwrap_or_default())
    });
    members.method("lookup", |_: &Database, name: String| {
        let undefined = || KEY_ERROR.error(format!("undefined character name '{name}'"));
        unicode::named(&name).map(Unicode::single).ok_or_else(undefined)
    });
    members.method("normalize", normalize);
}

fn only_point(text: &[u32]) -> Result<u32> {
    match *text {
        [point] => Ok(point),
        _ => Err(type_error!("need a single Unicode character as parameter")),
    }
}

fn normalize(this: &Database, form: Name, text: This<Unicode>) -> Result<Value> {
    let write: fn(&mut Vec<u32>, &mut dyn Iterator<Item = char>) = match &**form {
        _ if text.is_empty() => return Ok(text.value.clone()),
        b"NFC" => |out, run| out.extend(run.nfc().map(u32::from)),
        b"NFD" => |out, run| out.extend(run.nfd().map(u32::from)),
        b"NFKC" => |out, run| out.extend(run.nfkc().map(u32::from)),
        b"NFKD" => |out, run| out.extend(run.nfkd().map(u32::from)),
        _ => return Err(value_error!("invalid normalization form")),
    };
    budget::charge(text.len())?;
    let beyond_ascii = text.iter().filter(|&&point| point >= 0x80).count();
    if beyond_ascii == 0 {
        return Ok(text.value.clone());
    }
    budget::reserve::<u32>(text.len() + beyond_ascii * MOST_EXPANSION)?;
    // A character that the version lacks stays as it is, and nothing combines across it.
    let is_unknown = |&point: &u32| point >= 0x180 && this.0.assigned(point).is_none();
    let mut out = Vec::with_capacity(text.len());
    // Nor does anything combine across two ASCII characters.
    for mut run in text.chunk_by(|left, right| !is_unknown(left) && (left | right) >= 0x80) {
        if let [ascii @ ..0x80] = *run {
            out.push(ascii);
            continue;
        }
        let unknown = if run.last().is_some_and(is_unknown) { run.split_off_last() } else { None };
        let characters = run.iter().filter_map(|&point| char::from_u32(point));
        write(&mut out, &mut characters.map(|character| this.0.uncorrected(character).unwrap_or(character)));
        out.extend(unknown);
    }
    Ok(out.into())
}
