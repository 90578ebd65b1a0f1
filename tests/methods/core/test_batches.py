from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.corpus import Corpus
from harness.methods.core import sampling
from harness.methods.core.batches import Batches, tile_of
from harness.methods.core.groups import grouped
from harness.methods.core.pairs import tiled_pairs
from harness.methods.core.stripes import Stripes

WORDS = 23
EVEN = np.full(WORDS, 1 / WORDS)


def state(seed=0):
    return np.random.SeedSequence(seed).generate_state(2, np.uint64)


def pairs_in(tokens, spans):
    return [
        (tokens[centre], tokens[at])
        for centre, span in enumerate(spans)
        for at in range(*span)
        if at != centre
    ]


@given(st.lists(st.integers(-1, 0), max_size=60), st.integers(1, 12))
def test_windows_stay_within_their_line(marks, window):
    lines = np.cumsum(np.array(marks, int) < 0)
    ids = np.where(np.array(marks, int) < 0, -1, np.arange(len(marks))).astype(np.int32)
    found = pairs_in(*sampling.windows(ids, np.ones(len(ids), np.float32), window, state()))
    assert all(lines[a] == lines[b] and abs(int(a) - int(b)) <= window for a, b in found)
    assert {(a, a + 1) for a in range(len(ids) - 1) if min(ids[a : a + 2]) >= 0} <= set(found)


@given(st.lists(st.lists(st.integers(-1, WORDS - 1), max_size=40), min_size=1, max_size=4), st.integers(1, 7))
def test_tiles_hold_every_pair_once(parts, count):
    keep = np.ones(WORDS, np.float32)
    texts = [sampling.windows(np.array(ids, np.int32), keep, 3, state()) for ids in parts]
    stripes = Stripes.deal(count, EVEN, EVEN, np.random.default_rng(0))
    pairs, starts = tiled_pairs(texts.__getitem__, len(texts), stripes, threads=2)
    found = Counter(
        (stripes.words[tile // count, word], stripes.words[tile % count, context])
        for tile in range(count**2)
        for word, context in pairs[starts[tile] : starts[tile + 1]]
    )
    assert found == Counter(pair for text in texts for pair in pairs_in(*text))


@pytest.mark.parametrize("epochs", [1, 3, 20])
def test_an_epochs_groups_hold_each_neighbour_but_where_pieces_meet(lee, epochs):
    corpus = Corpus.find([str(lee)])
    counts = corpus.counts()
    keep, chances = np.ones(len(counts), np.float32), counts / counts.sum()
    batches = Batches(corpus, counts, keep, chances, window=1, dim=8, epochs=epochs, rate=0.025, seed=1)
    batches.stripe_count = 3
    found = Counter()
    for number in range(batches.per_epoch):
        batch = batches.prepare(number, threads=1)
        for stripes in np.ndindex(3, 3):
            groups, near = grouped(tile_of(batch, np.array(stripes)), 5)
            assert 0 < groups[:, 2].min() <= groups[:, 2].max() <= 5
            found.update((word, each) for word, first, size in groups for each in near[first : first + size])

    ids = corpus.ids(0, len(corpus))
    meet = [(ids[at - 1], ids[at]) for at in range(1, len(ids)) if at % batches.piece_size]
    neighbours = [pair for pair in meet if min(pair) >= 0]
    assert found == Counter(neighbours) + Counter((b, a) for a, b in neighbours)


@pytest.mark.parametrize("count", [1, 4])
def test_each_word_is_noise_as_often_as_in_word2vec(count):
    """There, a word is drawn by its chance for each pair whose context it is not."""
    random = np.random.default_rng(0)
    shares, chances = random.dirichlet(np.full(WORDS, 5), 2)
    stripes, found = Stripes.deal(count, shares, chances, random), np.zeros(WORDS)
    for stripe in range(count):
        table, draws = stripes.noise_tables[stripe], state()
        drawn = stripes.words[stripe, [sampling.draw(table, draws) for _ in range(20_000)]]
        other_pairs = shares[stripes.stripe_of[:WORDS] == stripe].sum() - shares
        found += stripes.noise_weights[stripe] * np.bincount(drawn, minlength=WORDS) / 20_000 * other_pairs
    assert found == pytest.approx(chances * (1 - shares), rel=0.02)
