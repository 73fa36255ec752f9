//! Moves a generator's frame and registers between the stacks and the generator.

use std::cell::{Cell, UnsafeCell};
use std::mem::{MaybeUninit, offset_of};
use std::ptr;

use super::Generator;
use crate::cpu::frame::{self, Exit, Frame};
use crate::prelude::*;

/// A new generator has room for this much of its value stack: the iterators of some loops.
const USUAL_DEPTH: i32 = 4;

#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub enum State {
    Suspended,
    /// Its frame is on the stack, or machine code has it.
    Running,
    Finished,
}

impl Generator {
    /// One that has yet to begin. It takes the variables that a call of its function has bound.
    #[inline]
    pub fn unstarted(function: Ref<Function>, variables: &mut [Value]) -> Value {
        assert_eq!(variables.len(), function.code().cache.variable_count as usize);
        // SAFETY: the generator moves the variables to itself, and keeps the code alive.
        unsafe { Self::create(Frame::new(function, variables.as_mut_ptr(), Exit::Caller), variables.len()) }
    }

    /// # Safety
    /// As for [`suspend`](Self::suspend).
    #[inline(always)]
    pub(in crate::cpu) unsafe fn create(frame: Frame, live: usize) -> Value {
        let capacity = live + frame.code().stack_size.clamp(0, USUAL_DEPTH) as usize;
        let payload = Self {
            state: Cell::new(State::Running),
            frame: UnsafeCell::new(MaybeUninit::uninit()),
            saved: Cell::new(0),
            room: Cell::new(ptr::null_mut()),
            capacity: Cell::new(capacity as u32),
            spill: Cell::new(None),
            sink: Cell::new(None),
            code: frame.code().to_ref(),
        };
        let generator = Ref::with_tail(payload, capacity * size_of::<Value>());
        generator.room.set(generator.tail());
        unsafe { generator.suspend(frame, live) };
        generator.into()
    }

    /// # Safety
    /// It is neither resumed nor ended while the borrow lasts.
    #[inline(always)]
    pub(super) unsafe fn suspended_frame(&self) -> Option<&Frame> {
        (self.state.get() == State::Suspended).then(|| unsafe { (*self.frame.get()).assume_init_ref() })
    }

    #[inline(always)]
    pub(super) fn saved_registers(&self) -> *mut [Value] {
        ptr::slice_from_raw_parts_mut(self.room.get(), self.saved.get() as usize)
    }

    #[cold]
    fn spill(&self, capacity: usize) {
        let spill = Box::into_raw(Box::<[Value]>::new_uninit_slice(capacity));
        self.room.set(spill.cast());
        self.capacity.set(capacity as u32);
        // SAFETY: it has just been a box.
        self.spill.set(Some(unsafe { Box::from_raw(spill) }));
    }

    /// # Safety
    /// The frame is its own and has just been popped. The first `live` registers hold all its values.
    #[inline(always)]
    pub(in crate::cpu) unsafe fn suspend(&self, frame: Frame, live: usize) {
        if live > self.capacity.get() as usize {
            self.spill(live);
        }
        let room = self.room.get();
        unsafe {
            (0..live).for_each(|index| write_in_parts(room.add(index), (*frame.registers().add(index)).vacate()));
            (*self.frame.get()).write(frame.moved(room, Exit::Caller)).announce_move();
        }
        self.saved.set(live as u32);
        self.sink.set(None);
        self.state.set(State::Suspended);
    }

    /// Makes its frame the innermost, and says whether it has one.
    ///
    /// # Safety
    /// The exit names this generator, which lives until the caller has run the frame to its next exit.
    #[inline(always)]
    pub(super) unsafe fn reinstate(&self, exit: Exit) -> Result<bool> {
        match self.state.get() {
            State::Suspended => {}
            State::Running => return Err(value_error!("generator already executing")),
            State::Finished => return Ok(false),
        }
        let first = frame::free_registers();
        if !frame::has_room(first, self.code.cache.register_limit as usize) || !budget::descend() {
            return Err(budget::too_deep(""));
        }
        self.state.set(State::Running);
        unsafe {
            for (index, saved) in (*self.saved_registers()).iter().enumerate() {
                (*first.add(index)).overwrite(saved.uncounted_copy());
            }
            frame::push((*self.frame.get()).assume_init_read().moved(first, exit)).announce_move();
        }
        Ok(true)
    }

    /// Notes that its frame, which is on the stack, is ending.
    #[inline]
    pub(in crate::cpu) fn finish(&self) {
        self.sink.set(None);
        self.state.set(State::Finished);
    }

    /// Ends it where it stands, without running its code.
    #[inline]
    pub(super) fn abandon(&self) {
        if self.state.get() == State::Suspended {
            self.state.set(State::Finished);
            // SAFETY: it has owned the frame and the registers, and its new state says that they are gone.
            unsafe {
                let frame = (*self.frame.get()).assume_init_read();
                frame.retire_object();
                drop(frame);
                self.saved_registers().drop_in_place();
            }
        }
    }
}

/// Writes field by field: a wide load of what was just stored in two parts would stall.
///
/// # Safety
/// The place can be written, and owns no value.
#[inline(always)]
unsafe fn write_in_parts(place: *mut Value, value: Value) {
    unsafe {
        place.write(Value::UNBOUND);
        (*place).overwrite(value);
    }
}

/// Where machine code finds the fields of a generator, from the start of its payload.
pub struct GeneratorLayout;

impl GeneratorLayout {
    pub const STATE: usize = offset_of!(Generator, state);
    pub const FRAME: usize = offset_of!(Generator, frame);
    pub const SAVED: usize = offset_of!(Generator, saved);
    pub const ROOM: usize = offset_of!(Generator, room);
    pub const CAPACITY: usize = offset_of!(Generator, capacity);
    pub const CODE: usize = offset_of!(Generator, code);
}
