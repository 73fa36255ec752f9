//! A run with threads takes the same course each time.

use std::collections::BTreeSet;

use pyasm::debugger::Command::{Back, Forward, GoTo};
use pyasm::debugger::Motion::{Continue, Next, Step};
use pyasm::debugger::{Console, Session};
use pyasm::vm::{Ending, Sandbox};

use crate::script::script;
use crate::{CPUS, run_of};

/// Who gets which job depends on sleeps, and on turns that end in the middle of the work.
const PRODUCER_AND_CONSUMERS: &str = "
import Queue, sys, threading, time
jobs = Queue.Queue(2)
def consume(name):
    for job in iter(jobs.get, None):
        for _ in xrange(job % 3 * 4000): pass
        time.sleep(job % 2 / 1e4)
        sys.stdout.write('%s%d ' % (name, job))
for name in 'ab':
    threading.Thread(target=consume, args=(name,)).start()
for job in range(6) + [None, None]:
    jobs.put(job)
";

#[test]
fn every_run_prints_the_same() {
    for cpu in CPUS {
        let first = script(cpu, PRODUCER_AND_CONSUMERS).text();
        let jobs: BTreeSet<_> = first.split_whitespace().map(|word| &word[1..]).collect();
        assert!(jobs.into_iter().eq(["0", "1", "2", "3", "4", "5"]) && first.contains('a') && first.contains('b'));
        for _ in 0..3 {
            assert_eq!(script(cpu, PRODUCER_AND_CONSUMERS).text(), first);
        }
    }
}

#[test]
fn system_calls_move_the_clock() {
    let source = "
import os, threading
due, calls = [], 0
threading.Timer(0.002, due.append, [1]).start()
while not due:
    calls += len(os.getcwd()) > 0
print 90 <= calls <= 200
";
    for cpu in CPUS {
        assert_eq!(script(cpu, source).text(), "True\n");
    }
}

fn session(source: &str) -> Session {
    let console = Console::with_input(Vec::new());
    Session::new(run_of(source), Sandbox::new(console.streams()), console).unwrap()
}

#[test]
fn the_debugger_steps_back_through_threads() {
    const STRIDE: u64 = 9001;
    let mut session = session(PRODUCER_AND_CONSUMERS);
    let view = |session: &Session| (session.state().clone(), session.read_console(<[u8]>::to_vec));
    let mut seen = vec![view(&session)];
    while session.state().ending.is_none() {
        session.perform(Forward(Step(STRIDE)));
        seen.push(view(&session));
    }
    assert_eq!(seen.pop().unwrap().0.ending, Some(Ending::Exited(0)));
    let threads: BTreeSet<_> = seen.iter().map(|(state, _)| state.thread).collect();
    assert!(threads.contains(&2) && threads.contains(&3), "{threads:?}");

    session.perform(GoTo(seen[seen.len() - 1].0.step));
    while let Some(earlier) = seen.pop() {
        assert_eq!(view(&session), earlier);
        session.perform(Back(Step(STRIDE)));
    }
}

const HANDOVER: &str = "
import thread
lock = thread.allocate_lock()
lock.acquire()
thread.start_new_thread(lambda: lock.release(), ())
lock.acquire()
";

#[test]
fn next_stays_in_its_thread() {
    let mut session = session(HANDOVER);
    let mut moves = 0;
    while session.state().ending.is_none() {
        assert_eq!(session.state().thread, 1);
        session.perform(Forward(Next));
        moves += 1;
    }
    let steps = session.state().step;
    assert_eq!(steps - moves, 4, "the other thread has four instructions");
    session.perform(Back(Continue));
    assert_eq!(session.state().step, 0);
}

#[test]
fn the_trace_names_the_thread() {
    let trace = script("--trace", HANDOVER).err;
    let after = |heading| trace.split_once(heading).and_then(|(_, rest)| rest.lines().next()).unwrap_or_default();
    assert!(after("-- thread 2 --\n").starts_with("<lambda>:5"), "{trace}");
    assert!(after("-- thread 1 --\n").contains("CALL_FUNCTION"), "{trace}");
    assert_eq!(script("--trace=json", HANDOVER).err.matches(r#","thread":2}"#).count(), 4);
}
