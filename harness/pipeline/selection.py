"""From --task's names to tasks whose data is at hand."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from .. import registry
from ..errors import InputError, Unavailable, unknown
from ..io import cache, sources
from ..task import Task, family_of
from .config import Config, explain


@dataclass(frozen=True)
class ReadyTask:
    task: Task
    paths: tuple[Path, ...]
    checksum: str

    @classmethod
    def of(cls, task: Task) -> "ReadyTask":
        paths = tuple(sources.fetch(file).absolute() for file in task.inputs())
        sums = [cache.checksum(path) for path in paths]
        if any(isinstance(file, Path) for file in task.inputs()):
            task.load(paths)  # a fault in a user's file should not wait for training to end
        return cls(task, paths, sums[0] if len(sums) == 1 else cache.key(sums))

    @property
    def key(self) -> str:
        options = {name: getattr(self.task, name) for name in self.task.options}
        return cache.key(self.task.name, self.task.version, options, self.checksum)


@dataclass
class Selection:
    names: list[str]  # as they were asked for
    settings: dict[str, Any] = field(default_factory=dict)  # the task options that were set
    ready: list[ReadyTask] = field(default_factory=list)
    unavailable: dict[str, str] = field(default_factory=dict)
    missed_by_name: bool = False


def _users_task(name: str) -> Task:
    kind, _, file = name.partition(":")
    kind, path = kind.lower(), Path(file).expanduser()
    candidates = [task for task in registry.tasks().values() if kind in (task.name, task.family)]
    if not candidates:
        raise unknown("task family", kind, registry.families())
    if not file or not path.exists():
        raise InputError(f"{file or name}: no such file")
    for candidate in candidates:
        if task := candidate.from_file(f"{family_of(kind)}:{file}", path):
            return task
    raise InputError(f"{kind} takes no file of your own")


def _expand(name: str, config: Config) -> list[Task]:
    if ":" in name:
        return [_users_task(name)]
    name, known = name.lower(), registry.tasks()
    if name in known:
        return [known[name]]
    if name == "all":
        return [task for each in config.tasks or registry.families() for task in _expand_listed(each, config)]
    if name not in [*registry.families(), "none"]:
        by_dataset = [full for full in known if full.partition("/")[2] == name]
        raise unknown("task", name, by_dataset or [*known, *registry.families(), "all", "none"])
    return [task for task in known.values() if task.family == name and task.suite == config.suite]


def _expand_listed(name: str, config: Config) -> list[Task]:
    return _expand(name, config.model_copy(update={"tasks": []}))


def select_tasks(names: Sequence[str], config: Config, layers: Iterable[Mapping[str, Any]]) -> Selection:
    settings = {key: value for layer in layers for key, value in layer.items()}
    selection = Selection(list(names))
    for task in {task.name: task for name in names for task in _expand(name, config)}.values():
        options = {
            key: settings[f"{task.family}.{key}"]
            for key in task.options
            if f"{task.family}.{key}" in settings
        }
        selection.settings |= {f"{task.family}.{key}": value for key, value in options.items()}
        try:
            selection.ready.append(
                ReadyTask.of(task.model_validate(dict(task) | options) if options else task)
            )
        except ValidationError as error:
            raise InputError(f"{task.family}: {explain(error)}") from None
        except Unavailable as error:
            selection.unavailable[task.name] = str(error)
            selection.missed_by_name |= task.name in map(str.lower, names)
    return selection
