"""Skip-gram whose dimensions are pushed towards concepts while it trains."""

from abc import abstractmethod
from pathlib import Path

from harness.corpus import Corpus
from harness.embedding import Concept, Embedding, Pole
from harness.lexicons import gender
from harness.method import Context, EmbeddingSchema
from harness.tokens.vocabulary import Vocabulary

from ..core.teaching import (
    GENDER,
    Imparts,
    Taught,
    TaughtConcepts,
    gender_lexicon,
    on_dimensions,
    with_gender,
)
from .word2vec import Word2Vec


class ImpartedWord2Vec(Imparts, Taught, Word2Vec):
    citation = "Şenel, Şahinuç, Yücesoy, Schütze, Çukur & Koç 2022"

    @abstractmethod
    def labels(self, words: Vocabulary, context: Context) -> dict[Pole, Concept]: ...

    def train(self, corpus: Corpus, context: Context) -> Embedding:
        words = Vocabulary(corpus.words(self.min_count), corpus.rule.language)
        labels = self.labels(words, context) if self.k else {}
        embedding = Embedding(words, self.fit(corpus, words, labels, self.k, context))
        return embedding.after_teaching(labels, bool(self.holdout)) if labels else embedding


class BiImp(TaughtConcepts, ImpartedWord2Vec):
    """word2vec with a concept imparted to each pole of each dimension."""

    name = "biimp"

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        return self.schema_with_concepts(self.dim, 2 * self.dim) if self.k else EmbeddingSchema(self.dim)

    def labels(self, words: Vocabulary, context: Context) -> dict[Pole, Concept]:
        lexicon = self.lexicon(words, 2 * self.dim, context)
        return self.on_both_poles(lexicon, self.dim, context)


class UniImpWord2Vec(TaughtConcepts, ImpartedWord2Vec):
    """word2vec with a concept imparted to each positive pole only."""

    name = "uniimp-word2vec"

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        return self.schema_with_concepts(self.dim, self.dim) if self.k else EmbeddingSchema(self.dim)

    def labels(self, words: Vocabulary, context: Context) -> dict[Pole, Concept]:
        return self.on_positive_poles(words, self.dim, context)


class BiImpGender(ImpartedWord2Vec):
    """word2vec whose dimension 0 runs from female (negative) to male (positive)."""

    name = "biimp-gender"

    def files(self) -> list[str | Path]:
        return [gender.OWN]

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        return EmbeddingSchema(self.dim, GENDER if self.k else frozenset())

    def labels(self, words: Vocabulary, context: Context) -> dict[Pole, Concept]:
        return self.teachable(gender_lexicon(words), on_dimensions([(gender.MALE, gender.FEMALE)]), context)


class BiImpHybrid(TaughtConcepts, BiImpGender):
    """BiImp with gender on dimension 0 and concepts on all others."""

    name = "biimp-hybrid"

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        if not self.k:
            return EmbeddingSchema(self.dim)
        return self.schema_with_concepts(self.dim, 2 * self.dim - 2, GENDER)

    def labels(self, words: Vocabulary, context: Context) -> dict[Pole, Concept]:
        lexicon = with_gender(self.lexicon(words, 2 * self.dim - 2, context), words)
        return self.on_both_poles(lexicon, self.dim, context)
