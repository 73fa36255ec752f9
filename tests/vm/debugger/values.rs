//! Looking at values: `:print`, conditions, watchpoints and slots that hold one object.

use pyasm::debugger::Command::{Back, Forward, GoTo};
use pyasm::debugger::Motion::{Continue, Step};
use pyasm::debugger::{Activity, Breakpoint, Console, Question, Session};
use pyasm::vm::{Ending, Sandbox};

use super::run_of;

/// `audit` spoils the list that `total` later trips over.
const BANK: &str = "\
class Account(object):
    def __init__(self):
        self.history = []
def audit(entries):
    entries.append('checked')
def total(amounts):
    result = 0
    for amount in amounts:
        result += amount
    return result
accounts = {'ada': Account()}
for amount in 10, 20:
    accounts['ada'].history.append(amount)
audit(accounts['ada'].history)
for idle in range(300): pass
total(accounts['ada'].history)
";

const VALUES: &str = "\
import collections
def loud(*arguments):
    print 'ran'
class Point(object):
    __slots__ = 'x', 'y'
class Sly(object):
    __getattr__ = __getitem__ = __repr__ = __eq__ = __len__ = loud
    shared, area = 7, property(loud)
point, sly, grid, many, key = Point(), Sly(), {(1, 2): u'\\xe9', 3: None}, range(500), 3
point.x, sly.link, error = 1.5, Sly(), KeyError('k')
sly.link.link, queue = sly, collections.deque('ab')
done = 1
";

/// One session with threads, and one without.
fn sessions(source: &str) -> [Session; 2] {
    let (first, second) = (Console::default(), Console::default());
    let threaded = Session::new(run_of(source), Sandbox::new(first.streams()), first);
    [threaded, Session::replaying(run_of(source), Sandbox::new(second.streams()), second, 100_000)].map(Result::unwrap)
}

fn ask(session: &mut Session, call: usize, question: Question) -> Result<String, String> {
    session.ask(call, question);
    session.settle();
    session.take_answer().unwrap()
}

fn print(session: &mut Session, path: &str) -> Result<String, String> {
    ask(session, 0, Question::Print(path.parse()?))
}

fn watch(session: &mut Session, path: &str) -> Result<String, String> {
    ask(session, 0, Question::Watch(path.parse()?))
}

fn line(session: &Session) -> i32 {
    let call = &session.state().calls[0];
    call.code.line_at(call.offset).unwrap()
}

fn at_line(line: i32) -> Breakpoint {
    Breakpoint::Line("t.py".into(), line)
}

fn when(line: i32, condition: &str) -> Breakpoint {
    Breakpoint::When(Box::new(at_line(line)), condition.parse().unwrap())
}

#[test]
fn print_follows_attributes_and_indexes_and_runs_no_code() {
    let [mut session, _] = sessions(VALUES);
    session.breakpoints.push(at_line(12));
    session.perform(Forward(Continue));
    let many = format!("{:?}", Vec::from_iter(0..500));
    let values = [
        ("many", &*many),
        ("many[-1]", "499"),
        ("many[key]", "3"),
        ("many[len(grid)]", "2"),
        ("grid[1, 2]", "u'\\xe9'"),
        ("grid[3.0]", "None"),
        ("point", "<Point object x=1.5>"),
        ("point.x", "1.5"),
        ("sly", "<Sly object link=<Sly object link=...>>"),
        ("sly.link.link.shared", "7"),
        ("Sly.shared", "7"),
        ("error.args[0][0]", "'k'"),
        ("queue[1]", "'b'"),
        ("collections.__name__", "'collections'"),
    ];
    for (path, value) in values {
        assert_eq!(print(&mut session, path), Ok(format!("{path} = {value}")));
    }
    let complaints = [
        ("done", "no variable `done`"),
        ("many[500]", "no `many[500]`"),
        ("point.y", "no `point.y`"),
        ("sly.area", "runs no code"),
        ("sly.other", "runs no code"),
        ("sly[0]", "runs no code"),
        ("grid[sly]", "`sly` is not plain data"),
        ("$0", "no slot $0"),
        ("loud()", "cannot read `()`"),
        ("", "expected a name"),
        (&"a[".repeat(200), "at most 256 bytes"),
    ];
    for (path, complaint) in complaints {
        assert!(print(&mut session, path).is_err_and(|error| error.contains(complaint)), "{path}");
    }
    session.perform(Forward(Continue));
    assert_eq!((session.state().ending, session.read_console(<[u8]>::len)), (Some(Ending::Exited(0)), 0));
}

#[test]
fn print_tells_of_the_present_step_and_of_any_call() {
    for mut session in sessions(BANK) {
        session.perform(Forward(Continue));
        assert_eq!(print(&mut session, "$0").unwrap(), "$0 = 'checked'");
        assert_eq!(ask(&mut session, 1, Question::Print("amount".parse().unwrap())).unwrap(), "amount = 20");
        session.perform(Back(Step(3)));
        let step = session.step();
        assert_eq!((print(&mut session, "amount").unwrap(), session.step()), ("amount = 20".into(), step));
    }
}

