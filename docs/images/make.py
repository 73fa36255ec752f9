"""Makes the manual's pictures from what pyasm really prints: `python3 docs/images/make.py PYASM_BINARY`. Needs tmux."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent.parent / "asm"
CELL_WIDTH, CELL_HEIGHT, PADDING = 8.4, 18, 14
BACKGROUND, FOREGROUND = "#1b1f27", "#d8dee9"
PALETTE = [BACKGROUND, "#f47067", "#8ddb8c", "#e9c46a", "#6cb6ff", "#dcbdfb", "#76d7e3", FOREGROUND]
FONTS = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace"
DEBUGGER_KEYS = [":break countdown*15", "Enter", "c", "c", "c", "S", "S", "S"]


@dataclass(frozen=True)
class Pen:
    ink: str = FOREGROUND
    paper: str = BACKGROUND
    bold: bool = False
    dim: bool = False
    reverse: bool = False

    def after(self, parameters: str) -> "Pen":
        """The pen once a terminal has read one escape sequence for colours and weights."""
        pen, codes = self, (int(code or 0) for code in parameters.split(";"))
        for code in codes:
            if code in (38, 48):
                _, colour = next(codes), next(codes)
                code += colour % 8 - 8
            if code == 0:
                pen = Pen()
            elif code in (1, 2, 22):
                pen = replace(pen, bold=code == 1, dim=code == 2)
            elif code in (7, 27):
                pen = replace(pen, reverse=code == 7)
            elif code // 10 in (3, 9):
                pen = replace(pen, ink=FOREGROUND if code == 39 else PALETTE[code % 10])
            elif code // 10 == 4:
                pen = replace(pen, paper=BACKGROUND if code == 49 else PALETTE[code % 10])
        return pen


def runs(screen: str) -> Iterator[tuple[int, int, str, Pen]]:
    """The row, the column, the text and the pen of each stretch between escape sequences."""
    pen = Pen()
    for row, line in enumerate(screen.splitlines()):
        column = 0
        for index, part in enumerate(re.split(r"\x1b\[([\d;]*)m", line)):
            if index % 2:
                pen = pen.after(part)
            elif part:
                yield row, column, part, pen
                column += len(part)


def shapes(row: int, column: int, text: str, pen: Pen) -> Iterator[str]:
    ink, paper = (pen.paper, pen.ink) if pen.reverse else (pen.ink, pen.paper)
    left, top = PADDING + column * CELL_WIDTH, PADDING + row * CELL_HEIGHT
    if paper != BACKGROUND:
        size = f'width="{len(text) * CELL_WIDTH:.1f}" height="{CELL_HEIGHT}"'
        yield f'<rect x="{left:.1f}" y="{top}" {size} fill="{paper}"/>'
    weight = ' font-weight="bold"' * pen.bold + ' opacity="0.55"' * pen.dim
    # Each word is placed by itself, so that the columns hold in any font.
    for word in re.finditer(r"─+|[^ ─]+", text):
        start, width = left + word.start() * CELL_WIDTH, len(word[0]) * CELL_WIDTH
        if word[0].startswith("─"):
            yield f'<path d="M{start:.1f} {top + 9.5}h{width:.1f}" stroke="{ink}" opacity="0.35"/>'
        else:
            yield f'<text x="{start:.1f}" y="{top + 14}" fill="{ink}"{weight}>{escape(word[0])}</text>'


def picture(screen: str) -> str:
    stretches = list(runs(screen))
    width = (
        round(max(column + len(text) for _, column, text, _ in stretches) * CELL_WIDTH)
        + 2 * PADDING
    )
    height = len(screen.splitlines()) * CELL_HEIGHT + 2 * PADDING
    size = f'width="{width}" height="{height}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}"'
    parts = [
        f'{opening} font-family="{FONTS}" font-size="14">',
        f'<rect {size} rx="8" fill="{BACKGROUND}"/>',
    ]
    return "\n".join([*parts, *("".join(shapes(*stretch)) for stretch in stretches), "</svg>\n"])


def hexdump(pyasm: str) -> str:
    environment = {**os.environ, "CLICOLOR_FORCE": "1"}
    return subprocess.check_output(
        [pyasm, "hexdump", "add.pyasm"], cwd=EXAMPLES, env=environment, text=True
    )


def debugger(pyasm: str) -> str:
    with tempfile.TemporaryDirectory() as folder:

        def tmux(*arguments: str) -> str:
            command = ["tmux", "-u", "-f", os.devnull, "-S", f"{folder}/socket", *arguments]
            return subprocess.check_output(command, cwd=EXAMPLES, text=True)

        tmux("new-session", "-d", "-x", "104", "-y", "32", pyasm, "debug", "countdown.pyasm")
        try:
            for key in DEBUGGER_KEYS:
                time.sleep(0.5)
                tmux("send-keys", key)
            time.sleep(0.5)
            return tmux("capture-pane", "-e", "-N", "-p")
        finally:
            tmux("kill-server")


if __name__ == "__main__":
    for capture in (hexdump, debugger):
        (HERE / f"{capture.__name__}.svg").write_text(
            picture(capture(os.path.abspath(sys.argv[1])))
        )
