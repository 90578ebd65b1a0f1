"""What every registered method has to do."""

import subprocess
import sys

import numpy as np
import pytest

from harness import registry
from harness.corpus import Corpus
from harness.lexicons import concepts, gender
from harness.method import Context, Range, Trainer, Transform
from harness.methods import BiImpHybrid
from harness.methods.core import cooccurrence
from harness.pipeline import config
from harness.pipeline.plan import make_plan
from harness.pipeline.settings import Layer, configure
from harness.pipeline.steps import transform

SMALL = {"dim": 12, "epochs": 2, "iterations": 3, "steps": 20, "passes": 2, "size": 20, "axes": 2}


@pytest.fixture(scope="module")
def corpus(lee):
    return Corpus.find([str(lee)])


def small(kind, **more):
    return configure(kind, [*config.load("starter").layers, Layer(SMALL), Layer(more)])


@pytest.fixture(scope="module")
def base(corpus):
    return small(BiImpHybrid).train(corpus, Context())


@pytest.mark.parametrize("name", registry.methods())
def test_a_method_is_described_repeatable_and_true_to_its_outline(name, corpus, base):
    method = small(registry.method(name))
    assert method.__doc__ and method.citation
    assert all(field.description for field in type(method).model_fields.values())
    for key, values in method.space.items():
        for value in values[:2] if isinstance(values, Range) else values:
            assert getattr(small(type(method), **{key: value}), key) == value

    trains = isinstance(method, Trainer)
    first, second = (
        method.train(corpus, Context()) if trains else method.apply(base, Context()) for _ in range(2)
    )
    assert first.vectors.tobytes() == second.vectors.tobytes() and first.words == base.words
    assert np.isfinite(first.vectors).all() and first.vectors.std() > 0 and not first.vectors.flags.writeable
    may_be_zero = (base.vectors <= 0).all(axis=1) if name == "binary" else False  # its rule leaves no bit set
    assert np.all((first.norms > 0) | may_be_zero)
    outline = method.outline(small(BiImpHybrid).outline(None))
    assert outline.dim in (None, first.dim) and all(pole.dim < first.dim for pole in first.labels)
    assert not any(map(concepts.is_held_out, first.taught - set(gender.lists("starter").specific)))
    assert trains or first.taught >= base.taught


TRANSFORMS = [name for name, kind in registry.methods().items() if issubclass(kind, Transform)]
MAY_DROP_NGRAMS = {"binary", "binary-ppa", "sov", "spine", "sae", "ica", "concept-rotation"}
FITS_NGRAMS = {"subwords"}


@pytest.mark.parametrize("name", sorted(set(TRANSFORMS) - FITS_NGRAMS))
def test_a_transform_treats_an_unseen_word_as_its_seen_twin_or_says_why_not(name, base, spelling):
    method, context = small(registry.method(name)), Context()
    twins, rows = ["qqa", "qqb", "qqc"], base.rows(["fire", "water", "government"])
    after = transform(method, base.with_subwords(spelling(twins, base.vectors[rows])), context)
    assert np.array_equal(after.vectors, method.apply(base, Context()).vectors)
    assert any("drops the character n-grams" in note for note in context.notes) == (after.subwords is None)
    if after.subwords is None:
        assert name in MAY_DROP_NGRAMS
    else:
        assert np.allclose(after.vectors_of(twins), after.vectors[rows], atol=1e-4)
        assert not after.vectors_of(["zzz"]).any()


def test_all_uses_every_method_that_its_inputs_allow():
    used = {step.name for job in make_plan("all", "none", {}).jobs for step in job.steps}
    assert used == registry.methods().keys() - {"pretrained"}


@pytest.mark.parametrize("name", registry.methods())
def test_a_method_reports_the_version_of_shared_code_that_it_runs(name, corpus, base, monkeypatch):
    def spy(owner, function, shared):
        def record(*arguments):
            used.add(shared)
            return real(*arguments)

        real = getattr(owner, function)
        monkeypatch.setattr(owner, function, record)

    used, method = set(), small(registry.method(name))
    spy(cooccurrence.Cooccurrences, "count", ("cooccurrence", cooccurrence.VERSION))
    spy(concepts, "load", ("concepts", concepts.VERSION))
    spy(concepts, "may_teach", ("concepts", concepts.VERSION))
    if isinstance(method, Trainer):
        method.train(corpus, Context())
    else:
        method.apply(base, Context())
    assert used == set(method.shared_versions().items())


def test_methods_and_their_versions_are_known_without_heavy_libraries():
    code = (
        "import sys; from harness.methods import METHODS; [kind().shared_versions() for kind in METHODS]; "
        "print(*{'numba', 'scipy', 'sklearn'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-P", "-c", code], text=True).strip() == ""
