//! Modules of our own, written in Python over the native ones, so that everyday scripts need no library.

use vm::import::library::EmbeddedModule;

macro_rules! sources {
    ($($stem:literal)*) => {
        &[$(($stem, concat!("<embedded>/", $stem, ".py"), include_str!(concat!($stem, ".py")))),*]
    };
}

/// Each file's name without `.py`, its path and its text.
static SOURCES: &[(&str, &str, &str)] = sources! {
    "Queue" "StringIO" "UserDict" "__future__" "_multibytecodec" "_strptime" "abc" "ast" "atexit" "audioop/__init__"
    "audioop/_coding" "audioop/_samples" "base64" "bisect" "bz2" "codecs" "collections/__init__" "collections/_abstract"
    "collections/_ordered" "contextlib" "copy" "copy_reg" "ctypes/__init__" "ctypes/util" "dis" "encodings/__init__"
    "encodings/_builder" "encodings/_east_asian" "encodings/_transforms" "encodings/aliases" "fnmatch" "fractions"
    "functools" "future_builtins" "getopt" "getpass" "glob" "hashlib" "heapq" "hmac" "io" "json/__init__" "json/_chunks"
    "json/decoder" "json/encoder" "keyword" "linecache" "md5" "new" "numbers" "opcode" "os" "pickle" "posixpath"
    "pprint" "random" "re/__init__" "re/_compiler" "sha" "stat" "string" "strop" "struct" "textwrap" "threading"
    "traceback" "types" "warnings" "weakref"
};

/// Modules that a real library imports on the way to its harmless parts. Whatever would reach outside is refused.
static STAND_INS: &[(&str, &str, &str)] = sources! {
    "stand_ins/_elementtree" "stand_ins/_multiprocessing" "stand_ins/_socket" "stand_ins/fcntl" "stand_ins/grp"
    "stand_ins/mmap" "stand_ins/pwd" "stand_ins/select" "stand_ins/termios" "stand_ins/_startup" "stand_ins/_stubs"
};

/// The one module that is preferred to a real library's, which cannot even be imported without native code.
pub const PREFERRED: &[&str] = &["ctypes"];

fn find_stand_in(name: &str) -> Option<EmbeddedModule> {
    let &(_, path, source) = STAND_INS.iter().find(|(stem, ..)| stem.strip_prefix("stand_ins/") == Some(name))?;
    Some(EmbeddedModule { source, path, is_package: false })
}

pub fn find(name: &str) -> Option<EmbeddedModule> {
    find_source(name).or_else(|| find_stand_in(name))
}

fn find_source(dotted_name: &str) -> Option<EmbeddedModule> {
    SOURCES.iter().find_map(|&(stem, path, source)| {
        let package = stem.strip_suffix("/__init__");
        let is_wanted = package.unwrap_or(stem).split('/').eq(dotted_name.split('.'));
        is_wanted.then_some(EmbeddedModule { source, path, is_package: package.is_some() })
    })
}
