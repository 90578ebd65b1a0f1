"""The leaderboard, made from MLflow alone: a page, Markdown, CSV and JSON."""

from pathlib import Path

from harness.io import cache
from harness.results.store import Store

from . import exports, page
from .ranking import boards_of


def build(out: str | Path | None = None) -> Path:
    """Write OUT/leaderboard, log it to MLflow, and return the folder."""
    return refresh(Store(out))


def refresh(store: Store) -> Path:
    folder = store.folder / "leaderboard"
    with store.lock:
        boards = boards_of(store.records())
        files = {
            "index.html": page.render(boards, store),
            "leaderboard.md": exports.as_markdown_page(boards),
            "leaderboard.csv": exports.as_csv(boards),
            "leaderboard.json": exports.as_json(boards),
        }
        earlier = next((run.info.run_id for run in store.search(kind="leaderboard")), None)
        run_id = earlier or store.start("leaderboard", "leaderboard", {}, {})
        for name, text in files.items():
            with cache.atomic(folder / name) as draft:
                draft.write_text(text, encoding="utf-8", newline="")
            store.client.log_artifact(run_id, str(folder / name))
        store.client.set_terminated(run_id)
    return folder
