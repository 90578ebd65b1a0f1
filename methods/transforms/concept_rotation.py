"""Turning any embedding so that its poles point at concepts.

Rotating onto chosen words goes back to ultradense embeddings (Rothe, Ebert & Schütze 2016), DensRay
(Dufter & Schütze 2019) and POLAR (Mathew et al. 2020). Here every pole gets a concept at once.
"""

import warnings
from pathlib import Path

import numpy as np
from pydantic import Field

from harness.embedding import Array, Embedding, Pole, unit_rows
from harness.errors import InputError
from harness.lexicons import concepts
from harness.lexicons import gender as gender_lists
from harness.lexicons.concepts import Lexicon
from harness.method import Context, EmbeddingSchema, Range, Transform
from harness.task import FREQUENT

from ..core.geometry import nearest_orthogonal
from ..core.teaching import GENDER, TaughtConcepts, on_dimensions, split_opposites, with_gender

OPPOSITES_WEIGHT = 100  # opposites that the user chose get their direction almost exactly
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
        files = super().files()
        if self.gender:
            files.append(gender_lists.OWN)
        return files

    def concept_poles(self, dim: int) -> int:
        return 2 * (dim - 1) if self.gender else 2 * dim

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        poles = None if before.dim is None else self.concept_poles(before.dim)
        return self.schema_with_concepts(before.dim, poles, GENDER if self.gender else frozenset())

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        lexicon, taught = self.taught_rows(embedding, context)
        units = embedding.unit()
        members = np.unique(np.concatenate(list(taught.values())))
        rotation, poles = towards_concepts(lexicon, concept_directions(units, taught, members), embedding.dim)

        # Held-out words take no part in what follows.
        rows = np.flatnonzero([concepts.may_teach(word, self.holdout) for word in embedding.words[:FREQUENT]])
        taken_dims = len({pole.dim for pole in poles})
        free = rotation[:, taken_dims:]
        rotation[:, taken_dims:] = free @ towards_clusters(units[rows[:CLUSTERED_WORDS]] @ free, context.seed)

        vectors = units @ rotation
        lengths = self.lengths(units, rows, members)
        vectors *= (lengths * embedding.norms.mean() / lengths.mean())[:, None]
        labels = self.teachable(lexicon, poles, context)
        return embedding.with_vectors(vectors).after_teaching(labels, bool(self.holdout))

    def taught_rows(self, embedding: Embedding, context: Context) -> tuple[Lexicon, dict[str, Array]]:
        """The concepts that have words to teach, and the rows of those words."""
        lexicon = self.lexicon(embedding.words, self.concept_poles(embedding.dim), context)
        if self.gender:
            lexicon = with_gender(lexicon, embedding.words)
        taught = {}
        for name, words in lexicon.groups.items():
            rows = embedding.known(self.teachable_words(words))
            if len(rows):
                taught[name] = rows
        if not taught:
            raise InputError(f"concepts={self.concepts}: no word of theirs is left to teach")
        lexicon.groups = {name: lexicon.groups[name] for name in taught}
        return lexicon, taught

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


def concept_directions(units: Array, taught: dict[str, Array], members: Array) -> dict[str, Array]:
    """Each concept's mean direction from the typical concept word, or with few concepts the typical word."""
    typical = units[members] if len(taught) > units.shape[1] else units[:FREQUENT]
    centre = typical.mean(axis=0)
    return {name: unit_rows(unit_rows(units[rows] - centre).mean(axis=0)) for name, rows in taught.items()}


def towards_concepts(
    lexicon: Lexicon, directions: dict[str, Array], dims: int
) -> tuple[Array, dict[Pole, str]]:
    """A rotation that points the poles of its first dimensions at concepts, and each pole's concept."""
    opposites, others = split_opposites(lexicon)
    pairs = opposites + pair_opposed({name: directions[name] for name in others}, dims - len(opposites))
    poles = on_dimensions(pairs)
    targets = np.zeros((dims, dims))
    for (dim, sign), name in poles.items():
        weight = OPPOSITES_WEIGHT if dim < len(opposites) else 1
        targets[:, dim] += sign * directions[name] * weight
    return nearest_orthogonal(targets).astype(np.float32), poles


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
    directions = {str(index): direction for index, direction in enumerate(unit_rows(centres))}
    targets = [directions[one] - directions[other] for one, other in pair_opposed(directions, dims)]
    return nearest_orthogonal(np.array(targets).T)


def pair_opposed(directions: dict[str, Array], dims: int) -> list[tuple[str, ...]]:
    """As few pairs as make them fit, the most opposed first."""
    names = list(directions)
    pairs_needed = len(names) - dims
    unpaired = [True] * len(names)
    pairs: list[tuple[str, ...]] = []
    if pairs_needed > 0:
        matrix = np.array(list(directions.values()))
        first, second = np.triu_indices(len(names), 1)
        order = np.argsort((matrix @ matrix.T)[first, second], kind="stable")
        for a, b in zip(first[order].tolist(), second[order].tolist(), strict=True):
            if unpaired[a] and unpaired[b] and len(pairs) < pairs_needed:
                unpaired[a] = unpaired[b] = False
                # Larger concepts come first. Alternating keeps them from all going to positive poles.
                pairs.append((names[a], names[b]) if len(pairs) % 2 else (names[b], names[a]))
    return pairs + [(name,) for name, alone in zip(names, unpaired, strict=True) if alone]
