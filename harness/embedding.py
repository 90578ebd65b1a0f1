"""The one value that passes from methods to tasks."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .subwords import Subwords
from .tokens.pretrained import PretrainedTokenizer
from .tokens.rule import TokenRule
from .tokens.vocabulary import Vocabulary, plain_spelling

if TYPE_CHECKING:
    from gensim.models import KeyedVectors
    from pandas import DataFrame

Array = NDArray[Any]
Word = str | int  # an integer, such as a graph's node, is the word that spells it
Query = Word | Array | Iterable[Word | Array | tuple[Word | Array, float]]  # a sum, with any weights
Neighbours = list[tuple[str, float]]


def unit_rows(vectors: Array, norms: Array | None = None) -> Array:
    """Rows at unit length. Zero rows stay zero. `norms` are their lengths, if those are at hand."""
    norms = np.linalg.norm(vectors, axis=-1) if norms is None else norms
    return vectors / np.where(norms > 0, norms, 1)[..., None]


def top_rows(values: Array, count: int) -> Array:
    """A pole's top words: the places of the largest positive values, largest first, ties in their order."""
    count = min(count, len(values))
    threshold = np.partition(values, -count)[-count]
    rows = np.flatnonzero((values > 0) & (values >= threshold))
    return rows[np.argsort(-values[rows], kind="stable")[:count]]


class Pole(NamedTuple):
    """One direction of one dimension."""

    dim: int
    sign: int

    def __str__(self) -> str:
        return f"{self.dim}{'+' if self.sign > 0 else '-'}"


class Concept(NamedTuple):
    """A pole's label, and the words that the method was told belong there."""

    name: str
    words: tuple[str, ...]


