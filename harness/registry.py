"""Methods and tasks by name: the built-in ones, and those that other packages add by entry point."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from .errors import HarnessError, unknown
from .method import Method
from .runtime.terminal import say
from .task import Task


def _discover(group: str, built_in: str) -> dict[str, Any]:
    """An entry point gives one item or a list. A broken plug-in must not take the others with it."""
    found = {item.name: item for item in EntryPoint("built-in", built_in, group).load()}
    for point in entry_points(group=group):
        try:
            loaded = point.load()
            for item in loaded if isinstance(loaded, list | tuple) else [loaded]:
                if found.setdefault(item.name, item) is not item:
                    raise HarnessError(f"the name {item.name!r} is taken")
        except Exception as error:
            say(f"Skipping the plug-in {point.value}: {error}", "yellow")
    return found


@cache
def methods() -> dict[str, type[Method]]:
    return _discover("harness.methods", "harness.methods:METHODS")


@cache
def tasks() -> dict[str, Task]:
    return _discover("harness.tasks", "harness.tasks:TASKS")


def families() -> list[str]:
    return list(dict.fromkeys(task.family for task in tasks().values()))


def method(name: str) -> type[Method]:
    if name.lower() not in methods():
        raise unknown("method", name, methods())
    return methods()[name.lower()]


def refresh_leaderboard(store: Any) -> None:
    EntryPoint("built-in", "harness.leaderboard:refresh", "harness").load()(store)
