"""Methods and tasks by name: the built-in ones, and those that other packages add by entry point."""

import inspect
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from .errors import HarnessError, unknown
from .io.source_code import source_checksum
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
                plugin_source(item if isinstance(item, type) else type(item))  # now, before any later edit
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


def default_trainer() -> type[Method]:
    """What a transform applies to, when it is named alone."""
    return EntryPoint("built-in", "harness.methods:DEFAULT_TRAINER", "harness.methods").load()


def unchanged() -> type[Method]:
    """The row of outside vectors as they are."""
    return EntryPoint("built-in", "harness.methods:UNCHANGED", "harness.methods").load()


def plugin_source(kind: type) -> str:
    """A checksum of a plug-in's or a user's code. Empty for our own classes, which go by their `version`."""
    if issubclass(kind, Method) and kind.own_code:
        return kind.own_code.checksum
    return _installed_source(kind)


@cache
def _installed_source(kind: type) -> str:
    bases = [base for base in kind.__mro__ if issubclass(base, Method | Task)]
    foreign = [base for base in bases if base.__module__.partition(".")[0] != "harness"]
    return source_checksum(Path(inspect.getfile(base)) for base in foreign) if foreign else ""
