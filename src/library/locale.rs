//! The module `_locale`, with the C locale as the only one.

use super::posix::c_constants;
use vm::prelude::*;

static ERROR: TypeDef = exception_class("locale.Error", &EXCEPTION);

/// What C puts in a number of `struct lconv` that a locale does not define.
const UNDEFINED: i64 = 127;

pub fn define(members: &mut Members) {
    c_constants!(members: LC_CTYPE LC_NUMERIC LC_TIME LC_COLLATE LC_MONETARY LC_MESSAGES LC_ALL CODESET);
    members.constant("CHAR_MAX", UNDEFINED);
    members.class(&ERROR);
    members.function("setlocale", |_category: i32, locale: Option<&Value>| {
        let is_c = |locale: &Value| ["", "C", "POSIX"].iter().any(|name| locale.spells(name));
        if locale.and_then(Value::unless_none).is_none_or(is_c) {
            Ok("C")
        } else {
            Err(ERROR.error("unsupported locale setting"))
        }
    });
    members.function("localeconv", conventions);
    members.function("nl_langinfo", |item: i32| match item {
        libc::CODESET => Ok("UTF-8"),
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
