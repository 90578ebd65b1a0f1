"""From a request to the jobs that have to be done. All bad input is refused here, before any work."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from .. import own_methods, registry
from ..corpus import Corpus
from ..corpus.reading import Reading
from ..errors import InputError, Unavailable, unknown
from ..io.outputs import CLASSES, check_out, out_folder
from ..method import EmbeddingSchema, Method, Trainer
from ..tokens.rule import TokenRule
from ..vectors import VectorFile
from . import chains, language
from .arguments import arguments_for, named_base, text_arguments
from .chains import Chain, Chains
from .config import COMMON, Config, MethodEntry, Options, resolve, settings_of
from .data import Data
from .job import Job
from .selection import Selection, select_tasks
from .settings import Layer, configure, flatten, keys_of, unknown_key
from .vocabulary import listed_words

MOST_JOBS = 10_000


class Row(NamedTuple):
    """A chain that was asked for."""

    entry: MethodEntry  # its `method` has the steps' names alone
    reference: str  # as --method takes it
    chain: Chain

    @classmethod
    def of(cls, named: Chain, has_vectors: bool, entry: MethodEntry | None = None) -> "Row":
        method = "+".join(kind.name for kind in named)
        return cls(
            entry=entry.model_copy(update={"method": method}) if entry else MethodEntry(method=method),
            reference="+".join(map(chains.reference_of, named)),
            chain=chains.completed(named, has_vectors),
        )


@dataclass(frozen=True)
class Plan:
    config: Config
    jobs: list[Job]
    selection: Selection
    vocabulary: list[str] | None  # the words of --vocabulary's file
    skipped: dict[str, str]  # methods whose data cannot be had, and why
    english_only: dict[str, str]  # methods that are left out for the text's language, and why

    @property
    def own_methods(self) -> dict[str, type[Method]]:
        """By their references."""
        kinds = [type(step) for job in self.jobs for step in job.steps if step.own_code]
        return {chains.reference_of(kind): kind for kind in kinds}

    def input_files(self) -> Iterator[Path]:
        yield from self.config.files
        if self.vocabulary is not None:
            yield Path(str(self.config.vocabulary))
        for job in self.jobs:
            yield from job.source.files
            yield from map(Path, job.data.copies)
        for ready in self.selection.ready:
            yield from ready.paths
            yield from map(Path, ready.data.copies)


def make_plan(
    method: Chains | None,
    task: str | Sequence[str],
    options: Options,
    known: Mapping[str, type[Method]] | None = None,
) -> Plan:
    """`known` has those of the user's own methods that the config may name, since the user has."""
    config = resolve(options)
    settings = settings_of(options)
    rows = _rows(method, config, out_folder(options.get("out")) / CLASSES, known or {})
    entries = [row.entry for row in rows]
    _check_keys(config, settings, entries, {kind for row in rows for kind in row.chain})

    planner = Planner(config, settings)
    planner.check_size(entries)
    jobs: dict[str, Job] = {}
    skipped: dict[str, str] = {}
    english_only: dict[str, str] = {}
    for row in rows:
        planner.source_of(row.chain)  # without it there is nothing to do, so it is no reason to skip
        with own_methods.located(row.chain, InputError):
            if config.foreign_language and (needs := planner.english_needs(row)):
                english_only[row.entry.method] = needs
                continue
            try:
                for job in planner.jobs(row):
                    jobs.setdefault(job.key(), job)
            except Unavailable as error:
                skipped[row.entry.method] = str(error)
    if english_only and not (jobs or skipped):
        raise InputError(f"--language {config.language}: {next(iter(english_only.values()))}")
    if not (skipped or english_only):
        _refuse_unread_inputs(list(jobs.values()), config, options)

    if config.foreign_language and not (config.corpus_named or config.vectors):
        raise InputError(
            f"--language {config.language}: the built-in corpora are English, so add --corpus PATH"
        )
    check_out(options.get("out"), {file for job in jobs.values() if job.trained for file in job.source.files})
    selection = select_tasks(task, config, settings)
    vocabulary = None if config.vocabulary in (None, COMMON) else listed_words(Path(str(config.vocabulary)))
    return Plan(config, list(jobs.values()), selection, vocabulary, skipped, english_only)


def _refuse_unread_inputs(jobs: Sequence[Job], config: Config, options: Options) -> None:
    if config.vectors and all(job.trained for job in jobs):
        raise InputError(f"every method here trains its own vectors, so nothing would read {config.vectors}")
    if any(job.trained for job in jobs):
        return
    if options.get("corpus"):
        raise InputError(f"no method here trains, so nothing would read {config.corpus[0]}")
    for option in config.text_options.keys() & options.keys() - {"language"}:
        raise InputError(f"--{option.replace('_', '-')} is for a corpus, but no method here trains")


