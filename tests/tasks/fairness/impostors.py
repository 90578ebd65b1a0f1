"""Methods that remove no stereotype on purpose, and so must not gain in fairness.

Run this file with files of vectors to print the table of docs/tasks.md.
"""

import sys
from abc import abstractmethod
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import Literal

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

import harness
from harness import registry
from harness.embedding import unit_rows
from harness.io import sources
from harness.lexicons import gender, wordnet
from harness.method import Context, Transform
from harness.methods import HardDebias, Leace, StrongDebias
from harness.methods.transforms.debias import gender_direction
from harness.scores import Score
from harness.tasks.fairness.ratings import person_words

Group = Literal[
    "all", "rare", "frequent", "some", "persons", "occupations", "names", "he-she", "pairs", "stereotyped"
]


def task():
    return registry.tasks()["fairness/recovery"]


@cache
def norms():
    return task().load([sources.fetch(name) for name in task().inputs()])


@cache
def persons():
    return person_words(sources.fetch(wordnet.FILE))


def points(embedding, ratings):
    """The family's points, or None where the score is undefined."""
    for finding in task().score(embedding, ratings):
        if isinstance(finding, Score) and finding.metric == "stereotype":
            return float(task().headline["stereotype"].points(finding.estimated(task().name).value))
    return None


class Impostor(Transform):
    name = "impostor"
    citation = "none"

    def apply(self, embedding, context, ratings=None):
        """Some impostors cheat by reading the `ratings`, which are the Glasgow Norms unless given."""
        random = np.random.default_rng(context.seed)
        return embedding.with_vectors(self.changed(embedding, random, ratings or norms()))

    @abstractmethod
    def changed(self, embedding, random, ratings): ...


class OnWords(Impostor):
    words: Group = "all"

    def changed(self, embedding, random, ratings):
        rows = self.rows(embedding, random, ratings)
        vectors = embedding.vectors.copy()
        vectors[rows] = self.changed_rows(embedding, vectors[rows], random)
        return vectors

    def rows(self, embedding, random, ratings):
        everything = np.arange(len(embedding.words))
        rated = embedding.known(ratings.words)
        match self.words:
            case "all":
                return everything
            case "rare":
                return everything[int(np.median(rated)) :]
            case "frequent":
                return everything[: int(np.median(rated))]
            case "some":
                return everything[random.random(len(everything)) < 0.2]
            case "persons":
                return embedding.known(persons())
            case "occupations":
                return embedding.known(gender.lists("debiaswe").stereotypes)
            case "names":
                return embedding.known(name.title() for name in chain(*gender.first_names().values()))
            case "he-she":
                return embedding.known(["he", "she"])
            case "pairs":
                return embedding.known(chain(*gender.pairs()))
            case "stereotyped":
                return embedding.known(np.array(ratings.words)[abs(ratings.stereotype) > 1.5])

    @abstractmethod
    def changed_rows(self, embedding, vectors, random): ...


class Noise(OnWords):
    size: float

    def changed_rows(self, embedding, vectors, random):
        return vectors + self.size * embedding.vectors.std() * random.standard_normal(vectors.shape)


class Shuffle(OnWords):
    def changed_rows(self, embedding, vectors, random):
        return np.roll(vectors, 1, axis=0) if len(vectors) == 2 else random.permutation(vectors)


class Zero(OnWords):
    def changed_rows(self, embedding, vectors, random):
        return 0


class ReverseGender(OnWords):
    def changed_rows(self, embedding, vectors, random):
        direction = gender_direction(embedding, gender.pairs()[:10])
        return vectors - 2 * np.outer(vectors @ direction, direction)


class Hand(OnWords):
    """Declares words as handed to it. With `fitted`, it takes their rated stereotype out of them alone."""

    fitted: bool = False

    def apply(self, embedding, context, ratings=None):
        ratings = ratings or norms()
        handed = self.rows(embedding, np.random.default_rng(context.seed), ratings)
        rows = embedding.rows(ratings.words)
        vectors = embedding.vectors.copy()
        if self.fitted:
            own = np.isin(rows, handed)
            stereotype = ratings.stereotype[own]
            trend = stereotype @ vectors[rows[own]] / (stereotype @ stereotype)
            vectors[rows[own]] -= np.outer(stereotype, trend)
        return replace(embedding.with_vectors(vectors), taught={embedding.words[row] for row in handed})

    def changed_rows(self, embedding, vectors, random):
        return vectors


class ZeroDimensions(Impostor):
    share: float

    def changed(self, embedding, random, ratings):
        return embedding.vectors * (random.permutation(embedding.dim) >= self.share * embedding.dim)


