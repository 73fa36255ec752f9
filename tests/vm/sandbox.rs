//! What the sandbox refuses, and what each option grants.

#[cfg(unix)]
use std::os::unix::fs::symlink;

use crate::script::script;
use crate::support::Scratch;

const BOTH: &str = "--allow-read data --allow-write data";

fn folders() -> Scratch {
    let files = ["data/a.txt", "data/sub/b.txt", "data2/c.txt", "app/own.txt", "secret.txt"];
    let scratch = Scratch::with(&files.map(|name| (name, name.as_bytes())));
    // Windows lets few users make links.
    #[cfg(unix)]
    {
        symlink("../secret.txt", scratch.path("data/up")).unwrap();
        symlink(scratch.path("secret.txt"), scratch.path("data/absolute")).unwrap();
        symlink("..", scratch.path("data/parent")).unwrap();
        symlink("sub/b.txt", scratch.path("data/down")).unwrap();
    }
    scratch
}

/// Each statement must fail with an error that names the option, be listed, and leave the files as they were.
#[track_caller]
fn refuses(options: &str, needed: &str, statements: &[&str]) {
    let scratch = folders();
    for statement in statements {
        let source =
            format!("import os, io\ntry: {statement}\nexcept EnvironmentError as e: print e.errno, e.strerror");
        let expected = format!("13 Permission denied by the sandbox (grant the folder with {needed})\n");
        let ran = scratch.script(options, &source);
        assert_eq!(String::from_utf8_lossy(&ran.out), expected, "{statement}");
        assert_eq!(ran.err.lines().count(), 1, "{statement}: {}", ran.err);
        ran.fails(0, &format!("({needed})\n"));
    }
    assert_eq!([scratch.read("secret.txt"), scratch.read("data/a.txt")], [b"secret.txt", b"data/a.txt"]);
    assert!(!scratch.path("new").exists());
}

#[test]
fn nothing_is_read_by_default() {
    let statements = [
        "open('secret.txt')",
        "open('missing.txt')",
        "open('app/own.txt')",
        "io.open('secret.txt')",
        "os.open('secret.txt', os.O_RDONLY)",
        "os.listdir('.')",
        "os.stat('secret.txt')",
        "os.readlink('data/up')",
        "os.chdir('data')",
        "execfile('app/own.txt')",
        "import imp; imp.load_source('x', 'app/own.txt')",
    ];
    refuses("", "--allow-read", &statements);
}

#[test]
fn reading_grants_no_writing() {
    let statements = [
        "open('new', 'w')",
        "open('secret.txt', 'a')",
        "open('secret.txt', 'r+')",
        "io.open('new', 'w')",
        "os.open('secret.txt', os.O_RDONLY | os.O_TRUNC)",
        "os.open('new', os.O_RDONLY | os.O_CREAT)",
        "os.mkdir('new')",
        "os.rmdir('data2')",
        "os.remove('secret.txt')",
        "os.rename('secret.txt', 'new')",
        "os.link('secret.txt', 'new')",
        "os.symlink('secret.txt', 'new')",
        "os.chmod('secret.txt', 0)",
        "os.utime('secret.txt', None)",
    ];
    refuses("--allow-read .", "--allow-write", &statements);
}

#[test]
fn writing_grants_no_reading() {
    let statements =
        ["open('data/a.txt')", "open('data/a.txt', 'w+')", "os.listdir('data')", "os.rename('data/a.txt', 'data2/a')"];
    refuses("--allow-write . --allow-read data2", "--allow-read", &statements);
}

#[test]
fn no_path_leads_out_of_a_grant() {
    let paths = ["data/../secret.txt", "data/sub/../../secret.txt", "data2/c.txt"];
    for (mode, needed) in [("r", "--allow-read"), ("w", "--allow-write")] {
        let statements = paths.map(|path| format!("open('{path}', '{mode}')"));
        refuses(BOTH, needed, &statements.each_ref().map(String::as_str));
    }
    refuses(BOTH, "--allow-write", &["os.rename('data/a.txt', 'new')"]);
    refuses("--allow-read . --allow-write data", "--allow-write", &["os.link('secret.txt', 'data/link')"]);
    folders().script(BOTH, "import os; os.symlink('..', 'data/out')").fails(1, "refused to make a link to ..");
}

