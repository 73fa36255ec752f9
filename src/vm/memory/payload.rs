//! What a Rust type provides to be the contents of a Python object.
#![allow(unsafe_code, reason = "the table of operations erases the payload's type")]

use std::any::TypeId;
use std::ptr::NonNull;

use super::heap::{self, Header, flag};
use super::{Packed, Ref, Tag, Value, Visitor, finalizer};
use crate::error::Result;
use crate::native::TypeDef;
use crate::object::Type;
use crate::protocol::Buffer;

/// Steps a built-in iterator. `None` is the end.
pub type Advance<T> = fn(&T) -> Result<Option<Value>>;

/// The contents of a Python object. The `payload!` macro implements it.
pub trait Payload: Sized + 'static {
    /// Each tag but `Other` belongs to one payload: casts rely on it.
    const TAG: Tag = Tag::Other;
    /// Whether it can hold other objects.
    const TRACED: bool = false;
    const ADVANCE: Option<Advance<Self>> = None;

    fn definition() -> &'static TypeDef;

    /// Overridden where one payload serves several Python types.
    #[inline]
    fn class(&self) -> &Type {
        Self::definition().get()
    }

    /// Visits each reference that the payload owns, once.
    fn trace(&self, _visitor: &mut Visitor) {}

    /// Drops the references that can change, which breaks any cycle through the object.
    fn clear(&self) {}

    /// Whether Python code must run before the object is freed.
    #[inline]
    fn needs_finalizer(&self) -> bool {
        false
    }

    fn finalize(_this: &Ref<Self>) {}

    fn buffer(&self) -> Option<&dyn Buffer> {
        None
    }
}

/// Implements [`Payload`]: `payload!(Chain: CHAIN, traces(source, active), iterator, { further items })`.
///
/// `traces` names the fields that hold objects. `iterator` takes the items from the type's `advance` method.
#[macro_export]
macro_rules! payload {
    ($payload:ty: $definition:path $(, traces($($field:tt),+))? $(, { $($item:item)* })?) => {
        impl $crate::memory::Payload for $payload {
            #[inline]
            fn definition() -> &'static $crate::native::TypeDef {
                &$definition
            }
            $(
                const TRACED: bool = true;

                fn trace(&self, visitor: &mut $crate::memory::Visitor) {
                    $($crate::memory::Trace::trace(&self.$field, visitor);)+
                }

                fn clear(&self) {
                    $($crate::memory::Trace::unlink(&self.$field);)+
                }
            )?
            $($($item)*)?
        }
    };
    ($payload:ty: $definition:path $(, traces($($field:tt),+))?, iterator $(, { $($item:item)* })?) => {
        $crate::memory::payload!($payload: $definition $(, traces($($field),+))?, {
            const ADVANCE: Option<fn(&Self) -> $crate::error::Result<Option<$crate::memory::Value>>> =
                Some(Self::advance);
            $($($item)*)?
        });
    };
}
pub use payload;

type Object = NonNull<Header>;
type ErasedAdvance = unsafe fn(Object) -> Packed;

/// A payload type's operations, for objects whose type is known only at run time. Each takes an object of that type.
pub struct Kind {
    pub id: TypeId,
    pub destroy: unsafe fn(Object),
    pub drop_payload: unsafe fn(Object),
    pub class: unsafe fn(Object) -> *const Type,
    pub trace: unsafe fn(Object, &mut Visitor),
    pub clear: unsafe fn(Object),
    pub needs_finalizer: unsafe fn(Object) -> bool,
    pub buffer: unsafe fn(Object) -> Option<*const dyn Buffer>,
    pub advance: Option<ErasedAdvance>,
}

impl Kind {
    #[inline(always)]
    pub fn of<T: Payload>() -> &'static Kind {
        // SAFETY: the header that holds this table is followed by a `T`.
        const {
            &Kind {
                id: TypeId::of::<T>(),
                destroy: destroy::<T>,
                drop_payload: |object| unsafe { object.add(1).cast::<T>().drop_in_place() },
                class: |object| unsafe { payload_of::<T>(object).class() },
                trace: |object, visitor| unsafe { payload_of::<T>(object).trace(visitor) },
                clear: |object| unsafe { payload_of::<T>(object).clear() },
                needs_finalizer: |object| unsafe { payload_of::<T>(object).needs_finalizer() },
                buffer: |object| unsafe { payload_of::<T>(object).buffer().map(std::ptr::from_ref) },
                advance: if T::ADVANCE.is_some() { Some(advance::<T>) } else { None },
            }
        }
    }
}

/// # Safety
/// The object holds a `T` and stays alive for `'a`.
#[inline(always)]
pub(super) unsafe fn payload_of<'a, T>(object: Object) -> &'a T {
    unsafe { object.add(1).cast().as_ref() }
}

unsafe fn advance<T: Payload>(object: Object) -> Packed {
    T::ADVANCE.map_or(Packed::NOTHING, |advance| Packed::of_item(advance(unsafe { payload_of(object) })))
}

/// Frees an object whose count has reached 0, or revives it to wait for its finalizer.
unsafe fn destroy<T: Payload>(object: Object) {
    unsafe {
        let header = object.as_ref();
        if header.has(flag::WEAKLY_HELD | flag::INTERNED) {
            heap::unregister(object);
        }
        if payload_of::<T>(object).needs_finalizer() && !header.has(flag::FINALIZED) {
            header.count.set(1);
            return finalizer::schedule(Ref::<T>::from_raw(object).into(), finalize::<T>);
        }
        let free = || {
            object.add(1).cast::<T>().drop_in_place();
            heap::deallocate(object);
        };
        if T::TRACED { heap::free_nested(object, free) } else { free() }
    }
}

fn finalize<T: Payload>(value: &Value) {
    let Some(object) = value.exact_ref::<T>() else { return };
    T::finalize(&object);
    drop(object);
    // An object that its finalizer stored somewhere is finalized again when it next dies.
    if let Some(header) = value.header() {
        header.set(flag::FINALIZED, header.count.get() == 1);
    }
}