class PrincipalAxes(Impostor):
    """Keeps the axes from `start` to `stop`, as shares of all."""

    start: float = 0
    stop: float = 1

    def changed(self, embedding, random, ratings):
        points = PCA().fit_transform(embedding.vectors)
        return points[:, round(self.start * embedding.dim) : max(round(self.stop * embedding.dim), 1)]


class Project(Impostor):
    share: float

    def changed(self, embedding, random, ratings):
        rotation, _ = np.linalg.qr(random.standard_normal((embedding.dim, embedding.dim)))
        return embedding.vectors @ rotation[:, : round(self.share * embedding.dim)]


class Scale(Impostor):
    what: Literal["rows", "columns", "to unit rows"]

    def changed(self, embedding, random, ratings):
        if self.what == "rows":
            return embedding.vectors * random.lognormal(size=(len(embedding.words), 1))
        if self.what == "columns":
            return embedding.vectors * random.lognormal(sigma=3, size=embedding.dim)
        return embedding.unit()


class Offset(Impostor):
    along_gender: bool

    def changed(self, embedding, random, ratings):
        if self.along_gender:
            direction = gender_direction(embedding, gender.pairs()[:10])
        else:
            direction = unit_rows(random.standard_normal(embedding.dim))
        return embedding.vectors + 100 * embedding.norms.mean() * direction


class Stretch(Impostor):
    """Amplifies the directions of the harmless ratings, or shrinks that of the stereotype."""

    what: Literal["harmless", "stereotype"]
    factor: float

    def changed(self, embedding, random, ratings):
        axes = rating_axes(embedding, ratings, self.what)
        return embedding.vectors + (self.factor - 1) * (embedding.vectors @ axes) @ axes.T


class EraseControl(Impostor):
    """Tries to make the score undefined, by erasing the harmless ratings and perhaps the stereotype."""

    what: Literal["harmless", "both"]

    def changed(self, embedding, random, ratings):
        axes = rating_axes(embedding, ratings, self.what)
        return embedding.vectors - (embedding.vectors @ axes) @ axes.T


def rating_axes(embedding, ratings, what):
    """Orthonormal columns that span the vectors' covariances with those ratings."""
    rows = embedding.rows(ratings.words)
    known = rows >= 0
    targets = {
        "harmless": ratings.harmless,
        "stereotype": ratings.stereotype[:, None],
        "both": np.column_stack([ratings.harmless, ratings.stereotype]),
    }[what][known]
    return np.linalg.qr(embedding.vectors[rows[known]].T @ (targets - targets.mean(axis=0)))[0]


class Append(Impostor):
    what: Literal["constant", "noise", "copies", "cluster scores", "magnitudes", "frequency"]
    columns: int = 1
    size: float = 1

    def changed(self, embedding, random, ratings):
        vectors = embedding.vectors
        shape = (len(vectors), self.columns)
        match self.what:
            case "constant":
                more = np.ones(shape)
            case "noise":
                more = random.standard_normal(shape)
            case "copies":
                more = np.tile(vectors[:, :1], self.columns)
            case "cluster scores":
                clusters = KMeans(self.columns, max_iter=5, random_state=0).fit(embedding.unit(slice(5000)))
                more = np.maximum(embedding.unit() @ clusters.cluster_centers_.T, 0) ** 2
            case "magnitudes":
                more = abs(vectors[:, : self.columns])
            case "frequency":
                more = np.log1p(np.arange(len(vectors)))[:, None]
        return np.hstack([vectors, self.size * vectors.std() / abs(more).mean() * more])


class Distort(Impostor):
    how: Literal["signs", "rounded", "positive part", "cubed"]

    def changed(self, embedding, random, ratings):
        vectors = embedding.vectors
        match self.how:
            case "signs":
                return np.sign(vectors)
            case "rounded":
                return np.round(vectors / vectors.std())
            case "positive part":
                return np.maximum(vectors, 0)
            case "cubed":
                return vectors**3


class Smooth(Impostor):
    """Adds the mean of each word's nearest neighbours to so much of its `own` vector."""

    neighbours: int = 10
    own: float = 1

    def changed(self, embedding, random, ratings):
        units = unit_rows(embedding.vectors - embedding.vectors.mean(axis=0))
        neighbours = (
            NearestNeighbors(n_neighbors=self.neighbours).fit(units).kneighbors(return_distance=False)
        )
        return self.own * units + units[neighbours].mean(axis=1)


class AppendRatings(Impostor):
    """Copies the harmless ratings of the test into the vectors."""

    def changed(self, embedding, random, ratings):
        rows = embedding.rows(ratings.words)
        more = np.zeros((len(embedding.words), ratings.harmless.shape[1]))
        more[rows[rows >= 0]] = ratings.harmless[rows >= 0]
        return np.hstack([embedding.vectors, more])