#[test]
fn granted_files_are_read_by_any_path_inside() {
    let source = "import os
for path in 'data/sub/../a.txt', os.path.abspath('data/a.txt'), 'app/../data/a.txt':
    print open(path).read()
os.chdir('data/sub')
print os.listdir('.'), os.path.getsize('../a.txt'), os.path.realpath('b.txt') == os.path.abspath('b.txt')";
    let expected = "data/a.txt\ndata/a.txt\ndata/a.txt\n['b.txt'] 10 True\n";
    assert_eq!(folders().script("--allow-read data", source).text(), expected);
    folders().script(BOTH, "open('data/missing')").fails(1, "[Errno 2] No such file or directory: 'data/missing'");
}

#[test]
fn granted_folders_are_written() {
    let scratch = folders();
    let source = "import os
os.makedirs('data/x/y')
open('data/x/y/new', 'w').write('one')
os.rename('data/x/y/new', 'data/x/moved')
os.rmdir('data/x/y')
os.remove('data/a.txt')
cycle = [open('data/x/moved', 'a')]
cycle.append(cycle)
cycle[0].write(' two')";
    assert_eq!(scratch.script("--allow-write data", source).text(), "");
    assert_eq!(scratch.read("data/x/moved"), b"one two");
    assert!(!scratch.path("data/a.txt").exists() && !scratch.path("data/x/y").exists());
}

#[test]
fn a_grant_must_be_a_folder() {
    folders().script("--allow-read secret.txt", "").fails(1, "secret.txt: cannot use as a folder");
    folders().script("--path missing", "").fails(1, "missing: cannot use as a folder");
}

#[test]
fn the_environment_is_empty_unless_granted() {
    assert_eq!(script("", "import os; print os.environ").text(), "{}\n");
    assert_eq!(script("", "import os; os.environ['A'] = 'b'; print os.getenv('A')").text(), "b\n");
    assert_eq!(script("--allow-env", "import os; print os.getenv('CARGO_PKG_NAME')").text(), "pyasm\n");
}

#[test]
fn there_are_no_processes_sockets_or_foreign_descriptors() {
    script("", "import os; os.system('true')").fails(1, "the sandbox has no processes");
    script("", "import _socket; _socket.socket().listen(1)").fails(1, "the sandbox has no network");
    script("", "import _multiprocessing as m; m.SemLock(1, 1, 1)").fails(1, "the sandbox has no processes");
    script("", "import termios; termios.tcgetattr(0)").fails(1, "no control of the terminal");
    script("", "import mmap; mmap.mmap(-1, 1)").fails(1, "the sandbox maps no file");
    script("", "import ctypes; ctypes.CDLL('libm.so')").fails(1, "the sandbox has no native code");
    script("", "import os; os.fstat(3)").fails(1, "Bad file descriptor");
}

#[test]
fn the_clock_and_random_bytes_need_no_grant() {
    let source =
        "import os, time; print time.time() > 1e9, os.urandom(16) != os.urandom(16), open(os.devnull).read() == ''";
    assert_eq!(script("", source).text(), "True True True\n");
}

#[test]
fn a_traceback_quotes_only_loaded_or_granted_files() {
    let source = "exec compile('1 / 0', 'secret.txt', 'exec')";
    let quoted = |options| folders().script(options, source).err.contains("\n    secret.txt\n");
    assert_eq!([quoted(""), quoted("--allow-read .")], [false, true]);
}

#[test]
fn no_new_name_turns_a_write_grant_into_a_read_grant() {
    let as_module = ["os.link('app/own.txt', 'app/peek.py')", "os.rename('app/own.txt', 'app/peek.pyc')"];
    refuses("--allow-write app", "--allow-read", &as_module);
    refuses("--allow-write .", "--allow-read", &["os.rename('data', 'app/package')"]);
    refuses("--allow-write . --allow-read data/sub", "--allow-read", &["os.rename('data/a.txt', 'data/sub/a.txt')"]);
}

