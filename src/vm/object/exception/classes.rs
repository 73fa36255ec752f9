//! The hierarchy of the built-in exceptions.

use super::methods;
use crate::native::{Members, TypeDef};

/// An exception class below `base`. A native module's own, such as `struct.error`, is made with this too.
pub const fn exception_class(name: &'static str, base: &'static TypeDef) -> TypeDef {
    let mut class = extended(name, &[], |_| {}).base(base);
    class.passes_for_class = true;
    class
}

const fn extended(name: &'static str, members: &'static [&'static str], define: fn(&mut Members)) -> TypeDef {
    TypeDef::new(name, define).plain(members).dict().subclassable()
}

pub static BASE_EXCEPTION: TypeDef =
    extended("exceptions.BaseException", &["args", "message"], methods::define_base).positional();

/// Each row is the static, the class's name and its base, then any members and the function that defines its methods.
macro_rules! hierarchy {
    ($($class:ident $name:literal $base:ident $([$($member:ident)*] $define:ident)?;)*) => {
        $(pub static $class: TypeDef = hierarchy!(@one $name $base $([$($member)*] $define)?);)*

        pub static ALL_EXCEPTIONS: &[&TypeDef] = &[&BASE_EXCEPTION, $(&$class),*];
    };
    (@one $name:literal $base:ident) => {
        extended(concat!("exceptions.", $name), &[], methods::define_subclass).base(&$base)
    };
    (@one $name:literal $base:ident [$($member:ident)*] $define:ident) => {
        extended(concat!("exceptions.", $name), &[$(stringify!($member)),*], |members| {
            methods::define_subclass(members);
            methods::$define(members);
        })
        .base(&$base)
    };
}

hierarchy! {
    SYSTEM_EXIT "SystemExit" BASE_EXCEPTION [code] define_system_exit;
    KEYBOARD_INTERRUPT "KeyboardInterrupt" BASE_EXCEPTION;
    GENERATOR_EXIT "GeneratorExit" BASE_EXCEPTION;
    EXCEPTION "Exception" BASE_EXCEPTION;
    STOP_ITERATION "StopIteration" EXCEPTION;
    STANDARD_ERROR "StandardError" EXCEPTION;
    BUFFER_ERROR "BufferError" STANDARD_ERROR;
    ARITHMETIC_ERROR "ArithmeticError" STANDARD_ERROR;
    FLOATING_POINT_ERROR "FloatingPointError" ARITHMETIC_ERROR;
    OVERFLOW_ERROR "OverflowError" ARITHMETIC_ERROR;
    ZERO_DIVISION_ERROR "ZeroDivisionError" ARITHMETIC_ERROR;
    ASSERTION_ERROR "AssertionError" STANDARD_ERROR;
    ATTRIBUTE_ERROR "AttributeError" STANDARD_ERROR;
    ENVIRONMENT_ERROR "EnvironmentError" STANDARD_ERROR [errno strerror filename] define_environment_error;
    IO_ERROR "IOError" ENVIRONMENT_ERROR;
    OS_ERROR "OSError" ENVIRONMENT_ERROR;
    EOF_ERROR "EOFError" STANDARD_ERROR;
    IMPORT_ERROR "ImportError" STANDARD_ERROR;
    LOOKUP_ERROR "LookupError" STANDARD_ERROR;
    INDEX_ERROR "IndexError" LOOKUP_ERROR;
    KEY_ERROR "KeyError" LOOKUP_ERROR [] define_key_error;
    MEMORY_ERROR "MemoryError" STANDARD_ERROR;
    NAME_ERROR "NameError" STANDARD_ERROR;
    UNBOUND_LOCAL_ERROR "UnboundLocalError" NAME_ERROR;
    REFERENCE_ERROR "ReferenceError" STANDARD_ERROR;
    RUNTIME_ERROR "RuntimeError" STANDARD_ERROR;
    NOT_IMPLEMENTED_ERROR "NotImplementedError" RUNTIME_ERROR;
    SYNTAX_ERROR "SyntaxError" STANDARD_ERROR [msg filename lineno offset text print_file_and_line] define_syntax_error;
    INDENTATION_ERROR "IndentationError" SYNTAX_ERROR;
    TAB_ERROR "TabError" INDENTATION_ERROR;
    SYSTEM_ERROR "SystemError" STANDARD_ERROR;
    TYPE_ERROR "TypeError" STANDARD_ERROR;
    VALUE_ERROR "ValueError" STANDARD_ERROR;
    UNICODE_ERROR "UnicodeError" VALUE_ERROR;
    UNICODE_DECODE_ERROR "UnicodeDecodeError" UNICODE_ERROR [encoding object start end reason] define_decode_error;
    UNICODE_ENCODE_ERROR "UnicodeEncodeError" UNICODE_ERROR [encoding object start end reason] define_encode_error;
    UNICODE_TRANSLATE_ERROR "UnicodeTranslateError" UNICODE_ERROR [encoding object start end reason] define_translate_error;
    WARNING "Warning" EXCEPTION;
    DEPRECATION_WARNING "DeprecationWarning" WARNING;
    PENDING_DEPRECATION_WARNING "PendingDeprecationWarning" WARNING;
    RUNTIME_WARNING "RuntimeWarning" WARNING;
    SYNTAX_WARNING "SyntaxWarning" WARNING;
    USER_WARNING "UserWarning" WARNING;
    FUTURE_WARNING "FutureWarning" WARNING;
    IMPORT_WARNING "ImportWarning" WARNING;
    UNICODE_WARNING "UnicodeWarning" WARNING;
    BYTES_WARNING "BytesWarning" WARNING;
}
