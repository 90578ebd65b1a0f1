import _thread
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from harness import HarnessError
from harness.method import Context
from harness.methods.core import training
from harness.methods.core.training import run_units

UNITS = 8


def train(context, before_unit=lambda unit: None):
    """The final state, in which each unit counts its visits, and the units that this run did."""
    visits, done = np.zeros(UNITS), []

    def work(unit):
        before_unit(unit)
        visits[unit] += 1
        done.append(unit)
        return 1.0, 1.0

    run_units("test", UNITS, work, [visits], context)
    return visits.tolist(), done


def fail_at_five(unit):
    if unit == 5:
        raise HarnessError("broken")


@pytest.fixture
def saved(tmp_path, monkeypatch):
    """A checkpoint after five units."""
    monkeypatch.setattr(training, "SAVING_SHARE", np.inf)  # save after every unit
    with pytest.raises(HarnessError, match="broken"):
        train(Context(checkpoint=tmp_path / "state", checkpoint_seconds=0), fail_at_five)
    return tmp_path / "state"


def test_a_whole_checkpoint_is_resumed(saved):
    assert train(Context(checkpoint=saved)) == ([1] * UNITS, [5, 6, 7])
    saved.write_bytes(saved.read_bytes()[:-4])  # as version 0.2 wrote it
    assert train(Context(checkpoint=saved)) == ([1] * UNITS, [5, 6, 7])


def test_a_checkpoint_with_any_byte_changed_missing_or_added_is_ignored(saved, capsys):
    whole = saved.read_bytes()
    cut_short = [whole[:length] for length in range(len(whole)) if length != len(whole) - 4]
    changed = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(len(whole))]
    for content in [*cut_short, *changed, whole + b"\0", bytes(len(whole))]:
        saved.write_bytes(content)
        assert train(Context(checkpoint=saved)) == ([1] * UNITS, list(range(UNITS)))
    assert "starts again" in capsys.readouterr().err


def test_ctrl_c_is_noticed_where_it_cannot_interrupt_a_wait(tmp_path, monkeypatch):
    """As on Windows, `interrupt_main` sets a flag but wakes no sleeping thread."""

    def press_ctrl_c(unit):
        if unit == 2:
            _thread.interrupt_main()
            assert noticed.wait(60)

    def shutdown(pool, *arguments, **options):
        noticed.set()
        real_shutdown(pool, *arguments, **options)

    noticed, real_shutdown = threading.Event(), ThreadPoolExecutor.shutdown
    monkeypatch.setattr(ThreadPoolExecutor, "shutdown", shutdown)
    context = Context(checkpoint=tmp_path / "state", checkpoint_seconds=600)
    with pytest.raises(KeyboardInterrupt):
        train(context, press_ctrl_c)
    assert train(context) == ([1] * UNITS, [3, 4, 5, 6, 7])
