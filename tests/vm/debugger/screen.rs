//! What the debugger's screen shows after some keys. `SNAPSHOTS=overwrite` records the screens anew.

use pyasm::debugger::{Console, Debugger, Session, Symbols};
use pyasm::vm::inspect::Text;
use pyasm::vm::{Run, Sandbox};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::KeyCode;
use snapbox::{Data, assert_data_eq};

use super::run_of;
use crate::support::{Scratch, in_repository, pyc_of};

const GREETER: &str = "\
def greet(name, times):
    for turn in range(times):
        try:
            print 'Hello,', name
        finally:
            times -= 1
    return 1 / times

greet(raw_input('Who? '), 2)
";

/// Jumps over junk, and then into the middle of an instruction.
const TANGLED: &str = "
.unchecked
    LOAD_CONST (1)
    POP_JUMP_IF_TRUE start
    .byte 0xff, 0xfe
start:
    LOAD_NAME False
    POP_JUMP_IF_FALSE 15
    .byte 0x64, 0x09, 0x09
    LOAD_CONST None
    RETURN_VALUE
";

/// Piles up values, some of which are one list.
const DEEP: &str = "\
BUILD_LIST 0\nDUP_TOP\nBUILD_LIST 0\nLOAD_CONST 'a'\nLOAD_CONST (1)\nLOAD_CONST (2)\nLOAD_CONST (3)\nLOAD_CONST (4)
LOAD_NAME max\nLOAD_CONST (5)\nLOAD_CONST (6)\nLOAD_CONST (7)\nCALL_FUNCTION 3\nBUILD_TUPLE 9\nRETURN_VALUE";

fn debugger(run: Run) -> Debugger {
    let console = Console::default();
    let symbols = Symbols::new(&run, Sandbox::new(console.streams())).unwrap();
    let opcodes = run.opcodes().unwrap();
    Debugger::new(Session::new(run, Sandbox::new(console.streams()), console).unwrap(), symbols, opcodes)
}

fn assembled(text: &[u8]) -> Debugger {
    let mut run = Run::new(pyc_of(text));
    run.text = Some(Text::new(b"t.pyasm".into(), text.into(), Default::default(), pyasm::toolchain::map_text));
    debugger(run)
}

fn greeter() -> Debugger {
    debugger(run_of(GREETER))
}

fn countdown() -> Debugger {
    let text = std::fs::read(in_repository("asm/countdown.pyasm")).unwrap();
    assembled(&text)
}

/// The screen is drawn after each key, as on a terminal.
fn screen(mut debugger: Debugger, (width, height): (u16, u16), keys: &str) -> String {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    for key in keys.chars() {
        debugger.press(match key {
            '\n' => KeyCode::Enter.into(),
            '\t' => KeyCode::Tab.into(),
            _ => KeyCode::Char(key).into(),
        });
        debugger.settle();
        terminal.draw(|frame| debugger.draw(frame)).unwrap();
    }
    let rows = terminal.backend().buffer().content.chunks(width.into());
    rows.map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_owned() + "\n").collect()
}

#[test]
fn screens_match_their_snapshots() {
    let cases = [
        ("label", countdown(), (80, 24), ":break again\nccsssS"),
        ("input", greeter(), (80, 24), "cAd"),
        ("blocks", greeter(), (100, 30), ":b 4\ncAda\ncsss"),
        ("uncaught", greeter(), (80, 24), "cAda\n"),
        ("ended", greeter(), (80, 12), "cAda\nc"),
        ("small", greeter(), (40, 12), ":b greet\ncAda\nss\t\t"),
        ("tangled", debugger(Run::new(pyc_of(TANGLED))), (80, 24), "ssss"),
        ("deep", assembled(DEEP.as_bytes()), (80, 24), ":step 12\n"),
        ("wide", greeter(), (160, 50), ":b 4\ncAda\n:watch times\ncC"),
        ("page", debugger(run_of("a = range(200)\npass")), (40, 12), "ssss:p a\njj"),
        ("help", greeter(), (80, 24), "?"),
    ];
    for (name, debugger, size, keys) in cases {
        let snapshot = in_repository(&format!("tests/vm/debugger/screens/{name}.txt"));
        assert_data_eq!(screen(debugger, size, keys), Data::read_from(&snapshot, None).raw());
    }
}

#[test]
fn every_way_to_name_a_place_stops_there() {
    for (place, row) in [("countdown", 0), ("again", 0), ("countdown*10", 10), ("17", 10), ("t.pyasm:16", 7)] {
        let shown = screen(countdown(), (80, 24), &format!(":break {place}\nc"));
        assert!(shown.contains("Code: countdown") && shown.contains(&format!("●▶{row:4}  ")), "{place}\n{shown}");
    }
    for keys in ["jjbc", ":b *6\nc", ":b L6\nc"] {
        assert!(screen(countdown(), (80, 24), keys).contains("●▶   6  64"), "{keys}");
    }
    assert!(screen(countdown(), (80, 24), "jjbbc").contains("Ended with status 0"));
}

#[test]
fn a_wrong_command_is_explained() {
    let cases = [
        (":b 99\n", "no code from line 99"),
        (":b *99\n", "<module> has only"),
        (":b gret\n", "no `gret`; did you mean `greet`?"),
        (":b Host.greet\n", "did you mean `greet`?"),
        (":b helper\n", "if code of that name is loaded"),
        (":b other.py:3\n", "if that file is loaded"),
        (":b greet*1\n", "No code can reach greet*1: it is inside the instruction at 0"),
        (":b greet*500\n", "the code has only"),
        (":b 4 if turn = 1\n", "cannot read `= 1`"),
        (":b 4 if turn == 010\n", "cannot read `== 010`"),
        (":b 4 turn\n", "a condition comes after `if`"),
        (":p nobody\n", "no variable `nobody`"),
        (":goto x\n", "`goto` needs a number"),
        (":delete 1\n", "no breakpoint 1"),
        (":jump\n", "no command `jump`"),
    ];
    for (keys, complaint) in cases {
        assert!(screen(greeter(), (80, 24), keys).contains(complaint), "{keys}");
    }
}

#[test]
fn a_breakpoint_in_dead_code_is_pointed_out() {
    let text = b"LOAD_CONST None\nRETURN_VALUE\nlost: LOAD_CONST None\nRETURN_VALUE";
    for keys in [":b lost\n", ":b 4\n", "jjb"] {
        assert!(screen(assembled(text), (80, 24), keys).contains("no path leads there"), "{keys}");
    }
}

#[test]
fn any_window_size_and_any_pane_can_be_drawn() {
    for size in [(1, 1), (5, 3), (20, 6), (72, 20), (300, 90)] {
        let shown = screen(greeter(), size, &format!("cAda\nu{}?qcbjuS", "jzkz\t".repeat(10)));
        assert_eq!(shown.lines().count(), usize::from(size.1));
    }
}

#[test]
fn output_cannot_control_the_terminal() {
    assert!(screen(debugger(run_of("print '\\x1b[2J'")), (80, 24), "c").contains("\\x1b[2J"));
}

#[test]
fn without_a_terminal_the_message_points_to_the_trace() {
    Scratch::with(&[("a.py", b"pass")]).run(&["debug", "a.py"]).fails(2, "run --trace");
}
