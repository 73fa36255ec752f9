//! A program that is loaded once and then called many times, with plain values.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;

use super::report::{self, Place, Uncaught};
use super::{Ending, Run, StartError, lifetime, settings};
use crate::host::Host;
use crate::loading::constants::{self, Loader};
use crate::memory::finalizer;
use crate::object::file::held;
use crate::prelude::*;
use crate::worker;
use bytecode::Object;

/// Why loading or calling a program gave no value.
#[derive(Debug, thiserror::Error)]
pub enum CallError {
    /// The program could not be started.
    #[error(transparent)]
    Start(#[from] StartError),
    /// The call raised an exception. The program can be called again.
    #[error("{}: {}", exception.class, exception.message)]
    Raised {
        /// What was raised.
        exception: Uncaught,
        /// Where, unless that was in native code called from outside.
        place: Option<Place>,
    },
    /// The result is of this type, and it is or holds something that `marshal` could not write.
    #[error("the result, of type {0}, is no plain value")]
    NotPlain(String),
    /// A limit or an exit has ended the program, in this call or an earlier one.
    #[error("the program has ended")]
    Ended(Ending),
}

enum Order {
    Call(String, Vec<Object>),
    Evaluate(String),
}

type Outcome = std::result::Result<Object, CallError>;

/// A program that has been imported and waits on a thread of its own. Its globals last from one call to the next.
///
/// The limits on fuel and time apply to each call afresh, and those on memory and output to all together.
pub struct Program {
    /// Both are gone once the program has ended.
    running: Option<(Sender<Order>, JoinHandle<std::io::Result<Ending>>)>,
    outcomes: Receiver<Outcome>,
    ending: Ending,
}

impl Run {
    /// Imports the program as a module, so that its functions can be called.
    ///
    /// # Errors
    /// If it cannot be started, or the import raises an exception or reaches a limit.
    pub fn load(self, host: impl Host + 'static) -> std::result::Result<Program, CallError> {
        let (orders, incoming) = channel();
        let (outgoing, outcomes) = channel();
        let stack_size = budget::native_stack(&self);
        // An abandoned run drops nothing, so the thread that waits for it is the one that closes the channel.
        let outgoing = Arc::new(outgoing);
        let lent = Arc::downgrade(&outgoing);
        let whole_run = self.prepare(Box::new(host), None, None, move |code| serve(code, &incoming, &lent))?;
        let thread = std::thread::Builder::new().spawn(move || {
            let _until_the_end = outgoing;
            worker::run(stack_size, whole_run)
        });
        let running = Some((orders, thread.map_err(StartError::from)?));
        let mut program = Program { running, outcomes, ending: Ending::Exited(0) };
        program.await_outcome().map(|_| program)
    }
}

impl Program {
    /// Calls what a name such as `check` or `codec.decode` stands for in the program's globals.
    ///
    /// # Errors
    /// See [`CallError`].
    pub fn call(&mut self, function: &str, arguments: &[Object]) -> Outcome {
        self.carry_out(Order::Call(function.to_owned(), arguments.to_vec()))
    }

    /// Gives the value of an expression in the program's globals. The run needs a compiler for that.
    ///
    /// # Errors
    /// See [`CallError`].
    pub fn evaluate(&mut self, expression: &str) -> Outcome {
        self.carry_out(Order::Evaluate(expression.to_owned()))
    }

    /// Runs the exit functions and finalizers, and frees all that the program made. Dropping it does the same.
    pub fn finish(mut self) -> Ending {
        _ = self.join();
        self.ending
    }

    fn carry_out(&mut self, order: Order) -> Outcome {
        if let Some((orders, _)) = &self.running {
            // If the program has ended, no outcome comes.
            _ = orders.send(order);
        }
        self.await_outcome()
    }

    fn await_outcome(&mut self) -> Outcome {
        self.outcomes.recv().unwrap_or_else(|_| {
            self.join()?;
            Err(CallError::Ended(self.ending))
        })
    }

    fn join(&mut self) -> std::result::Result<(), StartError> {
        if let Some((orders, thread)) = self.running.take() {
            drop(orders);
            self.ending = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        Ok(())
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            _ = self.join();
        }
    }
}

/// The VM's side: imports the program, and then carries out orders until there are no more.
fn serve(code: &bytecode::Code, orders: &Receiver<Order>, outcomes: &Weak<Sender<Outcome>>) -> Result<()> {
    let globals = match lifetime::import_main(code) {
        Ok(globals) => globals,
        Err(error) => return answer(Err(error), outcomes),
    };
    answer(Ok(Value::NONE), outcomes)?;
    loop {
        let order = orders.recv();
        budget::renew(settings().run.limits);
        let result = match order {
            Ok(Order::Call(function, arguments)) => call(&globals, &function, &arguments),
            Ok(Order::Evaluate(expression)) => lifetime::evaluate(&expression, &globals),
            Err(_) => return Ok(()),
        };
        answer(result, outcomes)?;
    }
}

fn call(globals: &Dict, function: &str, arguments: &[Object]) -> Result<Value> {
    let mut names = function.split('.').map(|name| Str::intern(name.as_bytes()));
    let first = names.next().and_then(|name| globals.get_name(&name));
    let first = first.ok_or_else(|| NAME_ERROR.error(format!("name '{function}' is not defined")))?;
    let function = names.try_fold(first, |owner, name| owner.attribute(&name))?;
    function.call(&arguments.iter().map(|argument| Loader::default().value(argument)).collect::<Result<Vec<_>>>()?)
}

/// Sends the outcome once all that the call wrote has arrived. Fails with what ends the program.
fn answer(result: Result<Value>, outcomes: &Weak<Sender<Outcome>>) -> Result<()> {
    let outcome = match result {
        Ok(value) => constants::store(&value, 0).map_err(|_| CallError::NotPlain(value.type_name().to_string())),
        Err(error) if error.stop().is_some() || error.is(&SYSTEM_EXIT) => return Err(error),
        Err(mut error) => {
            Err(CallError::Raised { exception: report::describe(&mut error), place: report::place_of(&error) })
        }
    };
    finalizer::run_pending();
    held::deliver_all();
    report::count();
    budget::check_fuel()?;
    if let Some(reason) = budget::stopped() {
        return Err(budget::stop(reason));
    }
    if let Some(outcomes) = outcomes.upgrade() {
        _ = outcomes.send(outcome);
    }
    Ok(())
}
