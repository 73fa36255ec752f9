//! Moving through a run in both directions.

use std::sync::Mutex;
use std::time::Duration;

use proptest::prelude::*;
use pyasm::debugger::Command::{Back, Forward, GoTo};
use pyasm::debugger::Motion::{Continue, Finish, Next, Step};
use pyasm::debugger::{Activity, Breakpoint, Console, Session, State};
use pyasm::vm::{Ending, Right, Run, Sandbox, Stop};

use super::run_of;
use crate::support::{Scratch, in_repository};

/// Depends on all that can differ between runs: input, the clock, chance, addresses and the collector's moments.
const FICKLE: &str = "
import posix, time, _weakref
class Node(object): pass
def pairs(count):
    for index in range(count):
        try:
            yield index, 1 / (index % 3)
        except ZeroDivisionError:
            yield time.time(), posix.urandom(4)
name, freed, watchers = raw_input('name? '), [], []
for pair in pairs(12):
    node = Node()
    node.cycle, node.ballast = node, 'x' * 300000
    watchers.append(_weakref.ref(node, lambda _, at=pair[0]: freed.append(at)))
    order = [hash(member) for member in set([Node(), Node(), len])]
    print name, pair, id(node), node, len(freed)
print raw_input(), freed
";

const NESTED: &str = "
def inner(n):
    return 10 / n
def outer(n):
    return inner(n) + 1
outer(2)
outer(5)
outer(0)
";

fn start(run: Run, console: Console) -> Session {
    Session::new(run, Sandbox::new(console.streams()), console).unwrap()
}

fn view(session: &Session) -> (State, Vec<u8>) {
    (session.state().clone(), session.read_console(<[u8]>::to_vec))
}

fn place(session: &Session) -> (&str, usize) {
    let call = &session.state().calls[0];
    (&call.code.name, call.offset)
}

#[test]
fn going_back_shows_what_going_forward_showed() {
    let mut session = start(run_of(FICKLE), Console::with_input(b"Ada\nbye\n".into()));
    let mut seen = vec![view(&session)];
    while session.state().ending.is_none() {
        session.perform(Forward(Step(1)));
        seen.push(view(&session));
    }
    let (last, output) = &seen[seen.len() - 1];
    assert_eq!(last.ending, Some(Ending::Exited(0)));
    let output = String::from_utf8_lossy(output);
    assert!(output.starts_with("name? Ada") && output.contains("bye [") && !output.ends_with("[]\n"), "{output}");

    let session = Mutex::new(session);
    proptest!(ProptestConfig::with_cases(24), |(forward in 0..seen.len(), back: prop::sample::Index)| {
        let mut session = session.lock().unwrap();
        let back = back.index(forward + 1);
        session.perform(GoTo(0));
        session.perform(Forward(Step(forward as u64)));
        prop_assert_eq!(&view(&session), &seen[forward]);
        session.perform(Back(Step(back as u64)));
        prop_assert_eq!(&view(&session), &seen[forward - back]);
    });
}

#[test]
fn a_replay_of_each_fixture_reaches_the_same_state() {
    let folder = in_repository("fixtures/language");
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "pyc") {
            let mut run = Run::new(std::fs::read(&path).unwrap());
            run.compiler = Some(pyasm::toolchain::COMPILER);
            run.import_path = vec![folder.clone()];
            let console = Console::with_input(Vec::new());
            let mut sandbox = Sandbox::new(console.streams());
            sandbox.grant(Right::Import, &folder).unwrap();
            let mut session = Session::new(run, sandbox, console).unwrap();
            session.perform(GoTo(30_000));
            session.perform(Back(Step(3)));
            let first = view(&session);
            session.perform(GoTo(0));
            session.perform(GoTo(first.0.step));
            assert_eq!((view(&session), session.failure()), (first, None), "{path:?}");
        }
    }
}

