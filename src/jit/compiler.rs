//! Decides what is compiled and when, and keeps the results.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use cranelift_codegen::ir;
use hashbrown::HashMap;
use vm::cpu::cached::profile::Site;
use vm::cpu::frame::Frame;
use vm::cpu::layout::{ListLayout, VectorLayout};
use vm::cpu::tiering::{self, Compiler, Jit, NativeCode};
use vm::object::mapping::Entry as TableEntry;
use vm::prelude::*;

use crate::backend::Backend;
use crate::ledger::Ledger;
use crate::limits;
use crate::statistics::Statistics;
use crate::translate::{self, Environment, Refusal};
use crate::unit::{Entry, SiteRef, Unit};

/// After how many passes an entry point that is waiting looks again.
const SHORT_WAIT: u32 = 100;
const LONG_WAIT: u32 = 20_000;

pub struct NativeCompiler {
    this: Weak<Self>,
    settings: Jit,
    environment: Environment,
    backend: RefCell<Backend>,
    entries: RefCell<HashMap<usize, Rc<Entry>>>,
    /// Every version stays until the run ends, since any of them may be on the native stack.
    units: RefCell<Vec<Rc<Unit>>>,
    /// So many of the first units are known to be invalid.
    invalid_units: Cell<usize>,
    outdated: RefCell<Vec<Rc<Entry>>>,
    ledger: Ledger,
    pub statistics: Statistics,
}

impl NativeCompiler {
    pub fn new(settings: Jit) -> Option<Rc<Self>> {
        let mut backend = Backend::new()?;
        let statistics = Statistics::default();
        let environment = Environment {
            convention: backend.convention(),
            preserving_call: backend.make_preserving_call()?,
            list: ListLayout::measure()?,
            bytes: VectorLayout::measure_in_cell(0u8)?,
            vector: VectorLayout::measure(TableEntry { hash: 0, key: Value::NONE, value: Value::NONE })?,
            is_eager: settings.after == Some(0),
            native_instructions: settings.report.map(|_| statistics.native_instructions.as_ptr().expose_provenance()),
        };
        Some(Rc::new_cyclic(|this| Self {
            this: this.clone(),
            settings,
            environment,
            backend: RefCell::new(backend),
            entries: RefCell::default(),
            units: RefCell::default(),
            invalid_units: Cell::new(0),
            outdated: RefCell::default(),
            ledger: Ledger::default(),
            statistics,
        }))
    }

    /// Asks for a new version of an entry. The old one runs until that is ready.
    pub fn outdate(&self, entry: &Rc<Entry>) {
        let mut outdated = self.outdated.borrow_mut();
        if !entry.is_compiling.get() && !outdated.iter().any(|known| Rc::ptr_eq(known, entry)) {
            outdated.push(entry.clone());
        }
    }

    /// Takes away a unit whose assumptions have failed.
    pub fn discard(&self, unit: &Unit) {
        if unit.is_current() {
            unit.entry.uninstall();
            unit.entry.site.entry.visit_after(self.patience() << (unit.entry.versions.get() / 2));
        }
    }

    fn patience(&self) -> u32 {
        self.settings.after.unwrap_or(SHORT_WAIT).min(LONG_WAIT)
    }

    fn give_up(&self, entry: &Entry) {
        entry.site.entry.visit_after(LONG_WAIT);
        let has_failed_often = entry.versions.get() == limits::VERSIONS && !entry.is_installed();
        if has_failed_often || !self.ledger.has_code(&entry.site.code) {
            entry.site.code.cache.set_profiled(false);
        }
    }

    fn compile(&self, entry: &Rc<Entry>) {
        let account = *self.ledger.account(&entry.site.code);
        if account.is_compiling {
            return self.try_again(entry, SHORT_WAIT);
        } else if entry.versions.get() == limits::VERSIONS || !self.ledger.has_credit() || !tiering::is_enabled() {
            return self.give_up(entry);
        }
        let code = &entry.site.code;
        let is_testing = self.settings.after.is_some();
        let may_wait = !is_testing && entry.postponements.get() < limits::POSTPONEMENTS;

        let unit = Unit::new(entry, &self.this);
        let translation =
            translate::translate(&self.environment, &unit, may_wait, (!is_testing).then_some(account.size));
        self.ledger.count_translation(translation.effort);
        match translation.function {
            Ok(function) => self.submit(unit, function, translation.steps),
            Err(Refusal::Premature) => {
                // Whatever it has that is not compiled would have to run with probes, so all of it waits.
                code.cache.heat.wait_until_doubled();
                code.cache.set_profiled(false);
                entry.uninstall();
                entry.site.entry.visit_after(0);
            }
            Err(Refusal::Unsuitable) => self.give_up(entry),
            Err(Refusal::CalleesUnprofiled) => {
                entry.postponements.update(|count| count + 1);
                self.try_again(entry, SHORT_WAIT * entry.postponements.get());
            }
        }
    }

