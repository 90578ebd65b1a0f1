"""Rows to compare with: the floor, the reference trainer, and outside vectors as they are."""

import tempfile
import time
from pathlib import Path

import numpy as np

from harness.corpus import Corpus
from harness.embedding import Embedding
from harness.method import Context, EmbeddingSchema, Trainer, Transform
from harness.runtime.terminal import progress

from .word2vec import SkipGramSettings

LONGEST_LINE = 10_000  # gensim drops a line's tokens past this


class Random(Trainer):
    """Gaussian noise for each word of the corpus: the floor of every score."""

    name = "random"
    citation = "none"
    same_on_any_threads = True

    def train(self, corpus: Corpus, context: Context) -> Embedding:
        words = corpus.words(self.min_count)
        noise = np.random.default_rng(context.seed).standard_normal((len(words), self.dim), np.float32)
        return Embedding(words, noise / np.float32(self.dim**0.5))


class Pretrained(Transform):
    """The vectors of --vectors, unchanged."""

    name = "pretrained"
    citation = "that of the vectors"
    same_on_any_threads = True

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        return before

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        return embedding


def names_in_lines(corpus: Corpus, min_count: int) -> list[str]:
    """What stands for each word. Given tokens may hold spaces, so they go by their numbers."""
    words = corpus.words(min_count)
    return list(map(str, range(len(words)))) if corpus.rule.is_given else words


def write_lines(corpus: Corpus, min_count: int, path: Path) -> None:
    """The known tokens as gensim's `corpus_file` wants them."""
    spellings = np.array([*(f"{word} " for word in names_in_lines(corpus, min_count)), "\n"], object)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for start in range(0, len(corpus), LONGEST_LINE):
            ids = corpus.ids(start, start + LONGEST_LINE)
            file.write("".join(spellings[ids[ids < len(spellings) - 1]]) + "\n")


class Gensim(SkipGramSettings):
    """gensim's skip-gram in its fastest mode, `corpus_file`."""

    name = "gensim"
    citation = "Řehůřek & Sojka 2010"
    version = 2

    def train(self, corpus: Corpus, context: Context) -> Embedding:
        return self.timed(corpus, context)[1]

    def timed(self, corpus: Corpus, context: Context) -> tuple[float, Embedding]:
        """With the seconds that training alone took, after the text was written and its words counted."""
        from gensim.models import Word2Vec
        from gensim.models.callbacks import CallbackAny2Vec

        class EpochProgress(CallbackAny2Vec):  # type: ignore[misc]
            def on_epoch_end(self, model: Word2Vec) -> None:
                advance(1)

        epochs = self.epochs_on(corpus, context)
        shared = self.model_dump(include={"window", "negative", "ns_exponent", "sample", "min_count"})
        renamed = {"vector_size": self.dim, "alpha": self.learning_rate, "workers": context.threads}
        model = Word2Vec(sg=1, seed=context.seed, **shared, **renamed)
        # Windows cannot delete the text while an interrupted worker still has it open.
        temporary = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        with temporary as folder, progress("Training gensim", epochs) as advance:
            lines = Path(folder) / "lines.txt"
            write_lines(corpus, self.min_count, lines)
            model.build_vocab(corpus_file=str(lines))
            start = time.perf_counter()
            model.train(
                corpus_file=str(lines),
                total_words=model.corpus_total_words,
                epochs=epochs,
                callbacks=[EpochProgress()],
            )
            seconds = time.perf_counter() - start
        rows = [model.wv.key_to_index[name] for name in names_in_lines(corpus, self.min_count)]
        return seconds, Embedding(corpus.words(self.min_count), model.wv.vectors[rows])