#[test]
fn no_question_or_effect_is_repeated() {
    let scratch = Scratch::with(&[]);
    let console = Console::default();
    let mut sandbox = Sandbox::new(console.streams());
    sandbox.grant(Right::Write, &scratch.path("")).unwrap();
    let source = format!(
        "log = open({:?}, 'a', 0)\nfor _ in 'ab':\n    log.write(raw_input('? '))\n    for _ in range(300): pass",
        scratch.path("log")
    );
    let mut session = Session::new(run_of(&source), sandbox, console).unwrap();
    assert_eq!(session.perform(Forward(Continue)), Activity::Reading);
    session.type_in(b"one\n");
    assert_eq!(session.settle(), Activity::Reading);
    session.pause();
    assert_eq!(session.settle(), Activity::Paused);

    session.perform(GoTo(0));
    assert_eq!(view(&session).1, b"");
    assert_eq!(session.perform(Forward(Continue)), Activity::Reading);
    session.type_in(b"two\n");
    session.settle();
    session.perform(GoTo(0));
    assert_eq!(session.perform(Forward(Continue)), Activity::Paused);
    assert_eq!(view(&session).1, b"? one\n? two\n");
    assert_eq!(scratch.read("log"), b"onetwo");
}

#[test]
fn motions_respect_calls_and_breakpoints_in_both_directions() {
    let mut session = start(run_of(NESTED), Console::default());
    session.breakpoints.push(Breakpoint::Line("t.py".into(), 3));
    let route = [
        (Forward(Continue), ("inner", 0)),
        (Forward(Finish), ("outer", 9)),
        (Back(Next), ("inner", 0)),
        (Back(Finish), ("outer", 6)),
        (Forward(Continue), ("inner", 0)),
        (Forward(Continue), ("inner", 0)),
    ];
    for (command, expected) in route {
        session.perform(command);
        assert_eq!(place(&session), expected, "{command:?}");
    }
    assert_eq!(session.state().calls[0].locals, [("n".into(), Some("5".into()))]);
    session.perform(Back(Continue));
    assert_eq!(session.state().calls[0].locals, [("n".into(), Some("2".into()))]);
    session.breakpoints.clear();
    session.perform(Back(Finish));
    session.perform(Forward(Next));
    assert_eq!((place(&session), &session.state().calls[0].stack[..]), (("outer", 9), &["5".to_owned()][..]));
}

#[test]
fn an_uncaught_exception_stops_the_run_where_it_is_raised() {
    let guarded = NESTED.replace("outer(0)", "try: outer(0)\nfinally:\n    try: {}[1]\n    except KeyError: pass");
    let mut session = start(run_of(&guarded), Console::default());
    for _ in 0..2 {
        session.perform(Forward(Continue));
        assert_eq!((place(&session), session.state().calls[0].stack.join(" ")), (("inner", 6), "10 0".into()));
        assert_eq!(session.uncaught(), Some("ZeroDivisionError('integer division or modulo by zero',)"));
        session.perform(Forward(Continue));
        assert_eq!(session.state().ending, Some(Ending::Exited(1)));
        session.perform(GoTo(0));
    }
}

#[test]
fn a_timeout_pauses_a_loop_and_an_endless_instruction() {
    for source in ["while 1: pass", "import itertools\nall(itertools.repeat(1))", "import time\ntime.sleep(1e6)"] {
        let mut run = run_of(source);
        run.limits.timeout = Some(Duration::from_millis(50));
        let mut session = start(run, Console::default());
        assert_eq!(session.perform(Forward(Continue)), Activity::Paused);
        assert_eq!((place(&session).0, session.state().ending), ("<module>", None));
    }
}

#[test]
fn a_run_that_a_limit_ended_can_be_stepped_back_into() {
    let mut run = run_of("n = 0\nwhile 1: n += 1");
    run.limits.fuel = Some(5000);
    let mut session = start(run, Console::default());
    session.perform(Forward(Continue));
    let end = view(&session);
    assert_eq!(end.0.ending, Some(Ending::Stopped(Stop::Fuel)));
    session.perform(Back(Step(1)));
    assert_eq!(place(&session).0, "<module>");
    session.perform(Forward(Step(1)));
    assert_eq!(view(&session), end);
}
