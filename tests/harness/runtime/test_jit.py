import errno
import importlib
import sys
from pathlib import Path

import pytest

from harness.runtime import jit

CALLER = """
from harness.runtime.jit import kernel
from ..deep.down.callee import callee

@kernel
def caller():
    return callee()
"""
CALLEE = """
from harness.runtime.jit import kernel

@kernel
def callee():
    return {}
"""


def forget():
    jit._compiled_code_checksums.cache_clear()
    jit._cache_folder.cache_clear()
    for name in [name for name in sys.modules if name.split(".")[0] == "nested"]:
        del sys.modules[name]


@pytest.fixture
def start(tmp_path, write, monkeypatch):
    """Import a kernel afresh, as a new process would. Gives its answer and whether it was cached."""

    def start():
        forget()
        caller = importlib.import_module("nested.top.caller").caller
        return caller(), bool(caller.stats.cache_hits)

    write("nested/__init__.py", "")
    write("nested/top/caller.py", CALLER)
    write("nested/deep/down/callee.py", CALLEE.format(1))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(jit, "PACKAGES", ["nested"])
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "compiled"))
    yield start
    forget()


def test_an_edit_to_a_callee_in_another_folder_recompiles_and_one_to_plain_code_does_not(start, write):
    assert start() == (1, False)
    write("nested/deep/plain.py", "x = 1")
    assert start() == (1, True)
    write("nested/deep/down/callee.py", CALLEE.format(2))
    assert start() == (2, False)


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"",
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole[:99] + bytes(99) + whole[198:],
    ],
    ids=["empty", "cut short", "overwritten"],
)
def test_a_damaged_file_is_rebuilt(start, tmp_path, suffix, damage):
    start()
    for file in (tmp_path / "compiled").rglob(f"*.{suffix}"):
        file.write_bytes(damage(file.read_bytes()))
    assert start() == (1, False)
    assert start() == (1, True)


def test_a_kernel_runs_on_a_full_disk(start, monkeypatch):
    def no_room(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(jit._CheckedFiles, "_open_for_write", no_room)
    assert start() == (1, False)


def test_every_file_with_compiled_code_counts():
    root = Path(__file__).parents[3]
    files = [
        file
        for name in ("harness", "methods", "tasks", "leaderboard")
        for file in (root / name).rglob("*.py")
    ]
    marks = b"@kernel", b"@inlined", b"@_instruction"
    compiled = [file for file in files if any(mark in file.read_bytes() for mark in marks)]
    assert len(compiled) > 10
    assert {jit.cache.checksum(file) for file in compiled} <= set(jit._compiled_code_checksums())
