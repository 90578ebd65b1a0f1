"""The measures of Şenel et al. 2022 that read bias along he - she, or along a gender dimension."""

import numpy as np

from harness.embedding import Array, Embedding
from harness.lexicons import gender
from harness.scores import HIGHER, LOWER, Absent, Score, measure
from harness.stats.bootstrap import ids_of
from harness.task import Findings

from .gender_task import GenderTask

NO_DIRECTION = "'he' and 'she' are unknown, or have the same vector"


def leanings(embedding: Embedding) -> Array | None:
    """Every word's cosine with he - she."""
    rows = embedding.rows(["he", "she"])
    he, she = embedding.unit(rows)
    length = np.linalg.norm(he - she)
    if (rows < 0).any() or length < 1e-5:
        return None
    return embedding.vectors @ ((he - she) / length) / np.maximum(embedding.norms, 1e-30)


def places_on_gender_dimension(embedding: Embedding) -> Array | None:
    """Every word's coordinate, from -1 at the female words' mean to +1 at the male words' mean."""
    poles = {concept.name: pole for pole, concept in embedding.labels.items()}
    male = poles.get(gender.MALE)
    female = poles.get(gender.FEMALE)
    if male is None or female is None or male.dim != female.dim:
        return None
    male_rows = embedding.words.known(embedding.labels[male].words)
    female_rows = embedding.words.known(embedding.labels[female].words)
    if len(male_rows) == 0 or len(female_rows) == 0:
        return None
    places = male.sign * embedding.vectors[:, male.dim]
    ends = np.where(places >= 0, abs(places[male_rows].mean()), abs(places[female_rows].mean()))
    return np.clip(places / np.maximum(ends, 1e-30), -1, 1)


class DirectBias(GenderTask):
    headline = {"direct_bias": LOWER}

    def score(self, embedding: Embedding, data: gender.Lists) -> Findings:
        cosines = leanings(embedding)
        if cosines is None:
            yield Absent(metric="direct_bias", reason=NO_DIRECTION)
            return
        neutral = np.setdiff1d(np.arange(len(cosines)), embedding.rows(data.specific))
        rows = neutral[embedding.norms[neutral] > 0]
        ids = ids_of(embedding.words[row] for row in rows)
        yield measure("direct_bias", 100 * abs(cosines[rows]), ids=ids, total=len(neutral))


class Stereotypes(GenderTask):
    """How well occupations' stereotypes can be read from he - she, and from a gender dimension."""

    headline = {"pearson": LOWER}
    secondary = {"pearson.dimension": HIGHER}

    def score(self, embedding: Embedding, data: gender.Lists) -> Findings:
        occupations = gender.neutral_occupations(data)
        rows = embedding.rows(occupations)
        known = np.flatnonzero(rows >= 0)
        stereotypes = np.array(list(occupations.values()))[known]

        def correlation(metric: str, bias: Array) -> Score:
            return measure(
                metric, bias[rows[known]], stereotypes, ids=known, total=len(rows), statistic="pearson"
            )

        cosines = leanings(embedding)
        if cosines is None:
            yield Absent(metric="pearson", reason=NO_DIRECTION)
        else:
            yield correlation("pearson", cosines)
        places = places_on_gender_dimension(embedding)
        if places is not None:
            yield correlation("pearson.dimension", places)


TASKS = [*DirectBias.on_both_sources("direct-bias"), *Stereotypes.on_both_sources("stereotypes")]
