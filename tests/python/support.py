"""What the tests of the Python module share."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def examples() -> str:
    """The Python code of the manual's page, as one module."""
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    return "\n".join(re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
