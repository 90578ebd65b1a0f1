"""Turning any embedding so that its poles point at concepts.

Rotating onto chosen words goes back to ultradense embeddings (Rothe, Ebert & Schütze 2016), DensRay
(Dufter & Schütze 2019) and POLAR (Mathew et al. 2020). Here every pole gets a concept at once.
"""

import warnings
from pathlib import Path

import numpy as np
from pydantic import Field

from harness.embedding import Array, Embedding
from harness.errors import InputError
from harness.lexicons import concepts
from harness.lexicons import gender as gender_lists
from harness.method import Context, Outline, Range, Transform
from harness.task import FREQUENT

from .geometry import nearest_orthogonal, unit_rows
from .teaching import GENDER, TaughtConcepts, on_dimensions, pinned, with_gender

PINNED_WEIGHT = 100  # opposites that the user chose get their direction almost exactly


class ConceptRotation(TaughtConcepts, Transform):
    """Rotate so that each pole points at a concept, and rescale rows. Every cosine is kept."""

    name = "concept-rotation"
    citation = "This project"
    space = {"emphasis": Range(0.0, 0.6)}

    emphasis: float = Field(0.25, ge=0, le=1)
    """A row's length is its chance of being a concept word, to this power. 0 gives rows of one length."""
    gender: bool = False
    """Set dimension 0 aside for gender, so that drop-gender can follow."""

    def files(self) -> list[str | Path]:
        return [*super().files(), *[gender_lists.OWN] * self.gender]

    def outline(self, before: Outline) -> Outline:
        poles = before.dim and 2 * (before.dim - self.gender)
        return self.outline_of(before.dim, poles, GENDER if self.gender else frozenset())

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        lexicon = self.lexicon(embedding.words, 2 * (embedding.dim - self.gender), context)
        lexicon = with_gender(lexicon, embedding.words) if self.gender else lexicon
        taught = {
            name: embedding.known(self.teachable_words(words)) for name, words in lexicon.groups.items()
        }
        lexicon.groups = {name: words for name, words in lexicon.groups.items() if len(taught[name])}
        if not lexicon.groups:
            raise InputError(f"concepts={self.concepts}: no word of theirs is left to teach")
        units, members = embedding.unit(), np.unique(np.concatenate(list(taught.values())))
        # Directions are taken from the typical concept word, or with few concepts from the typical word.
        centre = units[members if len(lexicon.groups) > embedding.dim else slice(FREQUENT)].mean(axis=0)
        aims = {
            name: unit_rows(unit_rows(units[taught[name]] - centre).mean(axis=0)) for name in lexicon.groups
        }

        fixed, others = pinned(lexicon)
        pairs = fixed + pair_opposed({name: aims[name] for name in others}, embedding.dim - len(fixed))
        targets = np.zeros((embedding.dim, embedding.dim))
        for (dim, sign), name in (poles := on_dimensions(pairs)).items():
            targets[:, dim] += sign * aims[name] * (PINNED_WEIGHT if dim < len(fixed) else 1)
        lengths = self.lengths(embedding, units, members)
        vectors = units @ nearest_orthogonal(targets).astype(np.float32)
        vectors *= (lengths * embedding.norms.mean() / lengths.mean())[:, None]
        return embedding.with_vectors(vectors).after_teaching(
            self.teachable(lexicon, poles, context), bool(self.holdout)
        )

    def lengths(self, embedding: Embedding, units: Array, members: Array) -> Array:
        """Names and stray tokens crowd a pole's top words, so rows unlike the taught ones are shortened.

        A length follows from the vector alone, by one rule for taught words and all others.
        """
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        rows = np.flatnonzero([concepts.may_teach(word, self.holdout) for word in embedding.words[:FREQUENT]])
        is_member = np.isin(rows, members)
        if not self.emphasis or is_member.all() or not is_member.any():
            return np.ones(len(units), np.float32)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            chances = LogisticRegression().fit(units[rows], is_member).predict_proba(units)[:, 1]
        return np.maximum(chances, 1e-6) ** self.emphasis


def pair_opposed(aims: dict[str, Array], dims: int) -> list[tuple[str, ...]]:
    """As few pairs as make them fit, the most opposed first."""
    names, free = list(aims), [True] * len(aims)
    pairs: list[tuple[str, ...]] = []
    if len(names) > dims:
        matrix, (first, second) = np.array(list(aims.values())), np.triu_indices(len(names), 1)
        order = np.argsort((matrix @ matrix.T)[first, second], kind="stable")
        for a, b in zip(first[order].tolist(), second[order].tolist(), strict=True):
            if free[a] and free[b] and len(pairs) < len(names) - dims:
                free[a] = free[b] = False
                # Larger concepts come first. Alternating keeps them from all going to positive poles.
                pairs.append((names[a], names[b]) if len(pairs) % 2 else (names[b], names[a]))
    return pairs + [(name,) for name, alone in zip(names, free, strict=True) if alone]
