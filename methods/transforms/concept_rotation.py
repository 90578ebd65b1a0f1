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
from harness.lexicons import gender as gender_lists
from harness.lexicons.concepts import Lexicon
from harness.method import Context, EmbeddingSchema, Range, Transform
from harness.task import FREQUENT

from ..core.clusters import CLUSTERED_WORDS, as_points, mean_of_nearest, pair_opposed, towards_clusters
from ..core.geometry import nearest_orthogonal
from ..core.teaching import GENDER, TaughtConcepts, on_dimensions, split_opposites, with_gender

OPPOSITES_WEIGHT = 100  # opposites that the user chose get their direction almost exactly
CORE = 20  # words
SHARPENING_STEPS = 2
EQUALLY_COMMON = 100  # about so many of the most frequent words count as equally frequent


class ConceptRotation(TaughtConcepts, Transform):
    """Rotate so that each pole points at a concept, and rescale rows. Every cosine is kept."""

    name = "concept-rotation"
    citation = "This project"
    version = 3
    space = {"emphasis": Range(0.0, 0.6), "sharpness": Range(0.0, 3.0)}

    emphasis: float = Field(0.25, ge=0, le=1)
    """A row's length is its chance of being a concept word, to this power. 0 gives rows of one length."""
    sharpness: float = Field(1.0, ge=0)
    """How much the frequent words nearest to a concept count in its direction, beside its own words."""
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
        # Held-out words take no part in any fit.
        rows = embedding.known(self.teachable_words(embedding.words[:FREQUENT]))
        frequent = units[rows[:CLUSTERED_WORDS]]

        typical = units[members if len(taught) > embedding.dim else rows].mean(axis=0)
        directions = {name: concept_direction(units[own] - typical) for name, own in taught.items()}
        directions |= self.sharpened(lexicon, directions, as_points(frequent))
        rotation, poles = towards_concepts(lexicon, directions, embedding.dim)

        taken_dims = len({pole.dim for pole in poles})
        free = rotation[:, taken_dims:]
        rotation[:, taken_dims:] = free @ towards_clusters(as_points(frequent @ free))

        lengths = self.lengths(units, rows, members, embedding.counted)
        rotated = embedding.mapped(rotation).with_lengths(lengths * embedding.norms.mean() / lengths.mean())
        return rotated.after_teaching(self.teachable(lexicon, poles, context), bool(self.holdout))

    def sharpened(self, lexicon: Lexicon, directions: dict[str, Array], points: Array) -> dict[str, Array]:
        """Each concept's direction, drawn towards the words that lie furthest along it.

        Opposites are left out, since what they have in common is not what their dimension is for.
        """
        _, names = split_opposites(lexicon)
        if not names:
            return {}
        own = sharp = np.array([directions[name] for name in names])
        count = min(CORE, max(len(points) // (2 * points.shape[1]), 1))
        for _ in range(SHARPENING_STEPS):
            sharp = unit_rows(own + self.sharpness * unit_rows(mean_of_nearest(points, sharp, count)))
        return dict(zip(names, sharp, strict=True))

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

    def lengths(self, units: Array, rows: Array, members: Array, counted: bool) -> Array:
        """Names and stray tokens crowd a pole's top words, so rows unlike the taught ones are shortened.

        A length follows from the vector and the word's frequency, by one rule for taught words and others.
        """
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        is_member = np.isin(rows, members)
        if not self.emphasis or is_member.all() or not is_member.any():
            return np.ones(len(units), np.float32)
        features = units
        if counted:
            rarity = np.log(np.arange(len(units), dtype=np.float32) + EQUALLY_COMMON)
            features = np.column_stack([units, (rarity - rarity[rows].mean()) / 3])  # on a like scale
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            chances = LogisticRegression().fit(features[rows], is_member).predict_proba(features)[:, 1]
        return np.maximum(chances, 1e-6) ** self.emphasis


def concept_direction(offsets: Array) -> Array:
    """The mean direction of a concept's words. One that is listed for a rare sense of it counts less."""
    units = unit_rows(offsets)
    agreement = np.maximum(units @ units.mean(axis=0), 0)
    return unit_rows(agreement**2 @ units)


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