#[test]
fn a_condition_chooses_among_the_passes_in_both_directions() {
    for mut session in sessions("for n in range(100):\n    m = n") {
        session.breakpoints.push(when(2, "n == 3 or n > 50 and not n >= 52"));
        for (command, n) in [(Forward(Continue), 3), (Forward(Continue), 51), (Back(Continue), 3)] {
            session.perform(command);
            assert_eq!(print(&mut session, "n").unwrap(), format!("n = {n}"));
        }
        session.perform(Back(Step(2)));
        session.perform(Forward(Continue));
        assert_eq!((line(&session), print(&mut session, "n").unwrap()), (2, "n = 3".into()));
    }
}

#[test]
fn conditions_mean_what_they_do_in_python() {
    let source = "n, big, text, items, none = 3, 2 ** 70, 'ab', [1, (2.0, u'c')], None\nsame = items\ndone = 1";
    let cases = [
        ("n == 3.0", true),
        ("n != 0x3", false),
        ("n <= -1", false),
        ("big > 1180591620717411303423", true),
        ("text == u'ab' and text < \"b\"", true),
        ("text == 3", false),
        ("items == [1, (2, 'c')]", true),
        ("items[1] == [2, 'c']", false),
        ("len(items) == 2", true),
        ("none is None and items is same", true),
        ("items is not same or none", false),
        ("not items", false),
    ];
    let [mut session, _] = sessions(source);
    for (condition, holds) in cases {
        session.breakpoints = vec![when(3, condition)];
        session.perform(Forward(Continue));
        assert_eq!((session.state().ending.is_none(), session.remark()), (holds, None), "{condition}");
        session.perform(GoTo(0));
    }
    session.breakpoints = vec![when(3, "m == 1")];
    session.perform(Forward(Continue));
    assert_eq!(session.remark(), Some("Cannot test `m == 1`: there is no variable `m`"));
}

#[test]
fn a_backward_watchpoint_finds_who_last_changed_a_value() {
    for mut session in sessions(BANK) {
        session.perform(Forward(Continue));
        assert_eq!(line(&session), 9);
        watch(&mut session, "accounts['ada'].history").unwrap();
        let changes = [(5, "[10, 20] to [10, 20, 'checked']"), (13, "[10] to [10, 20]"), (13, "[] to [10]")];
        for (culprit, change) in changes {
            session.perform(Back(Continue));
            let remark = format!("This changes accounts['ada'].history from {change}");
            assert_eq!((line(&session), session.remark()), (culprit, Some(&*remark)));
        }
        let step = session.step();
        session.perform(Forward(Continue));
        assert_eq!(session.step(), step + 1);
        assert_eq!(session.remark(), Some("Changed accounts['ada'].history from [] to [10]"));
    }
}

#[test]
fn a_local_is_watched_in_its_own_call_back_to_the_one_that_bound_it() {
    let [mut session, _] = sessions("def f(n):\n    n += 1\n    if n < 3: f(n)\n    return n\nf(0)");
    session.breakpoints.push(when(4, "n == 2"));
    session.perform(Forward(Continue));
    session.breakpoints.clear();
    assert_eq!(watch(&mut session, "n").unwrap(), "Watching the local n");
    for (depth, change) in [(3, "1 to 2"), (2, "nothing to 1")] {
        session.perform(Back(Continue));
        assert_eq!(
            (session.state().depth, session.remark().unwrap()),
            (depth, &*format!("This changes n from {change}"))
        );
    }
    session.perform(Back(Continue));
    assert_eq!(session.step(), 0);
}

#[test]
fn a_watchpoint_follows_a_generator_and_sees_the_far_end_of_a_list() {
    let [mut session, _] = sessions("def g(a, i):\n    yield\n    yield\n    a[i] = 0\nlist(g(range(999), -1))");
    assert_eq!(watch(&mut session, "a").unwrap(), "Watching the global a, which has no value now");
    session.breakpoints = vec![at_line(2)];
    session.perform(Forward(Continue));
    session.breakpoints.clear();
    assert!(watch(&mut session, "$0").is_err());
    watch(&mut session, "a").unwrap();
    assert_eq!(watch(&mut session, "a[i]").unwrap(), "Watching the local a[-1]");
    session.perform(Forward(Continue));
    assert_eq!(session.remark(), Some("Changed a from ...6, 997, 998] to ...6, 997, 0]"));
}

#[test]
fn slots_that_hold_one_object_share_a_number() {
    let [mut session, _] = sessions("a = b = []\nc, n, m = [], 1, 1\na + c + 1");
    session.breakpoints.push(at_line(3));
    session.perform(Forward(Continue));
    session.perform(Forward(Step(2)));
    let aliases = &session.state().calls[0].aliases;
    assert_eq!(aliases.globals, [Some(1), Some(1), Some(2), None, None]);
    assert_eq!(aliases.stack, [Some(1), Some(2)]);
}

#[test]
fn a_session_without_threads_takes_input_and_pauses_an_endless_loop() {
    let [_, mut session] = sessions("print raw_input('? ')\nwhile 1: pass");
    assert_eq!(session.perform(Forward(Continue)), Activity::Reading);
    session.type_in(b"hi\n");
    assert_eq!((session.settle(), session.step()), (Activity::Paused, 100_000));
    assert!(session.is_cut_short());
    assert_eq!(session.read_console(<[u8]>::to_vec), b"? hi\nhi\n");
}
