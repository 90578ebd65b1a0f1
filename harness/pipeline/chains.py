"""From the names, files and classes that are given as methods to chains of steps."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from .. import own_methods, registry
from ..errors import InputError
from ..method import Method, Trainer

Step = str | type[Method]  # a name, FILE.py:Class, or the class itself
OneChain = Step | Sequence[Step]
Chains = Step | Sequence[OneChain]
Chain = list[type[Method]]

ALLOW_CODE = "HARNESS_ALLOW_CODE"


def parse(methods: Chains, folder: Path = Path()) -> list[list[Step]]:
    """Each chain's steps. In a text, commas part chains and + joins steps. A list in the list is a chain."""
    chains: list[list[Step]] = []
    for item in _as_list(methods):
        if isinstance(item, str):
            chains += _parse_text(item, folder)
        else:
            chains.append(parse_one(item, folder))
    return chains


def parse_one(chain: OneChain, folder: Path = Path()) -> list[Step]:
    steps: list[Step] = []
    for step in _as_list(chain):
        parsed = _parse_text(step, folder) if isinstance(step, str) else [[step]]
        if len(parsed) > 1:
            raise InputError(f"{step}: give one method, or one chain with + between its steps")
        steps += parsed[0] if parsed else []
    if not steps:
        raise InputError("no method is given; `harness list methods` shows them")
    return steps


def _as_list(value: Any) -> Sequence[Any]:
    return value if isinstance(value, Sequence) and not isinstance(value, str) else [value]


def _parse_text(text: str, folder: Path) -> list[list[Step]]:
    chains: list[list[Step]] = [[]]
    for step, separator in _steps_in(text, folder):
        chains[-1].append(step)
        if separator == ",":
            chains.append([])
    return [chain for chain in chains if chain != [""]]


def _steps_in(text: str, folder: Path) -> Iterator[tuple[str, str]]:
    """Each step, and what follows it. A + or a comma in the path of a file that exists belongs to that."""
    ends = [match.start() for match in re.finditer(r"[+,]|\Z", text)]
    start = 0
    while ends:
        whole = (end for end in ends if own_methods.names_a_file(text[start:end].strip(), folder))
        end = next(whole, ends[0])
        yield text[start:end].strip(), text[end : end + 1]
        start, ends = end + 1, [later for later in ends if later > end]


def classes_of(steps: Iterable[Step], sources: Path | None = None) -> Chain:
    """Of steps that the user gave, whose files are run. `sources` is for the classes that have none."""
    return [
        _named(step, Path()) if isinstance(step, str) else own_methods.from_class(step, sources)
        for step in steps
    ]


def classes_in_config(method: str, config: str, folder: Path, known: Mapping[str, type[Method]]) -> Chain:
    """`known` has the classes that the user has named already, by their references."""
    steps = [str(step) for step in parse_one(method, folder)]
    refuse_code([step for step in steps if step not in known], config)
    return [known.get(step) or _named(step, folder) for step in steps]


def refuse_code(steps: Iterable[Step], holder: str | Path) -> None:
    """A config or a baseline is data, which may have come from anyone."""
    for step in map(str, steps):
        if own_methods.is_reference(step) and os.environ.get(ALLOW_CODE) != "1":
            raise InputError(
                f"{holder}: the method {step} would run that file. If you trust it, set {ALLOW_CODE}=1, "
                "or give it with --method"
            )


def _named(name: str, folder: Path) -> type[Method]:
    return own_methods.from_file(name, folder) if own_methods.is_reference(name) else registry.method(name)


def reference_of(kind: type[Method]) -> str:
    """As --method takes it, in any folder."""
    return (kind.own_code and kind.own_code.reference) or kind.name


def chain_of(method: str, has_vectors: bool) -> Chain:
    """For a stored run's method: installed ones only, so that it runs no file."""
    return completed([registry.method(name.strip()) for name in method.split("+")], has_vectors)


def completed(chain: Chain, has_vectors: bool) -> Chain:
    """The steps to take: with the default trainer if it needs one, and without the one that does nothing."""
    for step in chain[1:]:
        if issubclass(step, Trainer) or step is registry.unchanged():
            method = "+".join(kind.name for kind in chain)
            raise InputError(f"{method}: {step.name} starts from its own input, so it can only come first")
    if chain[0] is registry.unchanged():
        if not has_vectors:
            raise InputError(f"{chain[0].name} needs vectors to score: add --vectors FILE")
        return chain[1:]
    if has_vectors or issubclass(chain[0], Trainer):
        return chain
    return [registry.default_trainer(), *chain]
