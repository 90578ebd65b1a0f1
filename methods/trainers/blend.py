"""Two models that err in different places, joined, and then given character n-grams."""

import math
from dataclasses import replace

import numpy as np
from pydantic import Field

from harness.corpus import Corpus
from harness.embedding import Array, Embedding
from harness.io import cache
from harness.method import Context, Range

from ..core.geometry import principal_axes
from ..transforms.subwords import FitSubwords, ShrinksToNgrams
from .cbow import Cbow
from .word2vec import CENTRED, SkipGramSettings, Word2Vec

# Skip-gram learns topics, from far and rare neighbours, and CBOW learns roles, from near and common ones.
CBOW_WINDOW, CBOW_SAMPLE, CBOW_RATE, CBOW_EPOCHS = 0.6, 3.3, 4, 0.75  # times skip-gram's
WHITENING = 0.16  # each principal axis is divided by its spread to this power


class Blend(ShrinksToNgrams, SkipGramSettings):
    """Our best vectors: skip-gram joined with CBOW with position weights, and then subwords."""

    name = "blend"
    citation = "this project"
    version = Word2Vec.version + Cbow.version + FitSubwords.version  # so that it rises with any of them
    space = {"shrink": Range(0.0, 1.0), "window": Range(3, 12)}

    negative: int = Field(10, ge=1, le=200)
    """Noise words for each pair."""
    sample: float = Field(3e-5, ge=0, le=1)
    """Words more frequent than this are subsampled; 0 keeps all. CBOW keeps more."""

    def train(self, corpus: Corpus, context: Context) -> Embedding:
        models = self._models(self.epochs_on(corpus, context))
        contexts = [_own_context(context, model.name) for model in models]
        joined = np.hstack(
            [model.train(corpus, own).unit() for model, own in zip(models, contexts, strict=True)]
        )
        embedding = Embedding(corpus.words(self.min_count), _reduced(joined, self.dim), rule=corpus.rule)
        subwords = FitSubwords(**self.model_dump(include=set(ShrinksToNgrams.model_fields)))
        embedding = subwords.apply(embedding, context)

        context.curve = contexts[0].curve
        context.notes += [note for note in contexts[0].notes if note != CENTRED]  # a blend is always centred
        for own in contexts:
            context.resumed_seconds += own.resumed_seconds
            if own.checkpoint:
                own.checkpoint.unlink(missing_ok=True)
        return embedding

    def _models(self, epochs: int) -> tuple[Word2Vec, Cbow]:
        settings = self.model_dump(include=set(SkipGramSettings.model_fields))
        settings["epochs"] = epochs
        skip_gram = Word2Vec(**settings)
        settings["epochs"] = math.ceil(CBOW_EPOCHS * epochs)
        settings["window"] = math.ceil(CBOW_WINDOW * self.window)
        settings["sample"] = min(CBOW_SAMPLE * self.sample, 1)
        settings["learning_rate"] = CBOW_RATE * self.learning_rate
        return skip_gram, Cbow(**settings, positions=True)


def _reduced(vectors: Array, dim: int) -> Array:
    """Along the principal axes, whose strongest would otherwise outweigh the finer distinctions."""
    mean, axes = principal_axes(vectors, dim)
    reduced = (vectors - mean) @ axes.T
    spreads = np.maximum(reduced.std(axis=0), 1e-12)
    return reduced * (spreads / spreads.max()) ** -WHITENING


def _own_context(context: Context, name: str) -> Context:
    """Each model has a checkpoint of its own, and the first's is kept until the second is done."""
    checkpoint = context.checkpoint and context.checkpoint.with_stem(cache.key(context.checkpoint.stem, name))
    return replace(context, checkpoint=checkpoint, notes=[], curve=[], resumed_seconds=0)
