//! The module `_locale`. The user's locale is `C.UTF-8`, which differs from `C` only in its encoding.

use std::cell::Cell;

use vm::prelude::*;

use crate::calendar::{MONTHS, WEEKDAYS};

static ERROR: TypeDef = exception_class("locale.Error", &EXCEPTION);

/// What C puts in a number of `struct lconv` that a locale does not define.
const UNDEFINED: i64 = 127;

/// In the order of their numbers.
const CATEGORIES: [&str; 7] =
    ["LC_CTYPE", "LC_NUMERIC", "LC_TIME", "LC_COLLATE", "LC_MONETARY", "LC_MESSAGES", "LC_ALL"];
const ALL: usize = 6;
const CODESET: i32 = 14;
const USERS_LOCALE: &str = "C.UTF-8";

const OTHER_ITEMS: [(&str, i32, &str); 17] = [
    ("RADIXCHAR", 0x1_0000, "."),
    ("THOUSEP", 0x1_0001, ""),
    ("AM_STR", 0x2_0026, "AM"),
    ("PM_STR", 0x2_0027, "PM"),
    ("D_T_FMT", 0x2_0028, "%a %b %e %H:%M:%S %Y"),
    ("D_FMT", 0x2_0029, "%m/%d/%y"),
    ("T_FMT", 0x2_002a, "%H:%M:%S"),
    ("T_FMT_AMPM", 0x2_002b, "%I:%M:%S %p"),
    ("ERA", 0x2_002c, ""),
    ("ERA_D_FMT", 0x2_002e, ""),
    ("ALT_DIGITS", 0x2_002f, ""),
    ("ERA_D_T_FMT", 0x2_0030, ""),
    ("ERA_T_FMT", 0x2_0031, ""),
    ("_DATE_FMT", 0x2_006c, "%a %b %e %H:%M:%S %Z %Y"),
    ("CRNCYSTR", 0x4_000f, "-"),
    ("YESEXPR", 0x5_0000, "^[yY]"),
    ("NOEXPR", 0x5_0001, "^[nN]"),
];

/// For each category, whether it has been set to the user's locale.
#[derive(Default)]
struct Chosen(Cell<[bool; ALL]>);

pub fn define(members: &mut Members) {
    CATEGORIES.iter().enumerate().for_each(|(number, name)| members.constant(name, number));
    members.constant("CODESET", CODESET);
    items().for_each(|(name, number, _)| members.constant(&name, number));
    members.constant("CHAR_MAX", UNDEFINED);
    members.class(&ERROR);
    members.function("setlocale", set_locale);
    // The library asks this before it tries the environment, and has this other name for `C.UTF-8`.
    members.function("_getdefaultlocale", || ("en_US", "UTF-8"));
    members.function("localeconv", conventions);
    members.function("nl_langinfo", |item: i32| match (item, state::<Chosen>().0.get()) {
        (CODESET, [true, ..]) => Ok("UTF-8"),
        (CODESET, _) => Ok("ANSI_X3.4-1968"),
        _ => {
            let known = items().find(|&(_, number, _)| number == item);
            known.map(|(.., text)| text).ok_or_else(|| value_error!("unsupported langinfo constant"))
        }
    });
    members.function("strxfrm", |text: Name| text);
    members.function("strcoll", |left: &Value, right: &Value| {
        match [left, right].into_iter().find(|text| !text.is_string()) {
            None => Ok(left.unwrapped().order(right.unwrapped())? as i64),
            Some(other) if left.is_string() || right.is_string() => {
                Err(type_error!("coercing to Unicode: need string or buffer, {} found", other.type_name()))
            }
            Some(_) => Err(value_error!("strcoll arguments must be strings")),
        }
    });
}

/// The name, the number and the text of what else `nl_langinfo` knows.
fn items() -> impl Iterator<Item = (String, i32, &'static str)> {
    const FIRST_OF_TIME: i32 = 0x2_0000;
    let days = || (1..=7).map(|day| (day, WEEKDAYS[(day + 5) % 7]));
    let months = || (1..).zip(MONTHS);
    let names = (days().map(|(day, name)| (format!("ABDAY_{day}"), &name[..3])))
        .chain(days().map(|(day, name)| (format!("DAY_{day}"), name)))
        .chain(months().map(|(month, name)| (format!("ABMON_{month}"), &name[..3])))
        .chain(months().map(|(month, name)| (format!("MON_{month}"), name)));
    let numbered = (FIRST_OF_TIME..).zip(names).map(|(number, (name, text))| (name, number, text));
    numbered.chain(OTHER_ITEMS.map(|(name, number, text)| (name.to_owned(), number, text)))
}

fn set_locale(category: i32, locale: Option<&Value>) -> Result<String> {
    let unsupported = || ERROR.error("unsupported locale setting");
    let categories = match usize::try_from(category) {
        Ok(ALL) => 0..ALL,
        Ok(one @ ..ALL) => one..one + 1,
        _ => return Err(unsupported()),
    };
    let mut chosen = state::<Chosen>().0.get();
    if let Some(locale) = locale.and_then(Value::unless_none) {
        let locale = locale.to_name()?.ok_or_else(|| type_error!("argument 2 must be string or None"))?.to_string();
        for category in categories.clone() {
            // For a mixture, `setlocale` takes back what it gave.
            let own = locale.split(';').find_map(|part| part.strip_prefix(CATEGORIES[category])?.strip_prefix('='));
            chosen[category] = match own.unwrap_or(&locale) {
                "C" | "POSIX" => false,
                "" | USERS_LOCALE | "C.utf8" => true,
                _ => return Err(unsupported()),
            };
        }
        state::<Chosen>().0.set(chosen);
    }
    let name = |category: usize| if chosen[category] { USERS_LOCALE } else { "C" };
    if categories.clone().all(|category| chosen[category] == chosen[categories.start]) {
        return Ok(name(categories.start).to_owned());
    }
    Ok(categories.map(|category| format!("{}={}", CATEGORIES[category], name(category))).collect::<Vec<_>>().join(";"))
}

fn conventions() -> Ref<Dict> {
    let dict = Dict::new();
    let set = |names: &str, value: fn() -> Value| {
        names.split(' ').for_each(|name| dict.set_name(&Str::intern(name.as_bytes()), value()))
    };
    set("decimal_point", || ".".into());
    set("grouping mon_grouping", || List::new(Vec::new()).into());
    set(
        "thousands_sep int_curr_symbol currency_symbol mon_decimal_point mon_thousands_sep positive_sign negative_sign",
        || "".into(),
    );
    set(
        "int_frac_digits frac_digits p_cs_precedes p_sep_by_space n_cs_precedes n_sep_by_space p_sign_posn n_sign_posn",
        || UNDEFINED.into(),
    );
    dict
}