@dataclass(frozen=True)
class Bits:
    """Vectors stored as a bit a coordinate, from which the mean and some axes are removed on loading."""

    packed: Array
    mean: Array
    axes: Array

    def expand(self) -> Array:
        vectors = np.unpackbits(self.packed, axis=1, count=len(self.mean)).astype(np.float32)
        vectors -= self.mean
        axes = np.ascontiguousarray(self.axes)  # as when read from a file: the layout changes BLAS's rounding
        vectors -= vectors @ axes.T @ axes
        return vectors


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Embedding:
    words: Vocabulary
    vectors: Array
    labels: Mapping[Pole, Concept]
    comparison: Literal["cosine", "jensen-shannon"]
    taught: frozenset[str]  # every concept word that any step was given
    holdout: bool | None  # whether held-out words were kept from all such steps; None without one
    counted: bool  # whether the words are known to be in order of frequency
    bits: Bits | None
    rule: TokenRule  # by which its corpus was cut into tokens, and so other text has to be
    subwords: Subwords | None
    tokenizer: PretrainedTokenizer | None  # a static model's own, which cuts texts in place of `rule`

    def __init__(
        self,
        words: Iterable[str],
        vectors: Array,
        labels: Mapping[Pole, Concept] | None = None,
        comparison: Literal["cosine", "jensen-shannon"] = "cosine",
        taught: Iterable[str] = (),
        holdout: bool | None = None,
        counted: bool = True,
        bits: Bits | None = None,
        rule: TokenRule = TokenRule(),  # noqa: B008  (it is frozen)
        subwords: Subwords | None = None,
        tokenizer: PretrainedTokenizer | None = None,
    ) -> None:
        vectors = np.ascontiguousarray(vectors, np.float32).view()
        vectors.flags.writeable = False
        spelling = rule.language, rule.is_given
        if not isinstance(words, Vocabulary) or (words.language, words.is_literal) != spelling:
            words = Vocabulary(words, *spelling)
        if vectors.ndim != 2 or len(vectors) != len(words):
            raise ValueError(
                f"{len(words)} words need as many rows, but the array's shape is {vectors.shape}"
            )
        vars(self).update(words=words, vectors=vectors, labels=dict(labels or {}), comparison=comparison)
        vars(self).update(taught=frozenset(taught), holdout=holdout, counted=counted, bits=bits, rule=rule)
        vars(self).update(subwords=subwords, tokenizer=tokenizer)

    def __repr__(self) -> str:
        facts = [f"{len(self):,} words", f"{self.dim} dimensions"]
        if self.labels:
            facts.append(f"{len(self.labels)} labelled poles")
        if self.subwords:
            facts.append("character n-grams")
        first = [repr(word[:20]) for word in self.words[:3]]
        return f"<Embedding of {', '.join(facts)}: {', '.join([*first, '...'] if len(self) > 3 else first)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the vectors but nothing cached. A copy shares them, since they are read-only."""
        state = {each.name: getattr(self, each.name) for each in fields(self)}
        state["words"] = list(self.words)
        return partial(type(self), **state), ()

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __reversed__(self) -> Iterator[str]:
        """Without this, Python would count down, and take each number for a word."""
        return reversed(self.words)

    def __contains__(self, word: object) -> bool:
        """Whether it has a row of its own. N-grams give vectors to further words."""
        from .queries.lookup import row_of

        return row_of(self, word) >= 0

    def __getitem__(self, words: Word | Iterable[Word]) -> Array:
        """A word's vector, or a row for each of several. One that has none raises `KeyError`."""
        from .queries.lookup import look_up

        return look_up(self, words)

    def most_similar(
        self,
        word: Query | None = None,
        topn: int = 10,
        *,
        positive: Query | None = None,
        negative: Query | None = None,
        restrict_vocab: int | None = None,
    ) -> Neighbours:
        """The nearest words with their cosines, as in gensim. Several words or vectors make one query."""
        from .queries.neighbours import most_similar

        if word is not None and positive is not None:
            raise TypeError("the first argument and positive= are the same thing: give one of them")
        return most_similar(self, positive if word is None else word, negative, topn, restrict_vocab)

    def most_similar_each(
        self, queries: Iterable[Query], topn: int = 10, *, restrict_vocab: int | None = None
    ) -> list[Neighbours]:
        """What `most_similar` gives for each query, or each row of a matrix, and much faster."""
        from .queries.neighbours import most_similar_each

        return most_similar_each(self, queries, topn, restrict_vocab)

    def similarity(self, first: Word, second: Word) -> float:
        """The cosine of two words, as in gensim. It is 0 if either's vector is zero."""
        left, right = unit_rows(self[[first, second]])
        return float(left @ right)

    def to_gensim(self) -> "KeyedVectors":
        """A copy of the words and their vectors, without labels or n-grams."""
        from .queries.conversion import to_gensim

        return to_gensim(self)

    def to_frame(self) -> "DataFrame":
        """A copy with a row a word, whose columns are named by the poles' labels."""
        from .queries.conversion import to_frame

        return to_frame(self)

    def save(self, path: str | Path) -> None:
        """In the format that the extension names, as --save does. Only .emb keeps everything."""
        from .vectors import check_target, save, target_of

        target = target_of(path)
        check_target(target)
        save(self, target)

    @property
    def dim(self) -> int:
        return self.vectors.shape[1]

    @cached_property
    def norms(self) -> Array:
        return np.sqrt(np.einsum("ij,ij->i", self.vectors, self.vectors))

    def rows(self, words: Iterable[str]) -> Array:
        """Each word's row, or -1 where it is unknown or its vector is zero and so has no direction."""
        rows = self.words.rows(words)
        return np.where(self.norms[rows] > 0, rows, -1)

    def known(self, words: Iterable[str]) -> Array:
        """The distinct rows of those words that have a direction, most frequent first."""
        rows = self.words.known(words)
        return rows[self.norms[rows] > 0]

    def vectors_of(self, words: Sequence[str]) -> Array:
        """Each word's own vector, or else the one that its n-grams or pieces give it, or else zeros."""
        rows = self.rows(words)
        vectors = self.vectors[rows]
        unseen = np.flatnonzero(rows < 0)
        vectors[unseen] = 0
        if self.subwords and len(unseen):
            vectors[unseen] = self.subwords.compose([self.spelled(words[at]) for at in unseen.tolist()])
        elif self.tokenizer and len(unseen):
            from .texts import piece_means

            vectors[unseen] = piece_means(self, [words[at] for at in unseen.tolist()])
        return vectors

    def spelled(self, word: str) -> str:
        """As its corpus would have had it."""
        if self.rule.is_verbatim:
            return word
        if self.rule.keep_case or self.words.has_capitals:
            return plain_spelling(word)
        return self.words.key(word)

    def encode(self, texts: Iterable[Word | Iterable[Word]]) -> Array:
        """A row for each string or list of tokens: the mean of its words' vectors, or else zeros."""
        from .texts import encode

        return encode(self, texts).means

    def live_words(self) -> list[str]:
        """The words whose vector is not zero."""
        return [self.words[row] for row in np.flatnonzero(self.norms)]

    def unit(self, rows: Array | slice = slice(None)) -> Array:
        """These rows at unit length. Zero vectors stay zero."""
        return unit_rows(self.vectors[rows], self.norms[rows])

    def row_similarity(self, left: Array, right: Array) -> Array:
        """How alike the vectors in two lists of rows are, by this embedding's own comparison."""
        if self.comparison == "cosine":
            return np.einsum("ij,ij->i", self.unit(left), self.unit(right), dtype=np.float64)
        from scipy.special import rel_entr

        first, second = self.vectors[left].astype(float), self.vectors[right].astype(float)
        middle = (first + second) / 2
        return -(rel_entr(first, middle) + rel_entr(second, middle)).sum(axis=1) / 2

    def with_vectors(self, vectors: Array, labels: Mapping[Pole, Concept] | None = None) -> "Embedding":
        """The same words in a new space, without n-grams or tokenizer. Labels are lost unless passed."""
        lost: dict[str, Any] = {"bits": None, "subwords": None, "tokenizer": None}
        return replace(self, vectors=vectors, labels=labels or {}, comparison="cosine", **lost)

    def mapped(
        self, matrix: Array, shift: Array | float = 0, labels: Mapping[Pole, Concept] | None = None
    ) -> "Embedding":
        """Each vector times `matrix`, plus `shift`. N-grams and pieces follow, and zero vectors stay zero."""
        vectors = self.vectors @ matrix.astype(np.float32) + np.asarray(shift, np.float32)
        vectors[self.norms == 0] = 0
        moved = self.with_vectors(vectors, labels)
        return moved.with_parts_of(self, lambda parts: parts.mapped(matrix, shift))

    def with_lengths(self, lengths: Array | float) -> "Embedding":
        """The same directions and labels. An unseen word's length changes as the median word's does."""
        live = self.norms > 0
        factors = np.where(live, lengths / np.where(live, self.norms, 1), 0).astype(np.float32)
        scaled = self.with_vectors(self.vectors * factors[:, None], self.labels)
        return scaled.with_parts_of(self, lambda parts: parts.scaled(float(np.median(factors[live]))))

    def with_parts_of(self, before: "Embedding", change: Callable[[Any], Any]) -> "Embedding":
        """With the n-grams and the tokenizer's pieces of `before`, changed as its words were."""
        subwords = before.subwords and change(before.subwords)
        return replace(self, subwords=subwords, tokenizer=before.tokenizer and change(before.tokenizer))

    def with_subwords(self, subwords: Subwords | None) -> "Embedding":
        return replace(self, subwords=subwords)

    def with_rule(self, rule: TokenRule) -> "Embedding":
        return self if rule == self.rule else replace(self, rule=rule)

    def after_teaching(self, labels: Mapping[Pole, Concept], holdout: bool) -> "Embedding":
        taught = self.taught.union(*(concept.words for concept in labels.values()))
        return replace(self, labels=labels, taught=taught, holdout=holdout and self.holdout is not False)

    def restrict(self, words: Iterable[str]) -> "Embedding":
        rows = np.unique(np.fromiter(map(self.words.row_in_its_case, words), np.int64))
        rows = rows[rows >= 0]
        words = Vocabulary((self.words[row] for row in rows), self.rule.language)
        bits = self.bits and replace(self.bits, packed=self.bits.packed[rows])
        # A tokenizer would still read the words that are left out, and count them as known.
        return replace(self, words=words, vectors=self.vectors[rows], bits=bits, tokenizer=None)
