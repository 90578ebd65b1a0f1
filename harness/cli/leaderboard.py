from ..io.escaping import printable
from ..runtime.terminal import say
from . import options as o


def leaderboard(out: o.Out = o.OUT) -> None:
    """Write the leaderboard as a page, Markdown, CSV, JSON and LaTeX under OUT/leaderboard."""
    from harness.leaderboard import build

    folder = build(out)
    print(printable((folder / "leaderboard.md").read_text(encoding="utf-8")))
    say(f"Open {folder / 'index.html'}")