    fn try_again(&self, entry: &Rc<Entry>, passes: u32) {
        if entry.is_installed() { self.outdate(entry) } else { entry.site.entry.visit_after(passes) }
    }

    /// Hands a translated unit to the back end.
    fn submit(&self, unit: Rc<Unit>, function: ir::Function, steps: usize) {
        let entry = unit.entry.clone();
        let size = if self.settings.after.is_some() { 0 } else { steps as u32 };
        unit.patience.set((limits::HOT_EXIT + size) << (entry.versions.get() / 2));
        entry.versions.update(|versions| versions + 1);
        entry.postponements.set(limits::POSTPONEMENTS / 2);
        entry.is_compiling.set(true);
        let mut account = self.ledger.account(&entry.site.code);
        account.size += function.dfg.num_insts();
        account.is_compiling = true;
        drop(account);
        entry.site.entry.visit_after(SHORT_WAIT);
        self.ledger.count_unit(steps);
        let job = self.units.borrow().len();
        self.units.borrow_mut().push(unit);
        let left_over = if tiering::is_repeatable() {
            Some(function)
        } else {
            self.backend.borrow_mut().compile_later(job, function)
        };
        if let Some(function) = left_over {
            let code = self.backend.borrow().compile_now(function);
            self.install(job, code);
        } else if !self.ledger.has_code(&entry.site.code) {
            // The probes would only slow the wait.
            entry.site.code.cache.set_profiled(false);
            entry.site.entry.visit_after(0);
        }
    }

    fn install(&self, job: usize, code: Option<Vec<u8>>) {
        let unit = self.units.borrow()[job].clone();
        let entry = &unit.entry;
        entry.is_compiling.set(false);
        self.ledger.account(&entry.site.code).is_compiling = false;
        entry.site.code.cache.set_profiled(true);
        entry.site.entry.visit_after(self.patience());
        if !unit.assumptions.hold.get() {
            return;
        }
        let Some((address, size)) = code.and_then(|code| Some((self.backend.borrow_mut().load(&code)?, code.len())))
        else {
            entry.versions.set(limits::VERSIONS);
            return self.give_up(entry);
        };
        self.ledger.count_machine_code(size);
        self.statistics.note_unit(size);
        self.ledger.account(&entry.site.code).has_code = true;
        entry.current.replace(Rc::downgrade(&unit));
        // SAFETY: the code was compiled for this entry with that signature, and `drop` uninstalls it.
        unsafe { entry.install(Some(std::mem::transmute::<*const u8, NativeCode>(address))) };
    }

    fn install_finished(&self) {
        while let Some((job, code)) = { self.backend.borrow().take_finished() } {
            self.install(job, code);
        }
    }
}

impl Compiler for NativeCompiler {
    fn visit(&self, frame: &Frame, site: &Site) {
        self.ledger.with_estimated_memory(|| {
            self.install_finished();
            let Some(globals) = vm::memory::Weak::new(&frame.globals().to_value()) else { return };
            let site = SiteRef::new(frame.code(), site.id);
            let new_entry = || Entry::new(site.clone(), globals, frame.names_are_globals());
            let entry = self.entries.borrow_mut().entry(site.address()).or_insert_with(new_entry).clone();
            if site.entry.native().is_none() {
                self.compile(&entry);
            }
        });
    }

    fn poll(&self) {
        self.ledger.with_estimated_memory(|| {
            self.install_finished();
            self.outdated.take().iter().for_each(|entry| self.compile(entry));
        });
    }

    fn invalidate_all(&self) {
        let units = self.units.borrow();
        units[self.invalid_units.replace(units.len())..].iter().for_each(|unit| unit.assumptions.hold.set(false));
    }

    fn finish(&self) {
        if let Some(report) = self.settings.report {
            report(&self.statistics.describe(&self.units.borrow()));
        }
    }
}

impl Drop for NativeCompiler {
    fn drop(&mut self) {
        self.entries.get_mut().values().for_each(|entry| entry.uninstall());
    }
}
