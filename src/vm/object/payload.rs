//! What a Rust type provides to be the contents of a Python object.
#![allow(unsafe_code, reason = "the table of operations erases the payload's type")]

use std::any::TypeId;
use std::ptr::NonNull;

use super::text::intern;
use super::{Packed, Type};
use crate::error::Result;
use crate::memory::heap::{self, Header, flag};
use crate::memory::{Contents, Kind, Ref, Value, contents_of, finalizer, weak};
use crate::native::TypeDef;
use crate::protocol::Buffer;

/// Steps a built-in iterator. `None` is the end.
pub type Advance<T> = fn(&T) -> Result<Option<Value>>;

/// How the contents of an object look to Python. The `payload!` macro implements it.
pub trait Payload: Contents {
    const ADVANCE: Option<Advance<Self>> = None;

    fn definition() -> &'static TypeDef;

    /// Overridden where one payload serves several Python types.
    #[inline]
    fn class(&self) -> &Type {
        Self::definition().get()
    }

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
/// `traces` names the fields that hold objects. `iterator` takes the items from the type's `advance` method. With
/// `impl` ahead of the type, [`Contents`] is left to be written by hand.
#[macro_export]
macro_rules! payload {
    (impl $payload:ty: $definition:path $(, { $($item:item)* })?) => {
        impl $crate::object::Payload for $payload {
            #[inline]
            fn definition() -> &'static $crate::native::TypeDef {
                &$definition
            }
            $($($item)*)?
        }
    };
    (impl $payload:ty: $definition:path, iterator $(, { $($item:item)* })?) => {
        $crate::payload!(impl $payload: $definition, {
            const ADVANCE: Option<$crate::object::payload::Advance<Self>> = Some(Self::advance);
            $($($item)*)?
        });
    };
    ($payload:ty: $definition:path, traces($($field:tt),+) $($rest:tt)*) => {
        $crate::contents!(for $payload, traces($($field),+));
        $crate::payload!(impl $payload: $definition $($rest)*);
    };
    ($payload:ty: $definition:path $(, $($rest:tt)*)?) => {
        $crate::contents!(for $payload);
        $crate::payload!(impl $payload: $definition $(, $($rest)*)?);
    };
}

/// Implements [`Contents`] by the fields that hold objects. `unsafe(Tag::List)` vouches that no other type has the tag.
#[macro_export]
macro_rules! contents {
    ($(impl[$($generics:tt)*])? for $payload:ty $(, unsafe($tag:expr))? $(, traces($($field:tt),+))?) => {
        // SAFETY: it visits what its own fields visit.
        #[allow(unsafe_code)]
        unsafe impl $(<$($generics)*>)? $crate::memory::Contents for $payload {
            $(const TAG: $crate::memory::Tag = $tag;)?
            $(
                const TRACED: bool = true;

                fn trace(&self, visitor: &mut $crate::memory::Visitor) {
                    $($crate::memory::Trace::trace(&self.$field, visitor);)+
                }

                fn clear(&self) {
                    $($crate::memory::Trace::unlink(&self.$field);)+
                }
            )?
        }
    };
}

impl<T: Payload> Ref<T> {
    #[inline]
    pub fn new(payload: T) -> Self {
        Self::with_tail(payload, 0)
    }

    /// An object with `tail_bytes` of uninitialized room after its payload.
    #[inline(always)]
    pub(crate) fn with_tail(payload: T, tail_bytes: usize) -> Self {
        const { assert!(align_of::<T>() <= align_of::<Header>()) };
        let flags = if T::TRACED { flag::TRACED } else { 0 };
        // SAFETY: the allocation has room for the payload, and its count of 1 is this reference.
        unsafe {
            let object = heap::allocate(size_of::<T>() + tail_bytes, T::TAG, Operations::of::<T>(), flags);
            object.add(1).cast::<T>().write(payload);
            Self::from_raw(object)
        }
    }
}

type Object = NonNull<Header>;

/// A payload type's operations, beginning with those that the heap needs. Each takes a live object of that type.
#[repr(C)]
pub(crate) struct Operations {
    kind: Kind,
    pub class: unsafe fn(Object) -> *const Type,
    pub buffer: unsafe fn(Object) -> Option<*const dyn Buffer>,
    pub advance: Option<unsafe fn(Object) -> Packed>,
}

impl Operations {
    #[inline(always)]
    pub fn of<T: Payload>() -> NonNull<Kind> {
        // SAFETY: the header that holds this table is followed by a `T`.
        let operations: &'static Self = const {
            &Self {
                kind: Kind {
                    destroy: destroy::<T>,
                    id: TypeId::of::<T>(),
                    trace: |object, visitor| unsafe { contents_of::<T>(object).trace(visitor) },
                    clear: |object| unsafe { contents_of::<T>(object).clear() },
                    needs_finalizer: |object| unsafe { contents_of::<T>(object).needs_finalizer() },
                },
                class: |object| unsafe { contents_of::<T>(object).class() },
                buffer: |object| unsafe { contents_of::<T>(object).buffer().map(std::ptr::from_ref) },
                advance: if T::ADVANCE.is_some() { Some(advance::<T>) } else { None },
            }
        };
        NonNull::from(operations).cast()
    }
}

/// # Safety
/// The object is alive.
#[inline(always)]
pub(crate) unsafe fn operations(object: Object) -> &'static Operations {
    // Every object gets its kind from `Operations::of`.
    unsafe { object.as_ref().kind.cast().as_ref() }
}

/// # Safety
/// The object is alive, and holds a `T`.
unsafe fn advance<T: Payload>(object: Object) -> Packed {
    T::ADVANCE.map_or(Packed::NOTHING, |advance| Packed::of_item(advance(unsafe { contents_of(object) })))
}

/// Frees an object, or revives it to wait for its finalizer.
///
/// # Safety
/// It holds a `T`, and its count has reached 0.
unsafe extern "C" fn destroy<T: Payload>(object: Object) {
    unsafe {
        if object.as_ref().has(flag::WEAKLY_HELD | flag::INTERNED) {
            unregister(object);
        }
        let may_finalize = finalizer::is_enabled() && !object.as_ref().has(flag::FINALIZED);
        if may_finalize && contents_of::<T>(object).needs_finalizer() {
            object.as_ref().count.set(1);
            return finalizer::schedule(Ref::<T>::from_raw(object).into(), finalize::<T>);
        }
        let free = || {
            object.add(1).cast::<T>().drop_in_place();
            heap::deallocate(object);
        };
        if T::TRACED { heap::free_nested(object, free) } else { free() }
    }
}

/// Takes a dying object out of the tables that know it without owning it.
///
/// # Safety
/// Its payload is still whole.
#[cold]
unsafe fn unregister(object: Object) {
    let header = unsafe { object.as_ref() };
    if header.has(flag::INTERNED) {
        // Only strings carry this flag.
        intern::forget(unsafe { contents_of(object) });
        header.set(flag::INTERNED, false);
    }
    if header.has(flag::WEAKLY_HELD) {
        weak::announce_death(header);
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
