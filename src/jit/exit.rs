//! Leaving machine code in the middle: writes out the registers, objects and frames that it had kept to itself.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use vm::cpu::cached::Uop;
use vm::cpu::cached::micro_op::MicroOp;
use vm::cpu::frame::{self, Frame};
use vm::cpu::{layout, reentry};
use vm::memory::safepoint;
use vm::object::class::{Shape, Super};
use vm::object::number::Complex;
use vm::prelude::*;

use crate::helpers;
use crate::limits;
use crate::runtime;
use crate::unit::{SiteRef, Unit};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Cause {
    /// A value or a path that the profile had not seen.
    Guard,
    /// Other globals, or too little room for the frames.
    Entry,
    Safepoint,
    Invalidation,
    Exception,
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Guard => "an unexpected value or path",
            Self::Entry => "other globals or a deep stack",
            Self::Safepoint => "a safepoint",
            Self::Invalidation => "a changed class or namespace",
            Self::Exception => "an exception",
        })
    }
}

/// One word of a value: known beforehand, or at that index among those that the exit has spilled.
#[derive(Clone, Copy)]
pub enum Word {
    Constant(u64),
    Spilled(usize),
}

#[derive(Clone, Copy)]
pub enum Source {
    Parts {
        tag: Word,
        bits: Word,
        is_owned: bool,
    },
    /// An index into the exit's objects.
    Object(usize),
}

/// An object that machine code had not made.
pub enum Recipe {
    Tuple,
    /// The class is alive while the unit's assumptions have held since it last called out.
    Instance {
        class: *const Type,
        shape: Rc<Shape>,
    },
    Complex,
    Method,
    Super,
    /// Each name is followed by its value.
    Keywords,
}

/// Who gets the result of an inlined call.
#[derive(Clone, Copy, PartialEq)]
pub enum Recipient {
    Caller,
    Special(frame::Sequel),
    Constructor,
    /// The loop or the call that has resumed the generator in that register.
    Loop {
        generator: usize,
    },
}

impl Recipient {
    /// How many levels of recursion the call counts as.
    pub fn levels(self) -> usize {
        if matches!(self, Self::Special(sequel) if sequel.is_nested()) { 2 } else { 1 }
    }
}

/// An inlined call whose frame has not been pushed.
pub struct MissingFrame {
    pub call: *const Uop,
    pub first_register: usize,
    pub recipient: Recipient,
    pub function: Source,
    pub constructed: Option<Source>,
}

pub struct Exit {
    /// It owns the exit.
    pub unit: *const Unit,
    /// Where the cached CPU goes on, and what that had seen when the unit was made.
    pub site: SiteRef,
    pub fingerprint: usize,
    pub failures: u8,
    pub cause: Cell<Cause>,
    pub is_at_entry: bool,
    pub count: Cell<u32>,
    /// The guards that have failed here of late, and how many instructions had run at the first of them.
    pub misses: Cell<(u32, u64)>,
    pub unpaid_fuel: i64,
    /// Each comes after those that it refers to.
    pub objects: Vec<(Recipe, Vec<Source>)>,
    pub registers: Vec<(usize, Source)>,
    pub frames: Vec<MissingFrame>,
    /// Values that only the unfinished step was holding.
    pub surplus: Vec<Source>,
}

struct Reader {
    spilled: *const u64,
    objects: Vec<Value>,
}

impl Reader {
    /// # Safety
    /// The source belongs to the exit that was just taken, and is read once.
    unsafe fn read(&self, source: Source) -> Value {
        let word = |word| match word {
            Word::Constant(word) => word,
            Word::Spilled(index) => unsafe { self.spilled.add(index).read() },
        };
        match source {
            Source::Object(index) => self.objects[index].clone(),
            Source::Parts { tag, bits, is_owned } => {
                let value = unsafe { Value::from_parts(Tag::ALL[word(tag) as usize], word(bits)) };
                if !is_owned {
                    std::mem::forget(value.clone());
                }
                value
            }
        }
    }
}

