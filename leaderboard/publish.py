"""Writing the leaderboard's files, from MLflow alone."""

from importlib.metadata import version
from pathlib import Path

from harness.io import cache
from harness.results import identity
from harness.results.boards import boards_of
from harness.results.commands import has_edited_method
from harness.results.store import Store

FILES = ("index.html", "leaderboard.md", "leaderboard.csv", "leaderboard.json", "leaderboard.tex")


def build(out: str | Path | None = None) -> Path:
    """Write OUT/leaderboard, log it to MLflow, and return the folder."""
    return refresh(Store(out), always=True)


def refresh(store: Store, always: bool = False) -> Path:
    """The same, unless neither the runs nor the code have changed since it was written."""
    folder = store.folder / "leaderboard"
    stamp_file = store.state / "leaderboard"
    with store.lock:
        records = store.summaries()
        run_ids = [record.run_id for record in records]
        code = identity.installed_code(), list(map(has_edited_method, records)), version("embedding-harness")
        stamp = cache.key(str(folder), run_ids, code).encode()
        is_whole = all(path.exists() for path in [stamp_file, *(folder / name for name in FILES)])
        if always or not is_whole or stamp_file.read_bytes() != stamp:
            _write(store, run_ids, folder)
            stamp_file.write_bytes(stamp)
    return folder


def _write(store: Store, run_ids: list[str], folder: Path) -> None:
    from . import exports, page
    from .ranking import rank

    rankings = [rank(board) for board in boards_of(store.records(run_ids))]
    texts = (
        page.render(rankings, store),
        exports.as_markdown_page(rankings),
        exports.as_csv(rankings),
        exports.as_json(rankings),
        exports.as_latex_tables(rankings),
    )
    for name, text in zip(FILES, texts, strict=True):
        with cache.atomic(folder / name) as draft:
            draft.write_text(text, encoding="utf-8", newline="")
        store.attach(store.leaderboard_run, folder / name)
    store.update_runs()
