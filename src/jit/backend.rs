//! From Cranelift's intermediate form to executable pages, with the slow part on a thread of its own.

use std::sync::mpsc::{self, Receiver, Sender};

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::{AbiParam, Function, InstBuilder, Signature, UserFuncName, types::I64};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::Module;

/// The machine code of a job, unless that could not be compiled.
pub type Compiled = (usize, Option<Vec<u8>>);

struct Worker {
    jobs: Sender<(usize, Function)>,
    results: Receiver<Compiled>,
}

pub struct Backend {
    isa: OwnedTargetIsa,
    /// It makes a page executable only after it has made it read-only.
    pages: Option<JITModule>,
    worker: Option<Worker>,
}

pub fn signature(convention: CallConv, parameters: usize, has_result: bool) -> Signature {
    let words = |count| vec![AbiParam::new(I64); count];
    Signature { params: words(parameters), returns: words(has_result.into()), call_conv: convention }
}

fn compile(isa: &dyn TargetIsa, function: Function) -> Option<Vec<u8>> {
    let mut context = cranelift_codegen::Context::for_function(function);
    let outcome = context.compile(isa, &mut ControlPlane::default());
    debug_assert!(outcome.is_ok(), "{:?}", outcome.as_ref().err());
    // All addresses are constants, so only an instruction that this processor lacks needs a relocation.
    outcome.ok().filter(|code| code.buffer.relocs().is_empty()).map(|code| code.code_buffer().to_vec())
}

impl Backend {
    pub fn new() -> Option<Self> {
        let mut flags = settings::builder();
        let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
        // Windows grows a stack one page at a time, so a larger frame must touch each of its pages in turn.
        let probes = if cfg!(windows) { "true" } else { "false" };
        for (name, value) in [
            ("opt_level", "speed"),
            ("enable_verifier", verifies),
            ("unwind_info", "false"),
            ("enable_probestack", probes),
            ("probestack_strategy", "inline"),
        ] {
            flags.set(name, value).ok()?;
        }
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        let pages = JITModule::new(JITBuilder::with_isa(isa.clone(), cranelift_module::default_libcall_names()));
        let is_supported = isa.pointer_type() == I64 && cfg!(target_endian = "little");
        is_supported.then(|| Self { isa, pages: Some(pages), worker: None })
    }

    pub fn convention(&self) -> CallConv {
        self.isa.default_call_conv()
    }

    pub fn compile_now(&self, function: Function) -> Option<Vec<u8>> {
        compile(&*self.isa, function)
    }

    /// Gives the function back if there can be no thread for it.
    pub fn compile_later(&mut self, job: usize, function: Function) -> Option<Function> {
        if self.worker.is_none() {
            let (jobs, inbox) = mpsc::channel();
            let (outbox, results) = mpsc::channel();
            let isa = self.isa.clone();
            let work =
                move || inbox.iter().try_for_each(|(job, function)| outbox.send((job, compile(&*isa, function))));
            let thread = std::thread::Builder::new().name("compiler".into()).spawn(work);
            self.worker = thread.ok().map(|_| Worker { jobs, results });
        }
        match &self.worker {
            Some(worker) => worker.jobs.send((job, function)).err().map(|refused| refused.0.1),
            None => Some(function),
        }
    }

    pub fn take_finished(&self) -> Option<Compiled> {
        self.worker.as_ref()?.results.try_recv().ok()
    }

    /// The code's address, unless the system refuses executable memory.
    pub fn load(&mut self, code: &[u8]) -> Option<*const u8> {
        let signature = signature(self.convention(), 1, true);
        let pages = self.pages.as_mut()?;
        let id = pages.declare_anonymous_function(&signature).ok()?;
        pages.define_function_bytes(id, 64, code, &[]).ok()?;
        pages.finalize_definitions().ok()?;
        Some(pages.get_finalized_function(id))
    }

    /// Makes a function that calls its first argument with the other two, and keeps every machine register. A call on
    /// a rare path goes through it, so that the usual path need not save anything.
    pub fn make_preserving_call(&mut self) -> Option<usize> {
        let mut function =
            Function::with_name_signature(UserFuncName::default(), signature(CallConv::PreserveAll, 3, false));
        let block = function.dfg.make_block();
        let callee = function.import_signature(signature(self.convention(), 2, false));
        let [address, first, second] = [(); 3].map(|()| function.dfg.append_block_param(block, I64));
        let mut cursor = FuncCursor::new(&mut function);
        cursor.insert_block(block);
        cursor.ins().call_indirect(callee, address, &[first, second]);
        cursor.ins().return_(&[]);
        self.load(&self.compile_now(function)?).map(<*const u8>::expose_provenance)
    }
}

impl Drop for Backend {
    fn drop(&mut self) {
        if let Some(pages) = self.pages.take() {
            // SAFETY: the compiler is dropped after its run, and has uninstalled all code.
            unsafe { pages.free_memory() };
        }
    }
}
