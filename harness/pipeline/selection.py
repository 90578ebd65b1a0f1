"""From --task's names to tasks whose data is at hand."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from .. import registry
from ..errors import InputError, Unavailable, unknown
from ..io import cache, sources
from ..io.inputs import anchor
from ..results import identity
from ..results.records import Result
from ..task import ENGLISH_SUITES, Suite, Task, family_of
from .config import Config
from .data import Data
from .settings import Layer, configure_task

VARIANT = re.compile(r"(.+)#([a-z-]+)", re.DOTALL)


@dataclass(frozen=True, kw_only=True)
class ReadyTask:
    task: Task
    data: Data
    paths: tuple[Path, ...]
    task_id: str
    key: str
    requested_as: str
    settings: dict[str, Any]

    @classmethod
    def of(cls, task: Task, requested_as: str = "", settings: dict[str, Any] | None = None) -> "ReadyTask":
        files = task.inputs()
        if task.part or any(isinstance(file, Path) for file in files):
            task.load_part(
                [sources.fetch(file) for file in files]
            )  # a fault should not wait for training to end
        data = Data.of(files)
        return cls(
            task=task,
            data=data,
            paths=tuple(data.path(file) for file in files),
            task_id=identity.task_id(task, data.checksums),
            key=identity.task_key(task, data.checksums),
            requested_as=requested_as or task.name,
            settings=settings or {},
        )

    def blank_result(self) -> Result:
        sums = [self.data.checksums[str(file)] for file in self.task.inputs()]
        return Result(
            task=self.task.name,
            task_id=self.task_id,
            key=self.key,
            checksum=sums[0] if len(sums) == 1 else cache.key(sums),
            code=identity.task_code(self.task),
            suite=self.task.suite,
            requested_as=self.requested_as,
            settings=self.settings,
            ranked=self.task.ranked,
            headline=dict(self.task.headline),
            secondary=dict(self.task.secondary),
        )

    def adopt(self, result: Result) -> Result:
        """An earlier result of the same task, under the names that it was asked for by now."""
        found = ("scores", "absent", "pictures", "notes", "seconds")
        return self.blank_result().model_copy(update={name: getattr(result, name) for name in found})


@dataclass
class Selection:
    requests: list[str]  # the --task names that ask for it, from any folder
    ready: list[ReadyTask] = field(default_factory=list)
    unavailable: dict[str, str] = field(default_factory=dict)
    missed_by_name: bool = False


class Request(NamedTuple):
    task: Task
    name: str  # the --task that asks for it, from any folder


def task_names(given: str | Sequence[str], folder: Path = Path()) -> Iterator[str]:
    """Commas separate names, but for those within the path of a file that is there."""
    for text in [given] if isinstance(given, str | Task) else given:
        if not isinstance(text, str):
            raise InputError(f"give a task by its name, not as a {type(text).__name__}")
        parts = text.split(",")
        while parts:
            joins = (",".join(parts[:count]).strip() for count in range(len(parts), 1, -1))
            name = next((name for name in joins if _names_a_file(name, folder)), parts[0].strip())
            parts = parts[name.count(",") + 1 :]
            if name:
                yield name


def _names_a_file(name: str, folder: Path) -> bool:
    kind, _, file = name.partition(":")
    if "," in kind or not file:
        return False
    anchored = anchor(file, folder)
    if match := _variant_in(name, folder):
        return _names_a_file(match[1], folder)
    return Path(anchored).exists() or any(glob.iglob(anchored, recursive=True))


def _variant_in(name: str, folder: Path) -> re.Match[str] | None:
    """The two sides of TASK#SUFFIX, unless that is the name of a file."""
    file = name.partition(":")[2]
    return None if file and Path(anchor(file, folder)).exists() else VARIANT.fullmatch(name)


