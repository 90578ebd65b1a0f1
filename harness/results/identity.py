"""What a method row, a task and a result are: content, parameters and code, never a path or a date.

    row        the input's content, and each step's parameters, data and code
    embedding  a row, a seed, and the number of threads if a step's bytes may depend on it
    task       a public dataset's name or a file's content, and the options
    result     an embedding's digest, the words that it was cut to, a task, and the task's code

The cache, the store, the board, `compare`, the gate and the stored command all go by these.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache as memoize
from pathlib import Path
from typing import Any

from .. import registry, scores
from ..corpus.corpus import VERSION as CORPUS_VERSION
from ..io import cache
from ..method import Method
from ..task import Task
from ..vectors.loading import VERSION as VECTORS_VERSION

Code = dict[str, str]  # the version of each piece of code that something depends on
Checksums = Mapping[str, str]  # of data files, by the name that a step or task gives them

DESCRIPTIVE_FIELDS = {"name", "credit", "licence", "suite", "ranked"}  # they change no score


def row_key(source: str, trained: bool, steps: Sequence[Method], checksums: Checksums) -> str:
    return _chain_key(source, trained, steps, checksums, run=[])


def embedding_key(
    source: str, trained: bool, steps: Sequence[Method], checksums: Checksums, seed: int, threads: int
) -> str:
    as_on_one_thread = threads == 1 or not depends_on_threads(steps)
    return _chain_key(source, trained, steps, checksums, run=[seed, as_on_one_thread or threads])


def depends_on_threads(steps: Sequence[Method]) -> bool:
    return not all(step.same_on_any_threads for step in steps)


def _chain_key(
    source: str, trained: bool, steps: Sequence[Method], checksums: Checksums, run: list[Any]
) -> str:
    reader = CORPUS_VERSION if trained else VECTORS_VERSION
    return cache.key(source, reader, [_recipe(step, checksums) for step in steps], run)


def _recipe(step: Method, checksums: Checksums) -> list[Any]:
    sums = {str(file): checksums[str(file)] for file in step.files()}
    recipe = [step.name, step.version, _by_content(step.model_dump(mode="json"), sums), list(sums.values())]
    # A first version is left out, so that declaring one does not have everything trained again.
    if raised := {name: version for name, version in step.shared_versions().items() if version > 1}:
        recipe.append(raised)
    if source := registry.plugin_source(type(step)):
        recipe.append(source)
    return recipe


def _by_content(value: Any, checksums: Checksums) -> Any:
    """The value, with each file's checksum in place of its name."""
    if isinstance(value, dict):
        return {key: _by_content(each, checksums) for key, each in value.items()}
    if isinstance(value, list):
        return [_by_content(each, checksums) for each in value]
    return checksums.get(str(value), value)


def task_id(task: Task, checksums: Checksums) -> str:
    """Equal for tasks that ask the same question of the same data, in any release."""
    own = {str(file): checksums[str(file)] for file in task.inputs() if isinstance(file, Path)}
    fields = type(task).model_fields
    options = {
        key: str(getattr(task, key)) for key in task.options if getattr(task, key) != fields[key].default
    }
    if task.part:
        options["part"] = task.part
    if ":" in task.name:
        return (
            f"{task.family}:{cache.key(type(task).__name__, _by_content(options, own), list(own.values()))}"
        )
    registered = registry.tasks().get(task.name, task)
    if own or "#" in task.name or any(getattr(task, key) != getattr(registered, key) for key in task.options):
        return f"{task.name}:{cache.key(_by_content(options, own), list(own.values()))}"
    return task.name


def task_key(task: Task, checksums: Checksums) -> str:
    """Equal for tasks that give the same vectors the same scores."""
    fields = task.model_dump(mode="json", exclude={*DESCRIPTIVE_FIELDS, "part"})  # which its id holds
    return cache.key(
        task_id(task, checksums), _by_content(fields, checksums), list(checksums.values()), task_code(task)
    )


def vocabulary_key(words: Iterable[str] | None) -> str:
    return "" if words is None else cache.key(sorted(words))


def result_key(digest: str, restriction: str, task: str) -> str:
    return cache.key(digest, restriction, task)


def chain_code(trained: bool, steps: Sequence[Method]) -> Code:
    code = {"reading a corpus": str(CORPUS_VERSION)} if trained else {"reading vectors": str(VECTORS_VERSION)}
    for step in steps:
        code |= _code(f"method {step.name}", step)
    return code


def task_code(task: Task) -> Code:
    return {"intervals": str(scores.VERSION)} | _code(f"task {type(task).__name__}", task)


def _code(name: str, item: Method | Task) -> Code:
    source = registry.plugin_source(type(item))
    if source and isinstance(item, Task):  # its class may have the name of one of ours
        name = f"{name} of {type(item).__module__}"
    shared = {piece: str(version) for piece, version in item.shared_versions().items()}
    return {name: f"{item.version} {source}".strip(), **shared}


def installed_code() -> Code:
    code = chain_code(False, []) | chain_code(True, [_bare(kind) for kind in registry.methods().values()])
    for task in registry.tasks().values():
        code |= task_code(task)
    return code


@memoize
def _bare(kind: type[Method]) -> Method:
    return kind.model_construct()


def is_superseded(code: Code, installed: Code) -> bool:
    """A plug-in that is no longer installed has no successor, so its rows stay."""
    return any(installed.get(name, version) != version for name, version in code.items())
