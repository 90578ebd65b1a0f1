import _thread
import threading
from concurrent.futures import Future

import pytest

from harness.runtime.threads import in_threads, map_ahead, result_of


def test_results_keep_their_order_and_errors_reach_the_caller():
    assert in_threads(abs, range(0, -50, -1), 3) == list(map_ahead(abs, range(0, -50, -1), 3)) == [*range(50)]
    with pytest.raises(ZeroDivisionError):
        in_threads(lambda number: 1 / number, [2, 1, 0, 3], 2)


def test_ctrl_c_ends_a_wait_that_it_cannot_interrupt():
    """As on Windows, `interrupt_main` sets a flag but wakes no sleeping thread."""
    future = Future()
    give_up = threading.Timer(60, future.set_result, [None])
    give_up.start()
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, _thread.interrupt_main).start()
        result_of(future)
    give_up.cancel()
    assert not future.done()
