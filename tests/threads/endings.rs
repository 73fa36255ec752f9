//! How a run with threads ends.

use std::sync::{Arc, Mutex};

use pyasm::vm::{Ending, Sandbox, Stop, Streams};

use crate::script::script;
use crate::{CPUS, run_of};

const LIMIT_STATUS: i32 = 3;

#[test]
fn a_deadlock_shows_where_each_thread_waits() {
    let source = "
import threading, time
first, second = threading.Lock(), threading.Lock()
def backwards():
    with second:
        time.sleep(0.001)
        first.acquire()
with first:
    threading.Thread(target=backwards).start()
    try: second.acquire()
    except: print 'caught'
";
    for cpu in CPUS {
        let ran = script(cpu, source);
        for part in ["The main thread waits", "line 10, in <module>", "Thread 2 waits", "line 7, in backwards"] {
            assert!(ran.err.contains(part), "{}", ran.err);
        }
        assert_eq!(ran.out, b"");
        ran.fails(LIMIT_STATUS, "deadlock");
    }
}

#[test]
fn a_worker_that_nobody_stops_is_a_deadlock() {
    let source = "import Queue, threading; threading.Thread(target=Queue.Queue().get).start()";
    script("", source).fails(LIMIT_STATUS, "deadlock");
}

#[test]
fn a_pipe_that_nobody_will_write_to_is_a_deadlock() {
    let source = "import os, threading; threading.Thread(target=os.read, args=(os.dup(os.pipe()[0]), 1)).start()";
    script("", source).fails(LIMIT_STATUS, "deadlock");
}

#[test]
fn an_alarm_ends_a_wait_for_a_lock() {
    let source = "
import signal, thread
lock = thread.allocate_lock()
signal.signal(signal.SIGALRM, lambda *_: lock.release())
lock.acquire()
signal.setitimer(signal.ITIMER_REAL, 0.01)
print lock.acquire()
";
    assert_eq!(script("", source).text(), "True\n");
}

#[test]
fn the_limits_hold_in_any_thread() {
    let in_thread =
        |body| format!("import threading, time\ndef work():\n {body}\nthreading.Thread(target=work).start()");
    for cpu in CPUS {
        script(&format!("{cpu} --fuel 500000"), &in_thread("while 1: pass")).fails(LIMIT_STATUS, "--fuel");
    }
    script("--timeout 1", &in_thread("time.sleep(1e30)")).fails(LIMIT_STATUS, "--timeout");
    script("--max-memory 50M", &in_thread("'x' * 10**8")).fails(LIMIT_STATUS, "--max-memory");
}

#[test]
fn endless_recursion_in_a_thread_is_an_exception() {
    let source = "
import sys, threading
sys.setrecursionlimit(10**9)
def direct(): direct()
def indirect(_=0): map(indirect, [0])
def attempt():
    for function in direct, indirect:
        try: function()
        except RuntimeError: print 'too deep'
threading.Thread(target=attempt).start()
";
    for cpu in CPUS {
        assert_eq!(script(cpu, source).text(), "too deep\ntoo deep\n");
    }
}

#[test]
fn the_stacks_of_all_threads_are_bounded() {
    let source = "
import thread
lock = thread.allocate_lock()
lock.acquire()
try:
    while 1: thread.start_new_thread(lock.acquire, ())
except thread.error as error:
    print error
";
    assert_eq!(
        script("--max-memory 100M", source).text(),
        "can't start new thread: the limit of 64 threads is reached\n"
    );
}

#[test]
fn an_exception_ends_only_its_thread() {
    let ran = script("", "import threading; threading.Thread(target=lambda: 1 / 0).start(); print 'on'");
    assert_eq!((ran.status, &ran.out[..]), (0, &b"on\n"[..]));
    assert!(
        ran.err.starts_with("Exception in thread Thread-1:\n") && ran.err.contains("ZeroDivisionError"),
        "{}",
        ran.err
    );
}

#[test]
fn a_thread_that_reads_holds_up_no_other() {
    let source = "
import os, threading
reading, writing = os.pipe()
file = os.fdopen(reading)
lines = []
readers = [threading.Thread(target=lambda: lines.append(file.readline())) for _ in 'ab']
for reader in readers: reader.start()
try: file.close()
except IOError as error: print file.closed, error
os.write(writing, 'one\\ntwo\\n')
for reader in readers: reader.join()
print lines
";
    let expected = "False close() called during concurrent operation on the same file object.\n['one\\n', 'two\\n']\n";
    assert_eq!(script("", source).text(), expected);
}

/// An embedder's process goes on, so the threads that are left have to be unwound.
#[test]
fn threads_that_are_left_run_no_more_code() {
    let source = "
import thread, time
def linger(wait):
    try: map(lambda _: [wait() for _ in iter(int, 1)], [0])
    finally: print 'unwound'
lock = thread.allocate_lock()
for wait in lock.acquire, int, lambda: time.sleep(100):
    thread.start_new_thread(linger, (wait,))
time.sleep(0.0001)
thread.start_new_thread(linger, (int,))
";
    for (step_mode, ending) in [(false, ""), (true, ""), (false, "while 1: pass")] {
        let mut run = run_of(&format!("{source}{ending}"));
        let output = Arc::new(Mutex::new(Vec::new()));
        (run.step_mode, run.limits.fuel) = (step_mode, Some(500_000));
        let expected = if ending.is_empty() { Ending::Exited(0) } else { Ending::Stopped(Stop::Fuel) };
        assert_eq!(
            run.execute(Sandbox::new(Streams::new(&b""[..], output.clone(), output.clone()))).unwrap(),
            expected
        );
        assert_eq!(*output.lock().unwrap(), b"");
    }
}
