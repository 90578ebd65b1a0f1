"""Keeping users' text as text, wherever it is written."""

import html
import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Sequence


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda match: f"\\x{ord(match[0]):02x}", text)


def as_cell(text: str) -> str:
    """Keep a spreadsheet from taking text for a formula. Text that looks marked is marked again."""
    return f"'{text}" if re.match(r"'*(\s*[=+\-@]|[\t\r])", text) else text


def from_cell(text: str) -> str:
    return text[1:] if as_cell(text[1:]) == text else text


def as_command(words: Sequence[str]) -> str:
    """A command line, quoted for this system's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def as_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]|~$])", r"\\\1", html.escape(printable(text).replace("\n", " "), quote=False))


def as_latex(text: str) -> str:
    r"""`[` and `*` are wrapped, since a line's `\\` would take them for its options."""
    spelled = {
        "\\": "backslash",
        "^": "asciicircum",
        "~": "asciitilde",
        "<": "less",
        ">": "greater",
        "|": "bar",
    }
    table = {mark: rf"\text{name}{{}}" for mark, name in spelled.items()}
    table |= {mark: rf"\{mark}" for mark in "{}$&#_%"} | {mark: f"{{{mark}}}" for mark in "[]*`"}
    escaped = printable(text).replace("\n", " ").translate(str.maketrans(table))
    return re.sub(r"-(?=-)", "-{}", escaped)


def markdown_table(headers: Sequence[str], rows: Iterable[Sequence[str]], left: int = 1) -> str:
    """The first `left` columns are text, and the others numbers."""
    lines = [[as_markdown(cell) for cell in row] for row in (headers, *rows)]
    lines.insert(1, ["---" if index < left else "--:" for index in range(len(headers))])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)