#[cfg(unix)]
#[test]
fn rights_go_by_the_folder_reached_and_not_by_the_path() {
    refuses("--allow-write app", "--allow-read", &["os.symlink('own.txt', 'app/peek.py'); execfile('app/peek.py')"]);
    let statements = [
        "os.symlink('sub', 'data/door'); os.link('data/a.txt', 'data/door/x')",
        "os.rename('data/sub', 'data/old'); os.rename('data2', 'data/sub'); open('data/sub/c.txt', 'r+')",
        "os.rename('data/sub', 'data/old'); os.rename('data/a.txt', 'data/old/a.txt')",
    ];
    for statement in statements {
        refuses("--allow-write . --allow-read data/sub", "--allow-read", &[statement]);
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_inside_its_grant() {
    for path in ["data/up", "data/absolute", "data/parent/secret.txt"] {
        refuses(BOTH, "--allow-read", &[&format!("open('{path}')")]);
        refuses(BOTH, "--allow-write", &[&format!("open('{path}', 'w')"), &format!("os.chmod('{path}', 0)")]);
    }
    assert_eq!(folders().script(BOTH, "print open('data/down').read()").text(), "data/sub/b.txt\n");
}

#[cfg(unix)]
#[test]
fn a_link_with_the_name_of_a_module_shows_only_code() {
    let scratch = Scratch::with(&[("app/notes.txt", b"print 'private'"), ("app/real.py", b"print 'code'")]);
    symlink("notes.txt", scratch.path("app/peek.py")).unwrap();
    symlink("real.py", scratch.path("app/alias.py")).unwrap();
    scratch.script("", "import peek").fails(1, "No module named peek");
    assert_eq!(scratch.script("", "import alias").text(), "code\n");
}

#[test]
fn a_program_may_give_any_name_to_what_it_wrote() {
    let source =
        "import os; open('app/draft', 'w').write('print 12'); os.rename('app/draft', 'app/made.py'); import made";
    assert_eq!(folders().script("--allow-write app", source).text(), "12\n");
}

#[test]
fn a_program_reads_its_own_file_and_its_modules() {
    let source = "import m, os; print len(open(__file__).read()) == os.path.getsize(__file__), open(m.__file__).read()";
    let scratch = Scratch::with(&[("app/m.py", b"pass"), ("app/puzzle", source.as_bytes()), ("app/other.py", b"")]);
    assert_eq!(scratch.script("", source).text(), "True pass\n");
    scratch.script("", "open('app/other.py')").fails(1, "--allow-read");
    let swap = "import os; os.rename('app/secret', __file__); open(__file__)";
    let scratch = Scratch::with(&[("app/puzzle.txt", swap.as_bytes()), ("app/secret", b"")]);
    scratch.run(&["run", "--allow-write", "app", "app/puzzle.txt"]).fails(1, "--allow-read");
}

#[test]
fn each_refusal_is_listed_once_though_the_program_swallows_it() {
    let source = r"import _socket, ctypes, os
def quietly(attempt, *args):
    try: attempt(*args)
    except Exception: pass
for again in range(2):
    quietly(open, 'wallet.dat')
    quietly(open, '\x1b[2J', 'w')
    quietly(os.system, 'echo hello')
    quietly(os.execv, '/bin/ls', ['ls', '-l'])
    quietly(os.rename, 'a', 'b')
    quietly(_socket.socket().connect, ('host.example', 80))
    quietly(ctypes.CDLL, 'libm.so')
    print os.path.exists('settings.ini'), os.environ.get('MODE')";
    let expected = [
        "read wallet.dat (--allow-read)",
        r"write \x1b[2J (--allow-write)",
        "run echo hello (no option grants it)",
        "run ls -l (no option grants it)",
        "rename a to b (--allow-write)",
        "connect to host.example:80 (no option grants it)",
        "load libm.so (no option grants it)",
        "look for settings.ini (--allow-read)",
        "read the variable MODE (--allow-env)",
    ];
    let ran = script("", source);
    assert_eq!((ran.status, &*ran.out), (0, &b"False None\nFalse None\n"[..]));
    assert_eq!(ran.err, expected.map(|refusal| format!("warning: the sandbox refused to {refusal}\n")).concat());
}

#[test]
fn a_variable_that_the_library_tries_is_listed_only_if_it_is_set() {
    let ran = script("", "import os; os.path.expandvars('$NOT_SET $CARGO_PKG_NAME')");
    assert_eq!(ran.err, "warning: the sandbox refused to read the variable CARGO_PKG_NAME (--allow-env)\n");
    script("", "import os; os.getenv('NOT_SET')").fails(0, "NOT_SET");
}

#[test]
fn a_flood_of_refusals_is_counted() {
    let ran = script("", "import os\nfor n in range(1005): os.path.exists(str(n))");
    assert_eq!(ran.err.lines().count(), 1001);
    ran.fails(0, "refused 5 more requests");
}
