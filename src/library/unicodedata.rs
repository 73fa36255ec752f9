//! `unicodedata`: the Unicode database in version 5.2, and as `ucd_3_2_0` the characters that version 3.2 had.

use ucd::{BidiClass, Codepoint, EastAsianWidth, NumericType, UnicodeCategory};
use unicode_normalization::UnicodeNormalization;

use vm::object::text::database::{self, VERSION, Version};
use vm::prelude::*;

static DATABASE: TypeDef = TypeDef::new("unicodedata.UCD", define_database);

/// The short names of each property's values, in the order of the crate's enums.
const CATEGORIES: &str = "Lu Ll Lt Lm Lo Mn Mc Me Nd Nl No Pc Pd Ps Pe Pi Pf Po Sm Sc Sk So Zs Zl Zp Cc Cf Cs Co Cn";
const BIDI_CLASSES: &str = "L R AL EN ES ET AN CS NSM BN B S WS ON LRE LRO RLE RLO PDF";
const WIDTHS: &str = "Na W N A F H";
const DECOMPOSITION_TAGS: &str = " <compat> <circle> <final> <font> <fraction> <initial> <isolated> <medial> <narrow> \
    <noBreak> <small> <square> <sub> <super> <vertical> <wide>";

/// No character's decomposition is longer.
const MOST_EXPANSION: usize = 18;

/// Takes the character, if the database has it, and its code point.
type Property = fn(Option<char>, u32) -> Value;
type OptionalProperty = fn(char) -> Option<Value>;

struct Database(Version);

payload!(Database: DATABASE);

pub fn define(members: &mut Members) {
    members.class(&DATABASE);
    members.constant("ucd_3_2_0", Value::new(Database((3, 2))));
    // The functions are the methods of the current database.
    let current = Value::new(Database(VERSION));
    for (name, _) in DATABASE.get().dict().items() {
        let Some(name) = name.exact::<Str>().filter(|name| !name.starts_with(b"__")) else { continue };
        members.dict().set_name(name, current.attribute(name).unwrap_or_default());
    }
}

fn short_name(names: &'static str, index: usize) -> &'static str {
    names.split(' ').nth(index).unwrap_or_default()
}

fn define_database(members: &mut Members) {
    members.getter("unidata_version", |&Database((major, minor)): &Database| format!("{major}.{minor}.0"));
    members.method("mirrored", |&Database(version): &Database, text: &Unicode| {
        let known = database::assigned(only_point(text)?, version);
        Ok(u8::from(known.is_some_and(|known| database::is_mirrored(known, version))))
    });
    let properties: [(_, Property); 5] = [
        ("category", |known, point| {
            let other = if is_surrogate(point) { UnicodeCategory::Surrogate } else { UnicodeCategory::Unassigned };
            short_name(CATEGORIES, known.map_or(other, database::category) as usize).into()
        }),
        ("bidirectional", |known, point| {
            let class = known.map(database::bidi_class).or(is_surrogate(point).then_some(BidiClass::LeftToRight));
            class.map_or("", |class| short_name(BIDI_CLASSES, class as usize)).into()
        }),
        ("east_asian_width", |known, point| {
            // CPython's table has its first value, `F`, for all that is unassigned.
            let other = if is_surrogate(point) { EastAsianWidth::Neutral } else { EastAsianWidth::FullWidth };
            short_name(WIDTHS, known.map_or(other, database::east_asian_width) as usize).into()
        }),
        ("combining", |known, _| known.map_or(0, char::canonical_combining_class).into()),
        ("decomposition", |known, _| known.and_then(decomposition).unwrap_or_default().into()),
    ];
    for (name, property) in properties {
        members.method(name, move |this: &Database, text: &Unicode| {
            only_point(text).map(|point| property(database::assigned(point, this.0), point))
        });
    }
    let optional_properties: [(_, _, OptionalProperty); 4] = [
        ("decimal", "not a decimal", |known| database::decimal(known.into()).map(Value::from)),
        ("digit", "not a digit", |known| {
            database::numeric(known)
                .filter(|(kind, _)| *kind != NumericType::Numeric)
                .map(|(_, digit)| (digit as u8).into())
        }),
        ("numeric", "not a numeric character", |known| database::numeric(known).map(|(_, number)| number.into())),
        ("name", "no such name", |known| unicode_names2::name(known).map(|name| name.to_string().into())),
    ];
    for (name, lack, property) in optional_properties {
        members.method(name, move |this: &Database, text: &Unicode, default: Option<Value>| {
            let value = database::assigned(only_point(text)?, this.0).and_then(property);
            value.or(default).ok_or_else(|| VALUE_ERROR.error(lack))
        });
    }
    members.method("lookup", |_: &Database, name: String| {
        database::named(&name)
            .map(Unicode::single)
            .ok_or_else(|| KEY_ERROR.error(format!("undefined character name '{name}'")))
    });
    members.method("normalize", normalize);
}

fn is_surrogate(point: u32) -> bool {
    char::from_u32(point).is_none()
}

fn only_point(text: &[u32]) -> Result<u32> {
    match *text {
        [point] => Ok(point),
        _ => Err(type_error!("need a single Unicode character as parameter")),
    }
}

fn decomposition(character: char) -> Option<String> {
    let kind = character.decomposition_type()?;
    let table = include_str!(concat!(env!("OUT_DIR"), "/decompositions.txt"));
    let parts = table.split_once(&format!("\n{:04X}:", u32::from(character)))?.1.lines().next()?;
    Some([short_name(DECOMPOSITION_TAGS, kind as usize), parts].concat().trim_start().into())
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
    let is_unknown = |&point: &u32| point >= 0x180 && database::assigned(point, this.0).is_none();
    let mut out = Vec::with_capacity(text.len());
    for mut run in text.split_inclusive(is_unknown) {
        let unknown = if run.last().is_some_and(is_unknown) { run.split_off_last() } else { None };
        write(&mut out, &mut run.iter().filter_map(|&point| char::from_u32(point)));
        out.extend(unknown);
    }
    Ok(out.into())
}
