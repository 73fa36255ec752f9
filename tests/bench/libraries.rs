//! Real pure-Python libraries, with their imports. The VM is tuned on one half of them only.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::measure::prepare;
use crate::programs::compare;
use crate::setting::{Setting, copy_library, files, fixture, installed};

/// Each workload is run that many `times` in one process.
pub fn report(setting: &Setting, times: u32) {
    let material = fixture("libraries");
    let packages = installed("packages");
    // PyPy cannot use CPython's bytecode and comes with none, so it would otherwise be timed compiling.
    let for_pypy = cached("packages-pypy", |folder| {
        copy_library(&setting.pypy.library, folder);
        copy_library(&packages, folder);
        // The few files for Python 3 alone are never imported.
        prepare(setting.pypy.command().args(["-c", COMPILE_WHAT_COMPILES]).arg(folder));
    });
    for (subject, half) in [("Tuned on", "tuned"), ("Held out", "held_out")] {
        compare(subject, &files(&material.join(half), "py"), |program| {
            let [mut ours, mut cpython, mut pypy] =
                [setting.pyasm("run"), setting.cpython.command(), setting.pypy.command()];
            for folder in [&material, &packages, &setting.cpython.library] {
                ours.arg("--path").arg(folder);
            }
            ours.arg("--allow-read").arg(&packages).arg("--allow-read").arg(&material);
            cpython.env("PYTHONPATH", env::join_paths([&material, &packages]).unwrap());
            pypy.env("PYTHONPATH", env::join_paths([&material, &for_pypy]).unwrap());
            let mut commands = [ours, cpython, pypy];
            for command in &mut commands {
                if times != 1 {
                    command.arg(fixture("speed/repeat.py")).arg(times.to_string());
                }
                command.arg(program);
            }
            commands
        });
    }
}

const COMPILE_WHAT_COMPILES: &str = "import compileall, sys; compileall.compile_dir(sys.argv[1], quiet=True)";

/// A folder in the user's cache. It gets its name only once it is filled.
fn cached(name: &str, fill: impl FnOnce(&Path)) -> PathBuf {
    let cache = env::var_os("XDG_CACHE_HOME").map_or_else(|| env::home_dir().unwrap().join(".cache"), PathBuf::from);
    let peers = cache.join("pyasm-peers");
    let folder = peers.join(name);
    if !folder.exists() {
        let unfinished = tempfile::tempdir_in(peers).unwrap();
        fill(unfinished.path());
        fs::rename(unfinished.keep(), &folder).unwrap();
    }
    folder
}
