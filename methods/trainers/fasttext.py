"""Skip-gram whose words are made of character n-grams."""

from pydantic import Field

from harness.corpus import Corpus
from harness.embedding import Embedding
from harness.method import Context
from harness.tokens.vocabulary import Vocabulary

from ..core.spelling import UsesNgrams
from .word2vec import Word2Vec


class FastText(UsesNgrams, Word2Vec):
    """Skip-gram in which a word is the mean of its character n-grams, so that unseen words have vectors."""

    name = "fasttext"
    citation = "Bojanowski, Grave, Joulin & Mikolov 2017"
    version = 2

    ns_exponent: float = Field(0.5, ge=-5, le=5)
    """Noise words are drawn by their counts to this power. fastText's is lower than word2vec's."""
    learning_rate: float = Field(0.05, gt=0, le=1e6)
    """At the start."""

    def train(self, corpus: Corpus, context: Context) -> Embedding:
        from ..core.ngrams import NgramGroups
        from .fasttext_solver import SubwordSkipGram

        words = Vocabulary(corpus.words(self.min_count))
        groups = NgramGroups.of(words, self.min_n, self.max_n)
        run = SubwordSkipGram(self.batches(corpus, context), self.negative, groups, context.threads)
        vectors = self.finish(run, context)
        mean = self.mean_to_remove(vectors, context)
        vectors -= mean
        return Embedding(words, vectors, subwords=run.subwords(shift=-mean))
