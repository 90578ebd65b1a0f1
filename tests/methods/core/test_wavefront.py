import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.corpus import Corpus
from harness.method import Context
from harness.methods import BiImp, Cbow, Glove, Oiwe, UniImp, Word2Sense, Word2Vec
from harness.methods.core import batches, cooccurrence, training, wavefront
from harness.methods.core.wavefront import NONE_READY, Wavefront, end_turn, next_turn

TAUGHT = {"concepts": "starter", "k": 1}


@numba.njit
def begin(front):
    return next_turn(front)


@numba.njit
def end(front, turn):
    end_turn(front, turn, (1.0, 1.0))


@given(st.integers(1, 6), st.booleans(), st.integers(0, 1000))
def test_however_tiles_finish_each_stripe_sees_them_alone_and_in_order(count, one_matrix, seed):
    front, random = Wavefront.of(count, one_matrix), np.random.default_rng(seed)
    held = [{row, column + (0 if one_matrix else count)} for row, column in front.stripes]
    running, ended, most_at_once = [], set(), 0
    while len(ended) < count**2:
        while (turn := begin(front)) != NONE_READY:
            assert all(earlier in ended for earlier in range(turn) if held[earlier] & held[turn])
            running.append(turn)
        most_at_once = max(most_at_once, len(running))
        ended.add(turn := running.pop(random.integers(len(running))))
        end(front, turn)
    assert sorted(map(tuple, front.stripes)) == list(np.ndindex(count, count))
    assert most_at_once >= (count // 2 if one_matrix else count)


def test_an_error_on_one_thread_ends_them_all(monkeypatch):
    monkeypatch.setattr(wavefront, "usable_cores", lambda: 4)
    front = Wavefront.of(4, one_matrix=False)

    def take_turns():
        while (turn := begin(front)) != NONE_READY:
            if turn == 5:
                raise MemoryError
            end(front, turn)

    with pytest.raises(MemoryError):
        front.run(take_turns, 4)


@pytest.mark.parametrize(
    "method",
    [
        Word2Vec(dim=16, epochs=2),
        BiImp(dim=16, epochs=2, **TAUGHT),
        Cbow(dim=16, epochs=2, positions=True),
        Oiwe(dim=16, epochs=2),
        Glove(dim=16, epochs=2),
        UniImp(dim=16, epochs=2, **TAUGHT),
        Word2Sense(dim=16, iterations=3),
    ],
    ids=lambda method: method.name,
)
def test_a_seed_gives_the_same_bytes_on_any_threads_resumed_or_not(method, lee, tmp_path, monkeypatch):
    monkeypatch.setattr(wavefront, "usable_cores", lambda: 16)
    monkeypatch.setattr(batches, "FEWEST_TILE_PAIRS", 10)
    monkeypatch.setattr(batches, "FEWEST_WORDS", 50)
    monkeypatch.setattr(cooccurrence, "STRIPE_WORDS", 200)
    corpus = Corpus.find([str(lee)])
    expected = method.train(corpus, first := Context()).vectors
    assert method.same_on_any_threads
    for threads in 2, 16:
        assert np.array_equal(method.train(corpus, context := Context(threads=threads)).vectors, expected)
        assert context.curve == first.curve

    def save_and_stop(run, path):
        save(run, path)
        raise KeyboardInterrupt

    save = training._Run.save
    monkeypatch.setattr(training._Run, "save", save_and_stop)
    with pytest.raises(KeyboardInterrupt):
        method.train(corpus, Context(threads=3, checkpoint=tmp_path / "state", checkpoint_seconds=0))
    resumed = method.train(corpus, context := Context(threads=5, checkpoint=tmp_path / "state"))
    assert context.resumed_seconds > 0 and np.array_equal(resumed.vectors, expected)
