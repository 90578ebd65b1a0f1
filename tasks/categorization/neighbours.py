"""The ranked clustering: each word gathers its nearest words, as many as its category has.

Unlike k-means it has no random start, and unlike co-clustering it does not depend on the axes.
"""

import numpy as np

from harness.embedding import Array, Embedding

WORDS_AT_ONCE = 512


def neighbour_purity(embedding: Embedding, rows: Array, classes: Array) -> Array:
    """For each listed word, the percentage of its category's other words that it gathers or is gathered by.

    Unknown words, whose row is -1, gather none and are gathered by none, but still count in their category.
    """
    distinct, places = np.unique(rows[rows >= 0], return_inverse=True)
    units = embedding.unit(distinct)
    place_of = np.full(len(rows), -1)
    place_of[rows >= 0] = places
    purity = np.zeros(len(rows))
    for category in np.unique(classes):
        listed = classes == category
        members = np.flatnonzero(listed & (rows >= 0))
        own, member_of = np.unique(place_of[members], return_inverse=True)  # two spellings can share a row
        if len(own) > 1:
            purity[members] = 100 * _links(units, own)[member_of] / (listed.sum() - 1)
    return purity


def _links(units: Array, members: Array) -> Array:
    """How many members each one gathers, averaged with how many gather it. Ties share the last places."""
    room = len(members) - 1
    links = np.zeros(len(members))
    for start in range(0, len(members), WORDS_AT_ONCE):
        block = slice(start, start + WORDS_AT_ONCE)
        # Rounded, so that words which tie in exact arithmetic tie here.
        cosines = np.round(units[members[block]].astype(np.float64) @ units.T, 6)
        cosines[np.arange(len(cosines)), members[block]] = -np.inf
        edge = np.partition(cosines, -room, axis=1)[:, [-room]]
        inside, tied = cosines > edge, cosines == edge
        tie_share = (room - inside.sum(axis=1, keepdims=True)) / tied.sum(axis=1, keepdims=True)
        gathered = inside[:, members] + tie_share * tied[:, members]
        links[block] += gathered.sum(axis=1) / 2
        links += gathered.sum(axis=0) / 2
    return links