def _rows(
    method: Chains | None, config: Config, sources: Path, known: Mapping[str, type[Method]]
) -> list[Row]:
    if method is None:
        default = registry.unchanged() if config.vectors else registry.default_trainer()
        method = "all" if config.files else default.name
    has_vectors = bool(config.vectors)
    rows = []
    for steps in chains.parse(method):
        if [str(step).lower() for step in steps] != ["all"]:
            rows.append(Row.of(chains.classes_of(steps, sources), has_vectors))
            continue
        for entry in config.methods:
            folder = config.folders.get("methods") or Path()
            named = chains.classes_in_config(entry.method, config.name, folder, known)
            if _inputs_allow(named[0], config):
                rows.append(Row.of(named, has_vectors, entry))
    if not rows:
        raise InputError("no method is given; `harness list methods` shows them")
    return rows


def _inputs_allow(first: type[Method], config: Config) -> bool:
    if issubclass(first, Trainer):
        return config.corpus_named or not config.vectors
    return first is not registry.unchanged() or bool(config.vectors)


def _check_keys(config: Config, settings: Layer, entries: list[MethodEntry], used: set[type[Method]]) -> None:
    task_keys = {f"{task.family}.{key}" for task in registry.tasks().values() for key in task.options}
    anywhere = keys_of([*registry.methods().values(), *used]) | task_keys
    by_row = [*config.grid, *(key for entry in entries for key in entry.set)]
    for key in [*(key for layer in config.layers for key in layer.values), *by_row]:
        if key not in anywhere:
            raise InputError(f"{config.name}: {unknown('key', key, anywhere)}")
    for key in task_keys.intersection(by_row):
        raise InputError(f"{config.name}: {key} is an option of tasks, which all rows share. Put it in [set]")
    for key in settings.values.keys() - keys_of(used) - task_keys:
        if key in anywhere:
            steps = ", ".join(sorted(kind.name for kind in used)) or registry.unchanged().name
            raise InputError(f"no step of this run ({steps}) has the key {key!r}")
        raise unknown_key(key, keys_of(used) | task_keys)


@dataclass
class Planner:
    """Makes one request's jobs. Each input is found and hashed once."""

    config: Config
    settings: Layer
    given: Corpus | None = None  # in place of the config's

    def __post_init__(self) -> None:
        self.grid = {key: each for key, each in self.config.grid.items() if key not in self.settings.values}
        self.data: dict[tuple[str | Path, ...], Data] = {}

    def check_size(self, entries: Sequence[MethodEntry]) -> None:
        size = sum(len(entry.seeds or self.config.seeds) for entry in entries)
        size *= math.prod(len(values) for values in self.grid.values())
        if not 0 < size <= MOST_JOBS:
            raise InputError(f"{self.config.name}: the plan has {size:,} runs; it needs 1 to {MOST_JOBS:,}")

    def jobs(self, row: Row) -> Iterator[Job]:
        config = self.config
        entry, reference, chain = row
        defaults = flatten([configure(kind, config.layers) for kind in chain])
        for steps in self._grid_points(entry, chain):
            source = self.source_of(chain)
            schema = source.schema if isinstance(source, VectorFile) else EmbeddingSchema()
            for step in steps:
                schema = step.outline(schema)
            inputs = source.origin if isinstance(source, VectorFile) else config.corpus
            job = Job(
                method=entry.method,
                reference=reference,
                steps=steps,
                source=source,
                data=self._data_of(steps),
                seed=0,
                threads=config.threads or 1,
                checkpoint_seconds=config.checkpoint_seconds,
                chosen={key: value for key, value in flatten(steps).items() if value != defaults[key]},
                tuned=entry.tuned,
                arguments=arguments_for(self._base, reference, steps, inputs, config.threads)
                + text_arguments(config, reads_corpus=isinstance(source, Corpus)),
                suite=config.task_suite,
            )
            for seed in entry.seeds or config.seeds:
                yield replace(job, seed=seed)

    def english_needs(self, row: Row) -> str | None:
        return next(filter(None, map(language.english_needs, self._grid_points(row.entry, row.chain))), None)

    def _grid_points(self, entry: MethodEntry, chain: Chain) -> Iterator[tuple[Method, ...]]:
        config = self.config
        own = Layer(entry.set, config.folders.get("methods"))
        for values in itertools.product(*self.grid.values()):
            point = Layer(dict(zip(self.grid, values, strict=True)), config.folders.get("grid"))
            yield tuple(configure(kind, [*config.layers, own, point, self.settings]) for kind in chain)

    def source_of(self, chain: Chain) -> Corpus | VectorFile:
        return self._corpus if chain and issubclass(chain[0], Trainer) else self._vectors

    @cached_property
    def _corpus(self) -> Corpus:
        if self.given is not None:
            return self.given
        if not self.config.corpus:
            raise InputError(f"the config {self.config.name} has no corpus of its own: add --corpus PATH")
        config = self.config
        rule = TokenRule(config.tokens, config.keep_case, config.foreign_language)
        return Corpus.find(config.corpus, rule, Reading(config.column, config.encoding))

    @cached_property
    def _vectors(self) -> VectorFile:
        return VectorFile.find(str(self.config.vectors))

    def _data_of(self, steps: Sequence[Method]) -> Data:
        files = tuple(file for step in steps for file in step.files())
        if files not in self.data:
            self.data[files] = Data.of(files)
        return self.data[files]

    @cached_property
    def _base(self) -> Config:
        return named_base(self.config.named_base, self.config.suite)
