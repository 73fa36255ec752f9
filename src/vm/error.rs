//! A Python exception on its way up, or the end of the run.

use super::budget::{self, Stop};
use super::memory::{Value, traced};
use super::native::TypeDef;
use super::object::exception::{BASE_EXCEPTION, RUNTIME_ERROR};
use super::object::{Tuple, Type};
use super::protocol;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The three values of `sys.exc_info()`.
#[derive(Clone, Default)]
pub struct Raised {
    pub class: Value,
    /// The instance, or until someone needs that, the arguments to make it from.
    pub value: Value,
    pub traceback: Value,
}

traced!(Raised: class, value, traceback);

/// Boxed, to keep a `Result` small. With `None` for its class it ends the run, and nothing matches it.
#[derive(Clone)]
pub struct Error(pub(super) Box<Raised>);

impl Error {
    /// `value` is an instance of `class`, a tuple of arguments, `None` for no arguments, or the one argument.
    #[cold]
    pub fn new(class: Value, value: Value) -> Self {
        Raised { class, value, traceback: Value::NONE }.into()
    }

    /// The error that raises an exception instance.
    pub fn from_instance(instance: Value) -> Self {
        Self::new(protocol::class_of(&instance).into(), instance)
    }

    pub(super) fn stopped() -> Self {
        Raised::default().into()
    }

    /// Why the run is ending, if this is no exception.
    pub fn stop(&self) -> Option<Stop> {
        budget::stopped().filter(|_| self.0.class.is_none())
    }

    /// Whether it is an exception of that built-in class or of a subclass.
    pub fn is(&self, class: &'static TypeDef) -> bool {
        self.0.class.exact::<Type>().is_some_and(|own| own.is_subtype_of(class.get()))
    }

    pub fn raised(&self) -> &Raised {
        &self.0
    }

    pub fn raised_mut(&mut self) -> &mut Raised {
        &mut self.0
    }

    pub fn into_raised(self) -> Raised {
        *self.0
    }

    /// The exception instance, made now if need be. If making it fails, that failure takes this error's place.
    pub fn instance(&mut self) -> Value {
        for _ in 0..budget::recursion_limit().min(100) {
            let Err(mut failure) = self.instantiate() else { return self.0.value.clone() };
            if failure.0.traceback.is_none() {
                failure.0.traceback = self.0.traceback.clone();
            }
            *self = failure;
        }
        self.0.class = RUNTIME_ERROR.value();
        self.0.value =
            super::object::exception::without_calling(&RUNTIME_ERROR, "maximum recursion depth exceeded".into());
        self.0.value.clone()
    }

    fn instantiate(&mut self) -> Result<()> {
        let Raised { class, value, .. } = &mut *self.0;
        let Some(wanted) = class.exact::<Type>() else { return Ok(()) };
        let actual = protocol::class_of(value);
        if actual.is_subtype_of(wanted) {
            *class = actual.into();
            return Ok(());
        }
        let arguments = match value.get::<Tuple>() {
            Some(tuple) => tuple,
            None if value.is_none() => &[][..],
            None => std::slice::from_ref(value),
        };
        // A built-in exception must come to be even at the recursion limit.
        *value = if wanted.is_builtin() { wanted.instantiate(arguments.into())? } else { class.call(arguments)? };
        Ok(())
    }
}

impl From<Raised> for Error {
    fn from(raised: Raised) -> Self {
        Self(Box::new(raised))
    }
}

/// Whether `raise` takes this as a class.
pub fn is_exception_class(value: &Value) -> bool {
    value.exact::<Type>().is_some_and(|class| class.is_classic() || class.is_subtype_of(BASE_EXCEPTION.get()))
}

impl TypeDef {
    /// An exception of this class with one argument, usually its message.
    #[cold]
    pub fn error(&'static self, argument: impl Into<Value>) -> Error {
        let argument = argument.into();
        let is_plain =
            !argument.is_none() && argument.tag() != super::memory::Tag::Instance && !argument.holds::<Tuple>();
        Error::new(self.value(), if is_plain { argument } else { (argument,).into() })
    }

    /// An exception whose message has a name in it, which need not be UTF-8.
    #[cold]
    pub fn error_naming(&'static self, before: &str, name: &[u8], after: &str) -> Error {
        self.error([before.as_bytes(), name, after.as_bytes()].concat())
    }

    /// An exception of this class with no arguments.
    #[cold]
    pub fn bare_error(&'static self) -> Error {
        Error::new(self.value(), Value::NONE)
    }

    #[cold]
    #[inline(never)]
    pub fn formatted_error(&'static self, message: std::fmt::Arguments) -> Error {
        self.error(std::fmt::format(message))
    }
}

pub trait Catch<T> {
    /// Turns an exception of that class into `None`.
    fn catch(self, class: &'static TypeDef) -> Result<Option<T>>;
}

impl<T> Catch<T> for Result<T> {
    #[inline]
    fn catch(self, class: &'static TypeDef) -> Result<Option<T>> {
        match self {
            Ok(value) => Ok(Some(value)),
            Err(error) if error.is(class) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// Defines macros that make an error from a format string: `type_error!("'{name}' object is not callable")`.
macro_rules! error_macros {
    ($dollar:tt $($name:ident $class:ident),*) => {$(
        #[macro_export]
        macro_rules! $name {
            ($dollar($dollar message:tt)*) => {
                $crate::object::exception::$class.formatted_error(format_args!($dollar($dollar message)*))
            };
        }
        pub use $name;
    )*};
}
error_macros!($ type_error TYPE_ERROR, value_error VALUE_ERROR, index_error INDEX_ERROR, attribute_error ATTRIBUTE_ERROR,
    overflow_error OVERFLOW_ERROR, runtime_error RUNTIME_ERROR, system_error SYSTEM_ERROR);
