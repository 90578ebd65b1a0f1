import os

import pytest
from filelock import FileLock

import harness
from harness.io import cache, upkeep
from harness.results.store import Store

WS = "similarity/starter-ws"


def test_any_cut_short_file_is_built_again(quick, fresh_cache, pairs):
    def scores():
        store = Store(quick["out"])
        for run_id in store.run_ids():
            store.delete(run_id)
        report = harness.run("glove,biimp+ppa", [WS, f"similarity:{pairs()}"], **quick)
        assert not report.failed
        return [row["value"] for row in report.results]

    expected = scores()
    files = [path for path in fresh_cache.glob("*/*/*") if path.name != cache.MANIFEST]
    assert {"ids", "words", "embedding.emb", "result.json", "pairs.csv"} <= {path.name for path in files}
    for path in files:
        os.truncate(path, path.stat().st_size // 2)
    assert scores() == expected


def fill(folder):
    return cache.entry(folder, lambda draft: (draft / "value").write_text("content"))


@pytest.mark.parametrize("name", ["value", cache.MANIFEST])
def test_an_entry_that_lost_a_file_is_built_again(tmp_path, name):
    (fill(tmp_path / "entry") / name).unlink()
    assert (fill(tmp_path / "entry") / "value").read_text() == "content"


def test_pruning_and_clearing_touch_only_what_is_ours_and_idle(fresh_cache, write):
    recent, old, damaged, busy = (fill(fresh_cache / "scores" / cache.key(number)) for number in range(4))
    users = [write("cache/corpora/novel.txt", "mine"), write("cache/data/notes.txt", "mine")]
    os.utime(old, (0, 0))
    (damaged / "value").write_text("cut")
    assert upkeep.prune(days=30) > 0 and set(upkeep.entries("scores")) == {recent, busy}
    with FileLock(busy.with_suffix(".lock")):
        upkeep.clear(downloads=True)
    assert upkeep.entries("scores") == [busy] and all(path.exists() for path in users)
