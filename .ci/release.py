"""Builds the archive and the wheel for this system or for other targets. It publishes nothing."""

import argparse
import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHIPPED = ["README.md", "CHANGELOG.md", "LICENSE", "asm", "docs", "fixtures/examples"]
SHELLS = {"bash": "pyasm.bash", "zsh": "_pyasm", "fish": "pyasm.fish", "powershell": "pyasm.ps1"}
LICENCE_FILES = ("licen", "copying", "copyright", "notice", "unlicense")
THIRD_PARTY = "LICENSE-THIRD-PARTY.txt"


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def build_program(options: list[str]) -> Path:
    messages = output_of(
        "cargo", "build", "--locked", "--message-format=json-render-diagnostics", *options
    )
    programs = (json.loads(line).get("executable") for line in messages.splitlines())
    return Path(next(program for program in programs if program))


def third_party_licences(target: str) -> str:
    """The notices of the crates that the target's program and wheel are built from."""
    command = ["cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", target]
    metadata = json.loads(output_of(*command))
    needs = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    packages = {package["id"]: package for package in metadata["packages"]}
    pending = [key for key, package in packages.items() if package["name"] == "pyasm-python"]
    used = set()
    while pending:
        if (key := pending.pop()) not in used:
            used.add(key)
            for need in needs[key]:
                if any(kind["kind"] is None for kind in need["dep_kinds"]):
                    pending.append(need["pkg"])
    text = ""
    for package in (packages[key] for key in sorted(used) if packages[key]["source"]):
        text += f"==== {package['name']} {package['version']}: {package['license']}\n\n"
        for file in sorted(Path(package["manifest_path"]).parent.iterdir()):
            if file.is_file() and file.name.lower().startswith(LICENCE_FILES):
                text += file.read_text(encoding="utf-8", errors="replace") + "\n"
    return text


def make_archive(program: Path, target: str, can_run: bool, out: Path) -> None:
    version = output_of("cargo", "pkgid", "pyasm").strip().replace("#", "@").rpartition("@")[2]
    name = f"pyasm-{version}-{target}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        for file in output_of("git", "ls-files", "-z", *SHIPPED).split("\0")[:-1]:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / file, folder / file)
        shutil.copy(program, folder)
        (folder / THIRD_PARTY).write_bytes(third_party_licences(target).encode())
        if can_run:
            add_what_it_writes(folder / program.name, folder)
        kind = "zip" if "windows" in target else "gztar"
        shutil.make_archive(str(out / name), kind, scratch, name)


def add_what_it_writes(program: Path, folder: Path) -> None:
    if output_of(program, "run", folder / "asm/add.pyasm") != "12\n":
        sys.exit(f"{program} does not run add.pyasm")
    output_of(program, "man", "-o", folder / "man")
    (folder / "completions").mkdir()
    for shell, file in SHELLS.items():
        (folder / "completions" / file).write_bytes(
            output_of(program, "completions", shell).encode()
        )


def make_wheel(options: list[str], target: str, out: Path) -> None:
    # Only files of the project's folder can be a wheel's licences.
    licences = ROOT / THIRD_PARTY
    try:
        licences.write_bytes(third_party_licences(target).encode())
        output_of("maturin", "build", *options, "--out", out)
    finally:
        licences.unlink(missing_ok=True)


def write_sums(out: Path) -> None:
    files = sorted(out.glob("pyasm*"))
    sums = "".join(f"{hashlib.sha256(it.read_bytes()).hexdigest()}  {it.name}\n" for it in files)
    (out / "SHA256SUMS").write_bytes(sums.encode())
    print(sums, end="")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", action="append", help="a Rust target; can be repeated")
    parser.add_argument("--out", type=Path, default=ROOT / "target/dist", help="the folder to fill")
    parser.add_argument("--only", choices=["archive", "wheel"], help="leave the other out")
    parser.add_argument("--sdist", action="store_true", help="also pack the source for pip")
    parser.add_argument("--profile", help="Cargo's profile for a trial, such as quick")
    options = parser.parse_args()
    if (options.sdist or options.only != "archive") and shutil.which("maturin") is None:
        sys.exit("maturin is missing: pip install maturin")
    out = options.out.resolve()
    out.mkdir(parents=True, exist_ok=True)

    host = output_of("rustc", "--print", "host-tuple").strip()
    for target in options.target or [host]:
        cross = [] if target == host else ["--target", target]
        if options.only != "wheel":
            program = build_program([*cross, "--profile", options.profile or "release"])
            make_archive(program, target, target == host, out)
        if options.only != "archive":
            make_wheel([*cross, "--profile", options.profile or "wheel"], target, out)
    if options.sdist:
        output_of("maturin", "sdist", "-o", out)
    write_sums(out)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(str(error))