impl Recipe {
    unsafe fn make(&self, fields: Vec<Value>) -> Value {
        match self {
            Self::Tuple => Tuple::new(fields).into(),
            Self::Keywords => runtime::dict_of_keywords(&fields),
            Self::Complex => {
                let [real, imaginary] = [0, 1].map(|part| fields[part].exact_float().expect("it is a float"));
                Complex::new(real, imaginary).into()
            }
            Self::Method => {
                let [function, receiver, class] = fields.try_into().ok().expect("it has three fields");
                Value::new(Method { function, receiver, class })
            }
            Self::Super => Super::of_instance(&fields[0], &fields[1]).expect("the instance was checked"),
            Self::Instance { class, shape } => {
                let class = unsafe { &**class };
                let mut fields = fields.into_iter();
                let wrapped = class.layout.payload.and_then(|_| fields.next());
                let slots = usize::from(wrapped.is_some())..class.layout.slots.into();
                let instance = match wrapped {
                    Some(wrapped) => class.wrap(wrapped).into_exact().ok().expect("the class is no built-in one"),
                    None => Instance::new(class),
                };
                for (index, value) in slots.zip(&mut fields) {
                    instance.slot(index).expect("the class has that slot").set(value);
                }
                shape.names().iter().zip(fields).for_each(|(name, value)| instance.set(name, value));
                instance.into()
            }
        }
    }
}

impl Exit {
    unsafe fn rebuild(&self, spilled: *const u64, registers: *mut Value) {
        let mut reader = Reader { spilled, objects: Vec::new() };
        unsafe {
            for (recipe, fields) in &self.objects {
                let object = recipe.make(fields.iter().map(|&field| reader.read(field)).collect());
                reader.objects.push(object);
            }
            for &(register, source) in &self.registers {
                (*registers.add(register)).overwrite(reader.read(source));
            }
            for missing in &self.frames {
                let function = reader.read(missing.function).into_exact().ok().expect("it was checked");
                let constructed = missing.constructed.and_then(|source| reader.read(source).into_exact().ok());
                let exit = match (missing.recipient, constructed) {
                    (_, Some(instance)) => frame::Exit::Constructor(instance),
                    (Recipient::Special(sequel), _) => frame::Exit::Special(sequel),
                    (Recipient::Loop { generator }, _) => {
                        frame::Exit::Loop((*registers.add(generator)).exact().expect("it was checked"))
                    }
                    _ => frame::Exit::Caller,
                };
                frame::current().set_pc(missing.call);
                *layout::counters().depth_left -= missing.recipient.levels() as i64;
                frame::push(Frame::new(function, registers.add(missing.first_register), exit));
            }
            self.surplus.iter().for_each(|&source| drop(reader.read(source)));
        }
    }

    /// Counts the exit, and asks for better code if it is taken often.
    fn note(&self, unit: &Unit, cause: Cause) {
        let Some(compiler) = unit.compiler.upgrade() else { return };
        self.cause.set(cause);
        self.count.update(|count| count.saturating_add(1));
        match cause {
            Cause::Invalidation => compiler.discard(unit),
            Cause::Guard | Cause::Exception if unit.is_current() && self.has_become_hot(unit) => {
                compiler.outdate(&unit.entry)
            }
            _ => {}
        }
    }

    fn has_become_hot(&self, unit: &Unit) -> bool {
        let now = budget::instructions_executed();
        let (misses, since) = self.misses.get();
        let (misses, since) = (misses + 1, if misses == 0 { now } else { since });
        let is_due = misses >= unit.patience.get() && !unit.entry.is_compiling.get();
        self.misses.set((if is_due { 0 } else { misses }, since));
        if !is_due || self.site.fingerprint() != self.fingerprint {
            return is_due;
        }
        // The profile has learnt nothing, so a new version gains only if it does without this guard.
        let is_frequent = now.saturating_sub(since) / u64::from(misses) < limits::RARE_EXIT;
        if is_frequent {
            self.site.failures.update(|failures| failures.max(self.failures.saturating_add(1)));
        }
        is_frequent
    }
}

/// Gives where the cached CPU goes on.
///
/// # Safety
/// Only machine code calls it, with what it has spilled for this exit and the registers of its first frame.
pub unsafe extern "C" fn take(exit: &Exit, spilled: *const u64, registers: *mut Value) -> *const Uop {
    unsafe {
        let unit = &*exit.unit;
        let error = helpers::take_error();
        let is_due = safepoint::count(0);
        exit.rebuild(spilled, registers);
        safepoint::count(exit.unpaid_fuel);
        let cause = if !unit.assumptions.hold.get() {
            Cause::Invalidation
        } else if error.is_some() {
            Cause::Exception
        } else if is_due {
            Cause::Safepoint
        } else if exit.is_at_entry {
            Cause::Entry
        } else {
            Cause::Guard
        };
        exit.note(unit, cause);
        // A label's probe would lead straight back to the guard that has failed.
        let avoids_probe = matches!(exit.site.step.op, MicroOp::Label { .. }) && !is_due;
        match error {
            Some(error) => reentry::raise_at(exit.site.uop_past_probe(), error),
            None => reentry::resume_at(if avoids_probe { exit.site.uop_past_probe() } else { exit.site.uop() }),
        }
    }
}
