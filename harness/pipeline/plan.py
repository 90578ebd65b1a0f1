"""From a request to the cells that have to be computed. All bad input is refused here, before any work."""

import itertools
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache as memoize
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from .. import registry
from ..corpus import Corpus
from ..corpus.corpus import VERSION as CORPUS_VERSION
from ..errors import InputError, Unavailable, unknown
from ..io import cache, sources
from ..method import EmbeddingSchema, Method, Trainer
from ..vectors import VectorFile
from .config import Config, Options, Row, explain, names_in, resolve, settings_of
from .selection import Selection, select_tasks

MOST_CELLS = 10_000


@dataclass(frozen=True)
class Cell:
    """One embedding to make: a chain of steps on one input, with one seed."""

    method: str  # as the user wrote it
    steps: tuple[Method, ...]
    source: Corpus | VectorFile
    seed: int
    threads: int
    checkpoint_seconds: float
    workspace: Path  # where embeddings and scores are cached
    chosen: Mapping[str, Any]  # the parameters that differ from the config's own
    command: str  # that reproduces it, but for its tasks
    data_checksums: Mapping[str, str]

    def key(self, depth: int | None = None, seeded: bool = True) -> str:
        """A hash of all that the first `depth` steps depend on. A file counts by content, not by name."""
        recipe = []
        for step in self.steps[:depth]:
            sums = {str(file): self.data_checksums[str(file)] for file in step.files()}
            params = {key: sums.get(str(value), value) for key, value in step.model_dump().items()}
            recipe.append([step.name, step.version, params, list(sums.values())])
        run = [self.seed, self.threads == 1] if seeded else []
        return cache.key(self.source.checksum, CORPUS_VERSION, recipe, run)

    @property
    def params(self) -> dict[str, Any]:
        return flatten(self.steps)

    @property
    def label(self) -> str:
        shown = ", ".join(f"{key}={Path(text(value)).name}" for key, value in self.chosen.items())
        return f"{self.method} ({shown})" if shown else self.method


@dataclass(frozen=True)
class Plan:
    config: Config
    cells: list[Cell]
    selection: Selection
    skipped: dict[str, str]  # rows whose data cannot be had, and why


def text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def flatten(steps: Sequence[Method]) -> dict[str, Any]:
    """A chain's parameters, as --set would name them: bare unless two steps have the key."""
    keys = [key for step in steps for key in type(step).model_fields]
    return {
        key if keys.count(key) == 1 else f"{step.name}.{key}": value
        for step in steps
        for key, value in step.model_dump().items()
    }


def chain_of(method: str, has_vectors: bool) -> list[type[Method]]:
    chain = [registry.method(name.strip()) for name in method.split("+")]
    for step in chain[1:]:
        if issubclass(step, Trainer) or step.name == "pretrained":
            raise InputError(f"{method}: {step.name} starts from its own input, so it can only come first")
    if chain[0].name == "pretrained":
        if not has_vectors:
            raise InputError("pretrained needs vectors to score: add --vectors FILE")
        return chain[1:]
    return chain if has_vectors or issubclass(chain[0], Trainer) else [registry.method("word2vec"), *chain]


def configure(kind: type[Method], layers: Iterable[Mapping[str, Any]]) -> Method:
    """Later layers win, and within a layer STEP.KEY wins over a bare key."""
    params: dict[str, Any] = {}
    for layer in layers:
        for prefix in "", f"{kind.name}.":
            params |= {key: layer[prefix + key] for key in kind.model_fields if prefix + key in layer}
    try:
        return kind.model_validate(params)
    except ValidationError as error:
        raise InputError(f"{kind.name}: {explain(error)}") from None


def _keys_of(kinds: Iterable[type[Method]]) -> set[str]:
    return {prefix + key for kind in kinds for key in kind.model_fields for prefix in ("", f"{kind.name}.")}


def _check_keys(
    config: Config, settings: Mapping[str, Any], rows: list[Row], used: set[type[Method]]
) -> None:
    task_keys = {f"{task.family}.{key}" for task in registry.tasks().values() for key in task.options}
    anywhere = _keys_of(registry.methods().values()) | task_keys
    for key in [*config.set, *config.grid, *(key for row in rows for key in row.set)]:
        if key not in anywhere:
            raise InputError(f"{config.name}: {unknown('key', key, anywhere)}")
    for key in settings.keys() - _keys_of(used) - task_keys:
        if key in anywhere:
            steps = ", ".join(sorted(kind.name for kind in used)) or "pretrained"
            raise InputError(f"no step of this run ({steps}) has the key {key!r}")
        raise unknown("key", key, _keys_of(used) | task_keys)


