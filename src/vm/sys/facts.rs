//! What `sys` says about the interpreter: that it is a 64-bit, wide build on Linux, of the main program's version.

use bytecode::Version;

use crate::cpu::version;
use crate::import;
use crate::object::record::record;
use crate::prelude::*;

record!(VERSION_INFO "sys.version_info", 5, ["major", "minor", "micro", "releaselevel", "serial"]);
record!(LONG_INFO "sys.long_info", 2, ["bits_per_digit", "sizeof_digit"]);
record!(FLOAT_INFO "sys.float_info", 11, [
    "max", "max_exp", "max_10_exp", "min", "min_exp", "min_10_exp", "dig", "mant_dig", "epsilon", "radix", "rounds",
]);
record!(FLAGS "sys.flags", 16, [
    "debug", "py3k_warning", "division_warning", "division_new", "inspect", "interactive", "optimize",
    "dont_write_bytecode", "no_user_site", "no_site", "ignore_environment", "tabcheck", "verbose", "unicode",
    "bytes_warning", "hash_randomization",
]);

pub fn define(members: &mut Members) {
    define_version(members);
    members.constant("subversion", ("pyasm", "", ""));
    members.constant("copyright", super::COPYRIGHT);
    members.constant("platform", "linux2");
    members.constant("byteorder", if cfg!(target_endian = "little") { "little" } else { "big" });
    members.constant("maxint", i64::MAX);
    members.constant("maxsize", i64::MAX);
    members.constant("maxunicode", u32::from(char::MAX));
    members.constant("long_info", LONG_INFO.make([30.into(), 4.into()]));
    members.constant("float_info", float_info());
    members.constant(
        "flags",
        FLAGS.make(FLAGS.fields.iter().map(|&flag| Value::int((flag == "dont_write_bytecode").into()))),
    );
    members.constant("dont_write_bytecode", true);
    members.constant("py3kwarning", false);
    for name in ["executable", "prefix", "exec_prefix"] {
        members.constant(name, "");
    }
    let mut names: Vec<_> = import::native_names().collect();
    names.sort_unstable();
    members.constant("builtin_module_names", Tuple::new(names.into_iter().map(Value::from)));
}

fn define_version(members: &mut Members) {
    let program = version::of_program();
    // The last release of each.
    let (minor, micro, date): (i64, i64, _) = match program {
        Version::V2_3 => (3, 7, "Mar 11 2008"),
        Version::V2_4 => (4, 6, "Dec 19 2008"),
        Version::V2_5 => (5, 6, "May 26 2011"),
        Version::V2_6 => (6, 9, "Oct 29 2013"),
        _ => (7, 18, "Apr 20 2020"),
    };
    let own = env!("CARGO_PKG_VERSION");
    members.constant("version", format!("2.{minor}.{micro} (default, {date}, 00:00:00) \n[pyasm {own}]"));
    members.constant("hexversion", 0x0200_00f0 | minor << 16 | micro << 8);
    members.constant("api_version", if program < Version::V2_5 { 1012 } else { 1013 });
    let parts: [Value; 5] = [2.into(), minor.into(), micro.into(), "final".into(), 0.into()];
    if program < Version::V2_7 {
        members.constant("version_info", Tuple::new(parts));
    } else {
        members.constant("version_info", VERSION_INFO.make(parts));
        members.constant("float_repr_style", "short");
    }
}

fn float_info() -> Value {
    const ROUNDS_TO_NEAREST: i32 = 1;
    FLOAT_INFO.make([
        f64::MAX.into(),
        f64::MAX_EXP.into(),
        f64::MAX_10_EXP.into(),
        f64::MIN_POSITIVE.into(),
        f64::MIN_EXP.into(),
        f64::MIN_10_EXP.into(),
        f64::DIGITS.into(),
        f64::MANTISSA_DIGITS.into(),
        f64::EPSILON.into(),
        f64::RADIX.into(),
        ROUNDS_TO_NEAREST.into(),
    ])
}