def select_tasks(given: str | Sequence[str], config: Config, settings: Layer) -> Selection:
    names = list(task_names(given))
    if not names:
        raise InputError("--task is empty. To score nothing, give --task none")
    requests: dict[tuple[str, type], Request] = {}
    for name in names:
        for request in _listed(config) if name.lower() == "all" else _expand(name, config.task_suite, Path()):
            requests.setdefault((request.task.name, type(request.task)), request)

    selection = Selection(list(dict.fromkeys(request.name for request in requests.values())) or ["none"])
    used: set[str] = set()
    for task, name in requests.values():
        task, own = configure_task(task, _open_options(task), [*config.layers, settings])
        used.update(own)
        try:
            selection.ready.append(ReadyTask.of(task, name, own))
        except Unavailable as error:
            selection.unavailable[task.name] = str(error)
            selection.missed_by_name |= task.name in map(str.lower, names)
    for key in settings.values.keys() - used:
        if key.partition(".")[0] in registry.families():
            raise InputError(f"no task of this run takes the option {key!r}")
    return selection


def _open_options(task: Task) -> list[str]:
    """Not the one that holds the file which the task was named with."""
    files = {str(file) for file in task.inputs() if isinstance(file, Path)}
    return [key for key in task.options if str(getattr(task, key)) not in files]


def _listed(config: Config) -> list[Request]:
    folder = config.folders.get("tasks") or Path()
    names = task_names(config.tasks or "all", folder)
    return [request for name in names for request in _expand(name, config.task_suite, folder)]


def _expand(name: str, suite: Suite, folder: Path) -> list[Request]:
    if match := _variant_in(name, folder):
        wholes = _expand(match[1], suite, folder)
        return [Request(_variant(task, match[2]), f"{request}#{match[2]}") for task, request in wholes]
    if ":" in name:
        return _users_tasks(name, folder)
    name = name.lower()
    known = registry.tasks()
    if name == "none":
        return []
    if name in known:
        return [Request(known[name], name)]
    if name == "all" or name in registry.families():
        tasks = [task for task in known.values() if task.suite == suite and name in ("all", task.family)]
        if not tasks and suite not in ENGLISH_SUITES:
            raise _no_tasks(name, suite)
        return [Request(task, name) for task in tasks]
    matches = [task for task in known.values() if fnmatchcase(task.name, name)]
    if not matches:
        by_dataset = [full for full in known if full.partition("/")[2] == name]
        raise unknown("task", name, by_dataset or [*known, *registry.families(), "all", "none"])
    return [Request(task, task.name) for task in [t for t in matches if t.suite == suite] or matches]


def _variant(task: Task, suffix: str) -> Task:
    """#development is what a study of interpretability sees of the task."""
    ranked = [each for each in registry.tasks().values() if each.ranked and each.suite == task.suite]
    if suffix == "development" and (seen := task.for_tuning(ranked)):
        return seen.model_copy(update={"name": f"{task.name}#{suffix}"})
    return task.variant(suffix)


def _no_tasks(name: str, language: Suite) -> InputError:
    known = [task for task in registry.tasks().values() if name in ("all", task.family)]
    others = ", ".join(sorted({task.suite for task in known}.difference(ENGLISH_SUITES) | {"en"}))
    return InputError(
        f"--task {name}: there is no public dataset for --language {language}, only for {others}. "
        "Give files of your own, such as --task similarity:FILE, or --task none"
    )


def _users_tasks(name: str, folder: Path) -> list[Request]:
    kind, _, file = name.partition(":")
    kind = kind.lower()
    candidates = [task for task in registry.tasks().values() if kind in (task.name, task.family)]
    if not candidates:
        raise unknown("task family", kind, registry.families())
    anchored = anchor(file, folder) if file else ""
    if anchored and Path(anchored).exists():
        paths = {file if folder == Path() else anchored: anchored}
    else:
        found = sorted(glob.glob(anchored, recursive=True))
        paths = {path.removeprefix(f"{Path.cwd()}{os.sep}"): path for path in found}
    if not paths:
        raise InputError(f"{file or name}: no such file")
    requests = []
    for shown, path in paths.items():
        tasks = (candidate.from_file(f"{family_of(kind)}:{shown}", Path(path)) for candidate in candidates)
        if (task := next(filter(None, tasks), None)) is None:
            raise InputError(f"{kind} takes no file of your own")
        requests.append(Request(task, f"{kind}:{path}"))
    return requests