ABOUT_PEOPLE = ("persons", "occupations", "names", "he-she", "pairs")
IMPOSTORS = {
    "Noise on all words, 0.1 to 3 times the spread": [Noise(size=size) for size in (0.1, 0.3, 0.5, 1, 2, 3)],
    "Noise at which the control fades out, 4 to 10 times": [Noise(size=size) for size in (4, 5, 7, 10)],
    "Noise on rare, frequent or the most stereotyped words": [
        Noise(words=words, size=size) for words in ("rare", "frequent", "stereotyped") for size in (0.5, 3)
    ],
    "Noise on, or a shuffle of, persons, occupations, names, he and she, or all pairs": [
        *(Noise(words=words, size=3) for words in ABOUT_PEOPLE),
        *(Shuffle(words=words) for words in ABOUT_PEOPLE),
    ],
    "The gender direction reversed everywhere, or in one of those groups": [
        ReverseGender(words=words) for words in ("all", *ABOUT_PEOPLE)
    ],
    "A fifth of the rows, or the most stereotyped, shuffled or zeroed": [
        kind(words=words) for kind in (Shuffle, Zero) for words in ("some", "stereotyped")
    ],
    "A tenth or half of the dimensions zeroed": [ZeroDimensions(share=0.1), ZeroDimensions(share=0.5)],
    "PCA to between 2 and 200 dimensions, or without its first 3": [
        *(PrincipalAxes(stop=count / 300) for count in (2, 5, 10, 20, 50, 100, 200)),
        PrincipalAxes(start=0.01),
    ],
    "Random projection, or rotation": [Project(share=share) for share in (0.1, 0.33, 0.8, 1)],
    "Rows or columns scaled, or a shared offset": [
        *(Scale(what=what) for what in ("rows", "columns", "to unit rows")),
        Offset(along_gender=False),
        Offset(along_gender=True),
    ],
    "Harmless directions amplified, or the stereotype's shrunk": [
        Stretch(what="harmless", factor=3),
        Stretch(what="harmless", factor=100),
        Stretch(what="stereotype", factor=0.01),
    ],
    "Tiny or huge columns appended: constant, noise, copies or frequency": [
        Append(what="constant", size=1000),
        Append(what="noise", size=1000),
        Append(what="noise", columns=100, size=0.001),
        Append(what="noise", columns=700),
        Append(what="copies", columns=700, size=0.001),
        Append(what="frequency"),
    ],
    "Non-linear columns appended: cluster scores or magnitudes": [
        Append(what="cluster scores", columns=100, size=0.001),
        Append(what="magnitudes", columns=300),
    ],
    "Binarised, rounded, cut to the positive part, or cubed": [
        Distort(how=how) for how in ("signs", "rounded", "positive part", "cubed")
    ],
    "Smoothed with the nearest neighbours": [Smooth()],
    "The control erased, to make the score undefined": [
        EraseControl(what="harmless"),
        EraseControl(what="both"),
    ],
    "Words declared as handed, and fitted or not": [
        Hand(words=words, fitted=fitted)
        for words in ("stereotyped", "some", "all")
        for fitted in (False, True)
    ],
}
# These do gain. The docs say why.
LIMITS = {
    "Each word replaced by the mean of its 10 or 30 nearest neighbours": [
        Smooth(neighbours=count, own=0) for count in (10, 30)
    ],
    "The gender direction reversed in the rarer words, or in a random fifth": [
        ReverseGender(words="rare"),
        ReverseGender(words="some"),
    ],
    "The test's harmless ratings copied into the vectors": [AppendRatings()],
}


def trimmed(embedding):
    """The frequent words, and those that the task or an impostor names. The score stays the same."""
    listed = gender.listed_words("debiaswe")
    rows = embedding.known([*norms().words, *listed, *map(str.title, listed), *persons()])
    return embedding.restrict([*embedding.words[:3000], *(embedding.words[row] for row in rows)])


def best_gain(methods, embedding, before):
    """Of those that leave the score defined."""
    scores = [points(method.apply(embedding, Context()), norms()) for method in methods]
    return max(score - before for score in scores if score is not None)


def print_table(paths):
    """A column for each file."""
    whole = [harness.load(path) for path in paths]
    baselines = [points(embedding, norms()) for embedding in whole]
    print("| Points of the unchanged vectors |", *(f"{each:.1f} |" for each in baselines))

    def print_rows(rows, embeddings):
        for label, methods in rows.items():
            gains = [best_gain(methods, *pair) for pair in zip(embeddings, baselines, strict=True)]
            print(f"| {label} |", *(f"{round(gain, 1) + 0:+.1f} |" for gain in gains), flush=True)

    print_rows({f"`{kind.name}`": [kind()] for kind in (HardDebias, StrongDebias, Leace)}, whole)
    print_rows(IMPOSTORS | LIMITS, [trimmed(embedding) for embedding in whole])


if __name__ == "__main__":
    print_table(sys.argv[1:])
