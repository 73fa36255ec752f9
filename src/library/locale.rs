//! The module `_locale`. The user's locale is `C.UTF-8`, which differs from `C` only in its encoding.

use std::cell::Cell;

use vm::prelude::*;

static ERROR: TypeDef = exception_class("locale.Error", &EXCEPTION);

/// What C puts in a number of `struct lconv` that a locale does not define.
const UNDEFINED: i64 = 127;

/// In the order of their numbers.
const CATEGORIES: [&str; 7] =
    ["LC_CTYPE", "LC_NUMERIC", "LC_TIME", "LC_COLLATE", "LC_MONETARY", "LC_MESSAGES", "LC_ALL"];
const ALL: usize = 6;
const CODESET: i32 = 14;
const USERS_LOCALE: &str = "C.UTF-8";

/// For each category, whether it has been set to the user's locale.
#[derive(Default)]
struct Chosen(Cell<[bool; ALL]>);

pub fn define(members: &mut Members) {
    CATEGORIES.iter().enumerate().for_each(|(number, name)| members.constant(name, number));
    members.constant("CODESET", CODESET);
    members.constant("CHAR_MAX", UNDEFINED);
    members.class(&ERROR);
    members.function("setlocale", set_locale);
    // The library asks this before it tries the environment, and has this other name for `C.UTF-8`.
    members.function("_getdefaultlocale", || ("en_US", "UTF-8"));
    members.function("localeconv", conventions);
    members.function("nl_langinfo", |item: i32| match (item, state::<Chosen>().0.get()) {
        (CODESET, [true, ..]) => Ok("UTF-8"),
        (CODESET, _) => Ok("ANSI_X3.4-1968"),
        _ => Err(value_error!("unsupported langinfo constant")),
    });
    members.function("strxfrm", |text: Name| text);
    members.function("strcoll", |left: &Value, right: &Value| {
        if !left.is_string() || !right.is_string() {
            return Err(value_error!("strcoll arguments must be strings"));
        }
        Ok(left.unwrapped().order(right.unwrapped())? as i64)
    });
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
