"""What methods that are taught concepts share: the parameters, and which pole gets which words."""

from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from harness.embedding import Concept, Pole
from harness.errors import InputError
from harness.lexicons import concepts, gender
from harness.lexicons.concepts import Holdout, Lexicon
from harness.method import Context, EmbeddingSchema, Method, Range
from harness.tokens.vocabulary import Vocabulary

RESTARTS = 200
GENDER = frozenset([gender.MALE, gender.FEMALE])


class Taught(Method):
    holdout: Holdout = True
    """Keep a fifth of the words back, for concept recall. On by default, except with your own concepts."""

    def shared_versions(self) -> dict[str, int]:
        """The concepts module also says which words are held out."""
        return super().shared_versions() | {"concepts": concepts.VERSION}

    def for_tuning(self) -> Self:
        return self.model_copy(update={"holdout": "validation"})

    def teachable_words(self, words: list[str]) -> list[str]:
        return [word for word in words if concepts.may_teach(word, self.holdout)]

    def teachable(self, lexicon: Lexicon, poles: dict[Pole, str], context: Context) -> dict[Pole, Concept]:
        if self.holdout:
            context.notes.append("holdout is on: a fifth of the concept words were kept back.")
        else:
            context.notes.append("holdout is off: every word was taught.")
        taught = {name: self.teachable_words(lexicon.groups[name]) for name in poles.values()}
        return {
            pole: Concept(name, tuple(taught[name])) for pole, name in sorted(poles.items()) if taught[name]
        }


class TaughtConcepts(Taught):
    concepts: str = "wordnet"
    """wordnet, roget, starter, or a file with a `name<TAB>word word ...` line a concept."""

    @model_validator(mode="before")
    @classmethod
    def _own_concepts_are_taught_whole(cls, params: dict[str, Any]) -> dict[str, Any]:
        return {"holdout": str(params.get("concepts", "wordnet")) in concepts.BUILT_IN} | params

    def files(self) -> list[str | Path]:
        return [*super().files(), concepts.file_of(self.concepts)]

    def needs_english(self) -> str | None:
        if self.concepts in concepts.BUILT_IN:
            return (
                f"needs concepts, and {self.concepts}'s are English: give your own with --set concepts=FILE"
            )
        return super().needs_english()

    def task_options(self) -> dict[str, str]:
        return {"concepts": self.concepts}

    def schema_with_concepts(
        self, dim: int | None, poles: int | None, other_labels: frozenset[str] = frozenset()
    ) -> EmbeddingSchema:
        if self.concepts in concepts.BUILT_IN:
            return EmbeddingSchema(dim, other_labels, more_labels=True)
        names = concepts.read_file(Path(self.concepts).expanduser()).groups
        if poles is not None and len(names) > poles:
            raise InputError(
                f"{self.concepts}: {len(names)} concepts, but {self.name} has only {poles} poles for them"
            )
        return EmbeddingSchema(dim, other_labels | frozenset(names))

    def lexicon(self, words: Vocabulary, poles: int, context: Context) -> Lexicon:
        lexicon = concepts.load(self.concepts, words, poles)
        if not lexicon.groups and poles:
            raise InputError(
                f"concepts={self.concepts}: the vocabulary holds too few of its words to form a concept"
            )
        if self.concepts not in concepts.BUILT_IN:
            listed = concepts.read_file(Path(self.concepts).expanduser()).groups
            if lost := [name for name in listed if name not in lexicon.groups]:
                context.notes.append(f"No word of these concepts is in the vocabulary: {', '.join(lost)}.")
        found = len(lexicon.groups)
        if found < poles:
            context.notes.append(
                f"The vocabulary supports {found} concepts for {poles} poles; the rest stay free."
            )
        return lexicon

    def on_both_poles(self, lexicon: Lexicon, dims: int, context: Context) -> dict[Pole, Concept]:
        pairs = pair_at_random(lexicon, dims, context.seed)
        if len(pairs) > dims:
            problem = (
                f"{len(pairs) - dims} concepts share words with too many others to fit on {dims} dimensions"
            )
            if self.concepts not in concepts.BUILT_IN:
                raise InputError(f"{self.concepts}: {problem}; raise dim")
            context.notes.append(f"{problem}, so some poles stay free.")
        return self.teachable(lexicon, on_dimensions(pairs[:dims]), context)

    def on_positive_poles(self, words: Vocabulary, dims: int, context: Context) -> dict[Pole, Concept]:
        lexicon = self.lexicon(words, dims, context)
        return self.teachable(lexicon, on_dimensions([(name,) for name in lexicon.groups]), context)


class Imparts(Method):
    space = {"k": Range(0.01, 3.0, log=True)}
    k: float = Field(0.1, ge=0)
    """The imparting weight, k^w."""

    def control(self) -> Self:
        return self.model_copy(update={"k": 0.0})


def gender_lexicon(words: Vocabulary) -> Lexicon:
    groups = {name: [words[row] for row in words.known(group)] for name, group in gender.groups().items()}
    if not all(groups.values()):
        raise InputError("the vocabulary lacks male or female words; the gender lists are English")
    return Lexicon(groups, [(gender.MALE, gender.FEMALE)])


def with_gender(lexicon: Lexicon, words: Vocabulary) -> Lexicon:
    """Gender comes first, and so takes dimension 0."""
    if GENDER & lexicon.groups.keys():
        raise InputError(
            "the concepts already include male or female, so gender needs no dimension set aside"
        )
    own = gender_lexicon(words)
    return Lexicon(own.groups | lexicon.groups, own.opposites + lexicon.opposites)


def on_dimensions(pairs: list[tuple[str, ...]]) -> dict[Pole, str]:
    return {
        Pole(dim, sign): name
        for dim, pair in enumerate(pairs)
        for sign, name in zip((1, -1), pair, strict=False)
    }


def split_opposites(lexicon: Lexicon) -> tuple[list[tuple[str, ...]], list[str]]:
    """The pairs of opposites, and the other concepts."""
    pairs: list[tuple[str, ...]] = [pair for pair in lexicon.opposites if set(pair) <= lexicon.groups.keys()]
    return pairs, [name for name in lexicon.groups if not any(name in pair for pair in pairs)]


def pair_at_random(lexicon: Lexicon, dims: int, seed: int) -> list[tuple[str, ...]]:
    """Concepts share a dimension only if they have to, and then only if they share no word.

    If no draw fits them all on `dims` dimensions, this gives the one that came closest.
    """
    fixed, others = split_opposites(lexicon)
    members = {name: set(words) for name, words in lexicon.groups.items()}
    random = np.random.default_rng([seed, 3])
    pairs_needed = len(fixed) + len(others) - dims
    best: list[tuple[str, ...]] = fixed + [(name,) for name in others]
    for _ in range(RESTARTS):
        if len(best) <= dims:
            break
        shuffled = [others[index] for index in random.permutation(len(others))]
        best = min(best, fixed + _pair_in_order(shuffled, members, pairs_needed), key=len)
    return best


def _pair_in_order(names: list[str], members: dict[str, set[str]], count: int) -> list[tuple[str, ...]]:
    """Up to `count` pairs, of a concept and the next that shares no word with it, then the rest alone."""
    waiting = list(names)
    pairs: list[tuple[str, ...]] = []
    alone: list[tuple[str, ...]] = []
    while waiting:
        first = waiting.pop(0)
        partners = (name for name in waiting if members[first].isdisjoint(members[name]))
        second = next(partners, None) if len(pairs) < count else None
        if second is None:
            alone.append((first,))
        else:
            waiting.remove(second)
            pairs.append((first, second))
    return pairs + alone