def _rows(method: str | Sequence[str] | None, config: Config, options: Options) -> list[Row]:
    if method is None:
        own_file = str(options.get("config") or "").endswith(".toml")
        method = "all" if own_file else "pretrained" if config.vectors else "word2vec"
    rows = []
    for name in names_in(method):
        if name.lower() != "all":
            rows.append(Row(method=name.lower()))
            continue
        for row in config.methods:
            first = registry.method(row.method.split("+")[0].strip())
            if issubclass(first, Trainer):
                rows += [row] * (config.corpus_named or not config.vectors)
            else:
                rows += [row] * (first.name != "pretrained" or bool(config.vectors))
    if not rows:
        raise InputError("no method is given; `harness list methods` shows them")
    return rows


def _command(config: Config, method: str, chosen: Mapping[str, Any], trains: bool) -> list[str]:
    words = ["harness", "run", "--config", config.name, "--method", method]
    if not trains:
        words += ["--vectors", str(config.vectors)]
    elif config.corpus_named:
        words += [word for name in config.corpus for word in ("--corpus", name)]
    words += [word for key, value in chosen.items() for word in ("--set", f"{key}={text(value)}")]
    return words + ["--threads", "1"] * (config.threads == 1)


def make_plan(method: str | Sequence[str] | None, task: str | Sequence[str], options: Options) -> Plan:
    config, settings = resolve(options), settings_of(options)
    rows = _rows(method, config, options)
    chains = [chain_of(row.method, bool(config.vectors)) for row in rows]
    _check_keys(config, settings, rows, {kind for chain in chains for kind in chain})
    grid = {key: values for key, values in config.grid.items() if key not in settings}
    size = sum(len(row.seeds or config.seeds) for row in rows)
    for values in grid.values():
        size *= len(values)
    if not 0 < size <= MOST_CELLS:
        raise InputError(f"{config.name}: the plan has {size:,} cells; it needs 1 to {MOST_CELLS:,}")

    corpus = memoize(lambda: _corpus(config))
    vectors = memoize(lambda: VectorFile.find(str(config.vectors)))
    checksum = memoize(lambda file: cache.checksum(sources.fetch(file)))
    cells: dict[str, Cell] = {}
    skipped: dict[str, str] = {}
    for (row, chain), point in itertools.product(
        zip(rows, chains, strict=True), itertools.product(*grid.values())
    ):
        base = [*config.inherited, config.set]
        layers = [*base, row.set, dict(zip(grid, point, strict=True)), settings]
        steps = tuple(configure(kind, layers) for kind in chain)
        defaults = flatten([configure(kind, base) for kind in chain])
        chosen = {key: value for key, value in flatten(steps).items() if value != defaults[key]}
        trains = bool(steps) and isinstance(steps[0], Trainer)
        source: Corpus | VectorFile = corpus() if trains else vectors()
        outline = EmbeddingSchema() if trains else vectors().outline()
        try:
            sums = {str(file): checksum(file) for step in steps for file in step.files()}
            for step in steps:
                outline = step.outline(outline)
        except Unavailable as error:
            skipped[row.method] = str(error)
            continue
        # A config's grid would multiply the row, so the command pins those keys too.
        pinned = {key: value for key, value in zip(grid, point, strict=True) if key in _keys_of(chain)}
        command = shlex.join(_command(config, row.method, pinned | chosen, trains))
        threads, pause = config.threads or 1, config.checkpoint_seconds
        cell = Cell(row.method, steps, source, 0, threads, pause, cache.root(), chosen, command, sums)
        for seed in row.seeds or config.seeds:
            cells.setdefault((seeded := replace(cell, seed=seed)).key(), seeded)
    if config.vectors and all(isinstance(cell.source, Corpus) for cell in cells.values()) and not skipped:
        raise InputError(f"every method here trains its own vectors, so nothing would read {config.vectors}")
    selection = select_tasks(names_in(task), config, [*config.inherited, config.set, settings])
    return Plan(config, list(cells.values()), selection, skipped)


def _corpus(config: Config) -> Corpus:
    if not config.corpus:
        raise InputError(f"the config {config.name} has no corpus of its own: add --corpus PATH")
    return Corpus.find(config.corpus)
