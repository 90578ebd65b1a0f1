"""Turning any embedding so that its poles point at concepts.

Rotating onto chosen words goes back to ultradense embeddings (Rothe, Ebert & Schütze 2016), DensRay
(Dufter & Schütze 2019) and POLAR (Mathew et al. 2020). Here every pole gets a concept at once.
"""

import warnings
from pathlib import Path

import numpy as np
from pydantic import Field

from harness.embedding import Array, Embedding, unit_rows
from harness.errors import InputError
from harness.lexicons import concepts
from harness.lexicons import gender as gender_lists
from harness.method import Context, EmbeddingSchema, Range, Transform
from harness.task import FREQUENT

from ..core.geometry import nearest_orthogonal
from ..core.teaching import GENDER, TaughtConcepts, on_dimensions, pinned, with_gender

PINNED_WEIGHT = 100  # opposites that the user chose get their direction almost exactly
CLUSTERED_WORDS = 10_000


class ConceptRotation(TaughtConcepts, Transform):
    """Rotate so that each pole points at a concept, and rescale rows. Every cosine is kept."""

    name = "concept-rotation"
    citation = "This project"
    version = 2
    space = {"emphasis": Range(0.0, 0.6)}

    emphasis: float = Field(0.25, ge=0, le=1)
    """A row's length is its chance of being a concept word, to this power. 0 gives rows of one length."""
    gender: bool = False
    """Set dimension 0 aside for gender, so that drop-gender can follow."""

    def files(self) -> list[str | Path]:
        return [*super().files(), *[gender_lists.OWN] * self.gender]

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        poles = before.dim and 2 * (before.dim - self.gender)
        return self.schema_with_concepts(before.dim, poles, GENDER if self.gender else frozenset())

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
        rows = np.flatnonzero([concepts.may_teach(word, self.holdout) for word in embedding.words[:FREQUENT]])
        rotation, lengths = nearest_orthogonal(targets).astype(np.float32), self.lengths(units, rows, members)
        free = rotation[:, len(pairs) :]  # a view, so turning it turns `rotation`
        free[:] = free @ towards_clusters(units[rows[:CLUSTERED_WORDS]] @ free, context.seed)
        vectors = units @ rotation
        vectors *= (lengths * embedding.norms.mean() / lengths.mean())[:, None]
        return embedding.with_vectors(vectors).after_teaching(
            self.teachable(lexicon, poles, context), bool(self.holdout)
        )

    def lengths(self, units: Array, rows: Array, members: Array) -> Array:
        """Names and stray tokens crowd a pole's top words, so rows unlike the taught ones are shortened.

        A length follows from the vector alone, by one rule for taught words and all others.
        """
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        is_member = np.isin(rows, members)
        if not self.emphasis or is_member.all() or not is_member.any():
            return np.ones(len(units), np.float32)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            chances = LogisticRegression().fit(units[rows], is_member).predict_proba(units)[:, 1]
        return np.maximum(chances, 1e-6) ** self.emphasis


def towards_clusters(points: Array, seed: int) -> Array:
    """A rotation that points each pole at a cluster of `points`, for dimensions that no concept took."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    dims = points.shape[1]
    if not 0 < 2 * dims < len(points):
        return np.eye(dims)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        clusters = KMeans(2 * dims, max_iter=10, random_state=seed)
        centres = clusters.fit(points - points.mean(axis=0)).cluster_centers_
    aims = {str(index): aim for index, aim in enumerate(unit_rows(centres))}
    return nearest_orthogonal(
        np.array([aims[one] - aims[other] for one, other in pair_opposed(aims, dims)]).T
    )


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
