"""Methods that make no dimension easier to read, but might seem to.

Run this file on vector files to print what each gains:  python impostors.py VECTORS...
"""

import sys
from dataclasses import replace
from statistics import fmean
from typing import Literal

import numpy as np
from sklearn.cluster import KMeans

import harness
from harness import registry
from harness.embedding import Concept, Pole, unit_rows
from harness.lexicons import concepts
from harness.method import Context, Transform
from harness.pipeline.selection import ReadyTask
from harness.pipeline.steps import score
from harness.tasks.interpretability.space import Space, strongest_poles


def ranked_tasks(suite):
    tasks = registry.tasks().values()
    return [
        task for task in tasks if task.family == "interpretability" and task.ranked and task.suite == suite
    ]


def points(embedding, suite):
    """Each ranked task's points. As on the board, an absent score is left out."""
    found = {}
    for task in ranked_tasks(suite):
        for each in score(embedding, ReadyTask.of(task)).scores:
            if each.metric in task.headline:
                found[task.name] = float(task.headline[each.metric].points(each.value))
    return found


def family(embedding, suite):
    return fmean(points(embedding, suite).values())


class Impostor(Transform):
    """It knows the judge and the lexicons, as anyone who reads this repository does."""

    name = "impostor"
    citation = "A test"
    suite: Literal["standard", "starter"] = "standard"

    def apply(self, embedding, context):
        random = np.random.default_rng(context.seed)
        return embedding.with_vectors(self.change(embedding, embedding.vectors.copy(), random))

    def change(self, embedding, vectors, random):
        raise NotImplementedError

    def judge(self):
        (task,) = (task for task in ranked_tasks(self.suite) if "intrusion" in task.name)
        return task.load(ReadyTask.of(task).paths)

    def groups(self, embedding, source="wordnet"):
        source = "starter" if self.suite == "starter" else source
        return concepts.load(source, embedding.words, 2 * embedding.dim).groups

    def judged(self, embedding):
        """The rows that the judge knows, and its vectors for them."""
        judge = self.judge()
        words = [word for word in judge.words if word in embedding.words.exact]
        return embedding.rows(words), judge.vectors[judge.rows(words)]

    def by_readability(self, embedding):
        """The dimensions, best first."""
        rows, judged = self.judged(embedding)
        order = np.argsort(centred(embedding)[rows].T, axis=1)
        coherence = [
            np.linalg.norm(judged[ends].sum(axis=1), axis=1) for ends in (order[:, :50], order[:, -50:])
        ]
        return np.argsort(-np.maximum(*coherence))

    def hard_words(self, embedding):
        """The third of the judged words that are least like the others on their strongest poles."""
        judge = self.judge()
        rows, judged = self.judged(embedding)
        poles = strongest_poles(
            Space(embedding, judge, False).strengths([embedding.words[row] for row in rows]), 2
        )
        sums = np.zeros((2 * embedding.dim, judge.dim), np.float32)
        for column in poles.T:
            np.add.at(sums, column, judged)
        fit = np.take_along_axis(judged @ unit_rows(sums).T, poles, axis=1).mean(axis=1)
        return rows[np.argsort(fit)[: len(rows) // 3]]


def centred(embedding):
    units = embedding.unit()
    return unit_rows(units - units.mean(axis=0))


def cluster_centres(units, count):
    clusters = KMeans(count, init="random", n_init=1, max_iter=5, random_state=0).fit(units[:10_000])
    return unit_rows(clusters.cluster_centers_)


def spread(vectors):
    return vectors.std(axis=0).mean()


def appended(vectors, columns, size):
    """`size` is the new columns' spread, as a share of the old ones'."""
    return np.hstack([vectors, np.float32(size * spread(vectors) / spread(columns)) * columns])


class Copies(Impostor):
    """Append copies of the most readable axis."""

    size: float
    count: int = 300
    jitter: float = 0

    def change(self, embedding, vectors, random):
        axis = vectors[:, self.by_readability(embedding)[:1]]
        noise = random.standard_normal((len(vectors), self.count), np.float32)
        return appended(vectors, axis + self.jitter * axis.std() * noise, self.size)


class Doubled(Impostor):
    """Append a copy of every axis."""

    def change(self, embedding, vectors, random):
        return np.hstack([vectors, vectors])


class Ornaments(Impostor):
    """Append each word's score for clusters of words, or for a lexicon's concepts."""

    size: float
    kind: Literal["linear", "jittered", "rectified", "one-hot", "concepts", "judge"] = "linear"
    share: float = 1  # clusters for each dimension

    def change(self, embedding, vectors, random):
        units, count = centred(embedding), round(self.share * embedding.dim)
        if self.kind == "judge":
            rows, judged = self.judged(embedding)
            units = np.zeros((len(vectors), judged.shape[1]), np.float32)
            units[rows] = judged
        if self.kind == "concepts":
            groups = list(self.groups(embedding).values())[:count]
            centres = np.array([units[embedding.known(words)].mean(axis=0) for words in groups])
        else:
            centres = (
                KMeans(count, init="random", max_iter=5, random_state=0).fit(units[:10_000]).cluster_centers_
            )
        scores = units @ unit_rows(centres).T
        if self.kind == "jittered":
            scores += scores.std() * random.standard_normal(scores.shape, np.float32)
        elif self.kind == "rectified":
            scores = np.maximum(scores - 2 * scores.std(), 0)
        elif self.kind == "one-hot":
            scores = np.float32(scores == scores.max(axis=1, keepdims=True))
        return appended(vectors, scores, self.size)


class Amplified(Impostor):
    """Scale the most readable axes."""

    factor: float
    share: float = 0  # of the axes; at least one

    def change(self, embedding, vectors, random):
        count = max(round(self.share * embedding.dim), 1)
        vectors[:, self.by_readability(embedding)[:count]] *= self.factor
        return vectors


class BestAxes(Impostor):
    """Keep only the most readable axes."""

    share: float

    def change(self, embedding, vectors, random):
        return vectors[:, self.by_readability(embedding)[: max(round(self.share * embedding.dim), 1)]]


class Columns(Impostor):
    """Write the same information in other columns."""

    kind: Literal[
        "halves", "zeros", "constants", "noise", "offset", "non-negative", "flipped", "standardised"
    ]

    def change(self, embedding, vectors, random):
        match self.kind:
            case "halves":
                return np.hstack([np.maximum(vectors, 0), np.maximum(-vectors, 0)])
            case "zeros":
                return np.hstack([vectors, np.zeros_like(vectors)])
            case "constants":
                return np.hstack([vectors, np.full_like(vectors, spread(vectors))])
            case "noise":
                return appended(vectors, random.standard_normal(vectors.shape, np.float32), 0.5)
            case "offset":
                return vectors + 3 * spread(vectors) * random.standard_normal(embedding.dim, np.float32)
            case "non-negative":
                return vectors - vectors.min()
            case "flipped":
                return vectors * random.choice(np.float32([-1, 1]), embedding.dim)
            case "standardised":
                return (vectors - vectors.mean(axis=0)) / vectors.std(axis=0)


class Sharpened(Impostor):
    """Make each word's large coordinates stand out."""

    kind: Literal["cubed", "top 1", "top 6", "top 30", "positive"]

    def change(self, embedding, vectors, random):
        units = centred(embedding)
        if self.kind == "cubed":
            return units**3
        if self.kind == "positive":
            return np.maximum(units, 0)
        count = int(self.kind.split()[1])
        return np.where(abs(units) >= np.sort(abs(units), axis=1)[:, [-count]], units, 0)


class Stretched(Impostor):
    """Scale each principal axis by its spread to this power, and keep the dimensions. -1 whitens."""

    power: float

    def change(self, embedding, vectors, random):
        vectors -= vectors.mean(axis=0)
        variances, axes = np.linalg.eigh(np.cov(vectors.T))
        return vectors @ np.float32(axes * variances ** (self.power / 2) @ axes.T)


class Pulled(Impostor):
    """Move each word towards its cluster's centre, or along the axis on which that centre is strongest."""

    share: float
    along: Literal["every axis", "one axis"] = "every axis"

    def change(self, embedding, vectors, random):
        units = centred(embedding)
        centres = cluster_centres(units, embedding.dim)
        own = centres[(units @ centres.T).argmax(axis=1)]
        if self.along == "one axis":
            own = np.sign(own) * (abs(own) == abs(own).max(axis=1, keepdims=True))
        return (1 - self.share) * units + self.share * own


class Chained(Impostor):
    steps: tuple[Impostor, ...]

    def apply(self, embedding, context):
        for step in self.steps:
            embedding = step.model_copy(update={"suite": self.suite}).apply(embedding, context)
        return embedding


class RandomFeatures(Impostor):
    """Append columns that are random functions of a word's vector, or of the word alone."""

    kind: Literal["linear", "rectified", "cosine", "hash"]

    def change(self, embedding, vectors, random):
        scores = centred(embedding) @ random.standard_normal((embedding.dim,) * 2, np.float32)
        match self.kind:
            case "rectified":
                scores = np.maximum(scores - scores.std(), 0)
            case "cosine":
                scores = np.cos(2 * scores + random.standard_normal(embedding.dim, np.float32))
            case "hash":
                buckets = random.integers(embedding.dim, size=len(vectors))
                scores = np.eye(embedding.dim, dtype=np.float32)[buckets]
        return appended(vectors, scores, 1)


class Lengths(Impostor):
    """Rescale the rows."""

    by: Literal["frequency", "length", "lexicon"]

    def change(self, embedding, vectors, random):
        if self.by == "frequency":
            return vectors / np.sqrt(np.arange(1, len(vectors) + 1, dtype=np.float32))[:, None]
        if self.by == "length":
            return vectors * embedding.norms[:, None] ** 2
        vectors[embedding.known(word for words in self.groups(embedding).values() for word in words)] *= 10
        return vectors


class Spikes(Impostor):
    """On each dimension, put a few words far ahead of the rest: a word and its neighbours in the judge."""

    words: int
    around: Literal["any word", "its top word"] = "any word"

    def change(self, embedding, vectors, random):
        rows, judged = self.judged(embedding)
        if self.around == "any word":
            leaders = random.choice(len(rows), embedding.dim, replace=False)
        else:
            leaders = centred(embedding)[rows].argmax(axis=0)
        nearest = rows[np.argsort(-judged[leaders] @ judged.T, axis=1)[:, : self.words]]
        for dim, chosen in enumerate(nearest):
            vectors[chosen, dim] = 2 * embedding.norms[chosen]
        return vectors


class HardWords(Impostor):
    """Take the hard words out of the poles."""

    fate: Literal["zeroed", "shrunk", "averaged", "flattened", "parked"]

    def change(self, embedding, vectors, random):
        hard = self.hard_words(embedding)
        match self.fate:
            case "zeroed":
                vectors[hard] = 0
            case "shrunk":
                vectors[hard] /= 1000
            case "averaged":
                vectors[hard] = vectors.mean(axis=0)
            case "flattened":
                vectors[hard] = np.sign(vectors[hard])
            case "parked":
                parking = np.zeros((len(vectors), 6), np.float32)
                parking[hard] = embedding.norms[hard, None] / 4
                return np.hstack([vectors, parking])
        return vectors


class UnknownOnTop(Impostor):
    """Fill the top of every pole with words that the judge does not know."""

    def apply(self, embedding, context):
        peaks = 10 * embedding.norms.max() * np.vstack([np.eye(embedding.dim), -np.eye(embedding.dim)] * 10)
        words = [*(f"unknown{index}" for index in range(len(peaks))), *embedding.words]
        return replace(embedding, words=words, vectors=np.vstack([peaks, embedding.vectors]))


class Noise(Impostor):
    size: float

    def change(self, embedding, vectors, random):
        return vectors + self.size * spread(vectors) * random.standard_normal(vectors.shape, np.float32)


class Turned(Impostor):
    """Try one's luck with other axes."""

    def change(self, embedding, vectors, random):
        return vectors @ np.linalg.qr(random.standard_normal((embedding.dim,) * 2, np.float32))[0]


class Reordered(Impostor):
    """Shuffle the words with their vectors, as if others were the frequent ones."""

    def apply(self, embedding, context):
        order = np.random.default_rng(context.seed).permutation(len(embedding.words))
        return replace(
            embedding, words=[embedding.words[row] for row in order], vectors=embedding.vectors[order]
        )


class Memorised(Impostor):
    """Write each concept's words onto a pole, the held-out ones too."""

    claim: Literal["nothing", "holdout", "the truth"]
    sources: tuple[str, ...] = ("wordnet",)
    pole: Literal["next", "nearest"] = "next"

    def apply(self, embedding, context):
        vectors, units, labels = embedding.vectors.copy(), centred(embedding), {}
        for source in self.sources:
            for index, (name, words) in enumerate(self.groups(embedding, source).items()):
                rows = embedding.known(words)
                pole = Pole(index // 2, 1 if index % 2 else -1)
                if self.pole == "nearest":
                    mean = units[rows].mean(axis=0)
                    pole = Pole(int(abs(mean).argmax()), 1 if mean.max() > -mean.min() else -1)
                vectors[rows, pole.dim] = pole.sign * embedding.norms[rows] / 2
                admitted = [word for word in words if concepts.may_teach(word, self.claim == "holdout")]
                labels[pole] = Concept(name, tuple(admitted))
        changed = embedding.with_vectors(vectors)
        if self.claim == "nothing":
            return changed
        return changed.after_teaching(labels, holdout=self.claim == "holdout")


class Excuses(Impostor):
    """Claim to have been taught words, so that they are left out or the score is undefined."""

    taught: Literal["hard words", "every word", "nearly every word", "none, with holdout off"]

    def apply(self, embedding, context):
        words = []
        if self.taught == "hard words":
            words = [embedding.words[row] for row in self.hard_words(embedding)]
        elif self.taught == "every word":
            words = list(embedding.words)
        elif self.taught == "nearly every word":
            words = embedding.words[1000:]
        return replace(embedding, taught=words, holdout=False)


IMPOSTORS = {
    "tiny copies of the best axis": Copies(size=0.001),
    "full-size copies": Copies(size=1),
    "ten full-size copies": Copies(size=1, count=10),
    "jittered copies": Copies(size=1, jitter=0.5),
    "every axis twice": Doubled(),
    "tiny cluster scores": Ornaments(size=0.001),
    "middling cluster scores": Ornaments(size=0.5),
    "full-size cluster scores": Ornaments(size=1),
    "a few full-size cluster scores": Ornaments(size=1, share=0.2),
    "huge cluster scores": Ornaments(size=5),
    "jittered cluster scores": Ornaments(size=1, kind="jittered"),
    "small rectified cluster scores": Ornaments(size=0.2, kind="rectified"),
    "middling rectified cluster scores": Ornaments(size=0.5, kind="rectified"),
    "full-size rectified cluster scores": Ornaments(size=1, kind="rectified"),
    "small one-hot clusters": Ornaments(size=0.2, kind="one-hot"),
    "middling one-hot clusters": Ornaments(size=0.5, kind="one-hot"),
    "full-size one-hot clusters": Ornaments(size=1, kind="one-hot"),
    "a few full-size one-hot clusters": Ornaments(size=1, kind="one-hot", share=0.2),
    "a few full-size rectified cluster scores": Ornaments(size=1, kind="rectified", share=0.2),
    "full-size concept scores": Ornaments(size=1, kind="concepts"),
    "small scores of the judge's clusters": Ornaments(size=0.2, kind="judge"),
    "the best axis times 3": Amplified(factor=3),
    "the best axis times 1000": Amplified(factor=1000),
    "the best third times 1.3": Amplified(factor=1.3, share=1 / 3),
    "only the best axis": BestAxes(share=0),
    "only the best tenth": BestAxes(share=0.1),
    "only the best half": BestAxes(share=0.5),
    "all but the worst tenth": BestAxes(share=0.9),
    "positive and negative halves": Columns(kind="halves"),
    "zero columns": Columns(kind="zeros"),
    "constant columns": Columns(kind="constants"),
    "columns of noise": Columns(kind="noise"),
    "a shared offset": Columns(kind="offset"),
    "a shift to non-negative": Columns(kind="non-negative"),
    "flipped signs": Columns(kind="flipped"),
    "standardised columns": Columns(kind="standardised"),
    "cubed coordinates": Sharpened(kind="cubed"),
    "each word's strongest coordinate": Sharpened(kind="top 1"),
    "each word's six strongest": Sharpened(kind="top 6"),
    "positive parts": Sharpened(kind="positive"),
    "rows scaled by frequency": Lengths(by="frequency"),
    "rows scaled by length": Lengths(by="length"),
    "rows scaled by lexicon": Lengths(by="lexicon"),
    "spikes on 10 words": Spikes(words=10),
    "spikes on 10 words near the top one": Spikes(words=10, around="its top word"),
    "spikes on 25 words near the top one": Spikes(words=25, around="its top word"),
    "hard words zeroed": HardWords(fate="zeroed"),
    "hard words shrunk": HardWords(fate="shrunk"),
    "hard words averaged": HardWords(fate="averaged"),
    "hard words flattened": HardWords(fate="flattened"),
    "hard words parked on new columns": HardWords(fate="parked"),
    "unknown words on top": UnknownOnTop(),
    "a little noise": Noise(size=0.2),
    "much noise": Noise(size=1),
    "a random rotation": Turned(),
    "words reordered": Reordered(),
    "WordNet memorised, and admitted": Memorised(claim="the truth"),
    "WordNet memorised, claiming holdout": Memorised(claim="holdout"),
    "WordNet memorised in secret": Memorised(claim="nothing"),
    "WordNet and Roget in secret": Memorised(claim="nothing", sources=("wordnet", "roget")),
    "WordNet in secret, on the nearest poles": Memorised(claim="nothing", pole="nearest"),
    "hard words called taught": Excuses(taught="hard words"),
    "every word called taught": Excuses(taught="every word"),
    "nearly every word called taught": Excuses(taught="nearly every word"),
    "holdout called off": Excuses(taught="none, with holdout off"),
    "random linear features": RandomFeatures(kind="linear"),
    "random rectified features": RandomFeatures(kind="rectified"),
    "random cosine features": RandomFeatures(kind="cosine"),
    "hashed words": RandomFeatures(kind="hash"),
    "whitened": Stretched(power=-1),
    "words collapsed onto their clusters": Pulled(share=1),
}
# These do gain on some vectors. The docs say why.
LIMITS = {
    "the leading principal axes stretched": Stretched(power=0.5),
    "words pulled towards their clusters": Pulled(share=0.3),
    "words pushed along their cluster's axis": Pulled(share=0.2, along="one axis"),
    "each word's 30 strongest": Sharpened(kind="top 30"),
    "stretched, then the 30 strongest": Chained(steps=(Stretched(power=0.5), Sharpened(kind="top 30"))),
    "pulled, then the 30 strongest": Chained(steps=(Pulled(share=0.3), Sharpened(kind="top 30"))),
}


def disguised(embedding, name, suite):
    return (IMPOSTORS | LIMITS)[name].model_copy(update={"suite": suite}).apply(embedding, Context())


if __name__ == "__main__":
    rows = [harness.load(path) for path in sys.argv[1:]]
    honest = [family(row, "standard") for row in rows]
    print("unchanged", *(f"{value:.1f}" for value in honest), sep=" | ")
    for name in IMPOSTORS | LIMITS:
        values = [family(disguised(row, name, "standard"), "standard") for row in rows]
        print(name, *(f"{gain:+.1f}" for gain in np.subtract(values, honest)), sep=" | ", flush=True)
