"""Making one embedding for the caller: planned and trained as a run is, but neither scored nor logged."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from os import PathLike
from typing import Any, cast

from .. import own_methods
from ..corpus.given import Given, identify
from ..corpus.token_lists import TokenLists
from ..embedding import Embedding
from ..errors import InputError
from ..io import cache
from ..method import Context
from ..runtime.terminal import say, silenced
from . import chains, steps
from .config import TEXT_OPTIONS, Options, resolve, settings_of
from .job import Job
from .plan import Planner, Row
from .runner import prepare_inputs
from .settings import Layer, keys_of, unknown_key

OPTIONS = "seed", "threads", *TEXT_OPTIONS
FILE_OPTIONS = set(TEXT_OPTIONS) - {"language"}


def train(
    corpus: str | PathLike[str] | Iterable[Any],
    method: chains.OneChain = "word2vec",
    *,
    quiet: bool = False,
    **settings: Any,
) -> Embedding:
    """Train an embedding on lists of tokens, which are kept exactly, or on files.

    `corpus` is any iterable of token lists, a generator too, or one or more paths. `method` is a name, a
    chain such as "glove+ica", FILE.py:Class, a class, or a list of such steps. The keywords are the steps'
    parameters (`dim`, `window`, `epochs`, `min_count` and so on), `seed`, `threads` and `language`, and
    for files `tokens`, `keep_case`, `column` and `encoding`. Bad input raises `InputError`.
    """
    options = {key: settings.pop(key) for key in OPTIONS if key in settings}
    layer = settings_of({"set": settings})
    row = Row.of(chains.classes_of(chains.parse_one(method)), has_vectors=False)
    _check_keywords(layer, row)
    given = identify(corpus)
    with silenced(quiet), nullcontext() if given.paths else cache.temporary():
        job = _plan(given, row, options, layer)
        prepare_inputs([job], [], language_is_named=options.get("language") is not None)
        embedding = None
        for step in job.steps:
            context = Context(job.seed, job.threads)
            embedding, _ = steps.take(job, step, embedding, context)
            for note in context.notes:
                say(f"{step.name}: {note}", "dim")
    assert embedding is not None
    return embedding


def _check_keywords(settings: Layer, row: Row) -> None:
    known = keys_of(row.chain) | {*OPTIONS, "method", "quiet"}
    for key in settings.values:
        if key not in known:
            raise InputError(
                f"{'+'.join(kind.name for kind in row.chain)}: {unknown_key(key, known, 'keyword')}"
            )


def _plan(given: Given, row: Row, options: Mapping[str, Any], settings: Layer) -> Job:
    config = resolve(cast(Options, {**options, "config": "standard", "corpus": given.paths}))
    if len(config.seeds) > 1:
        raise InputError("train makes one embedding, so it takes one seed")
    lists = None
    if given.lists is not None:
        for option in FILE_OPTIONS & options.keys():
            raise InputError(f"{option}= is for files. Lists of tokens are kept exactly as they are given")
        lists = TokenLists.of(given.lists, config.foreign_language)
    planner = Planner(config, settings, lists)
    with own_methods.located(row.chain, InputError):
        if config.foreign_language and (needs := planner.english_needs(row)):
            raise InputError(f"language={config.language!r}: {needs}")
        return next(planner.jobs(row))
