//! `--stub`.

use crate::script::script;
use crate::support::Scratch;

/// The program's output, and the uses that were logged.
#[track_caller]
fn stubbed(options: &str, source: &str) -> (String, Vec<String>) {
    let ran = script(options, source);
    assert_eq!(ran.status, 0, "{}", ran.err);
    let uses = ran.err.lines().map(|line| line.strip_prefix("stub: ").unwrap_or_else(|| panic!("{line}")).to_owned());
    (String::from_utf8(ran.out).unwrap(), uses.collect())
}

#[test]
fn each_use_is_logged_with_its_arguments() {
    let source = "import engine.sound
from engine.gfx import Window
window = Window('title', size=(1, 2))
window.colour = engine.RED | 4
window.keys['q'] = len(window.name)
with engine.sound.channel() as channel:
    for note in channel: print 'never'
print window.colour, bool(window), window.width > 3";
    let (output, uses) = stubbed("--stub engine", source);
    assert_eq!(output, "(engine.RED | 4) True False\n");
    let expected = [
        "import engine",
        "import engine.sound",
        "import engine.gfx",
        "engine.gfx.Window('title', size=(1, 2))",
        "(engine.RED | 4)",
        "engine.gfx.Window(...).colour = (engine.RED | 4)",
        "len(engine.gfx.Window(...).name)",
        "engine.gfx.Window(...).keys['q'] = 0",
        "engine.sound.channel()",
        "with engine.sound.channel()",
        "iter(engine.sound.channel())",
        "engine.gfx.Window(...).width > 3",
    ];
    assert_eq!(uses, expected);
}

#[test]
fn a_stub_can_be_subclassed_raised_and_used_as_a_decorator() {
    let source = "from engine import *
class Hero(Sprite):
    def __init__(self, health):
        super(Hero, self).__init__('hero.png')
        self.health = health
    @on('tick')
    def update(self):
        super(Hero, self).update(1)
        self.move(self.health)
        return self.health - 1
hero = Hero(3)
try: raise EngineError('lost')
except EngineError as error: print hero.update(), isinstance(hero, Sprite), error";
    let (output, uses) = stubbed("--stub engine", source);
    assert_eq!(output, "2 True lost\n");
    let later = [
        "class Hero(engine.Sprite)",
        "engine.Sprite.__init__('hero.png')",
        "engine.EngineError('lost')",
        "engine.Sprite.update(1)",
        "engine.Sprite.move(3)",
    ];
    assert_eq!((&*uses[1], &uses[3..]), ("engine.on('tick')", &later.map(String::from)[..]));
}

#[test]
fn a_star_stands_for_what_the_program_lacks_and_not_the_library() {
    let optional = b"try: import nt\nexcept ImportError: print 'no nt'";
    let files: [(&str, &[u8]); 4] = [
        ("lib/os.py", optional),
        ("app/user.py", b"import win32api"),
        ("app/p/__init__.py", b"import a"),
        ("app/m.py", b""),
    ];
    let ran = Scratch::with(&files).script("--stub * --path lib", "import os, user, p, m, string");
    assert_eq!((ran.status, &*ran.out, &*ran.err), (0, &b"no nt\n"[..], "stub: import win32api\nstub: import a\n"));
}

#[test]
fn a_named_stub_replaces_an_embedded_module_and_no_file() {
    let (_, uses) = stubbed("--stub ctypes", "import ctypes; ctypes.windll.user32.MessageBoxA(0, '\\x1b')");
    assert_eq!(uses[1], r"ctypes.windll.user32.MessageBoxA(0, '\x1b')");
    let scratch = Scratch::with(&[("app/game/__init__.py", b"")]);
    scratch.script("--stub game", "import game").fails(0, "--stub game had no effect");
    scratch.script("--stub game.native", "from game import native").fails(0, "stub: import game.native");
    scratch.script("--stub game.native", "import game.other").fails(1, "No module named other");
}
