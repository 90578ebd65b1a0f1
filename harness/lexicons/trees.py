"""Cutting a thesaurus's tree into groups of words."""

import heapq
from statistics import median
from typing import NamedTuple

from ..tokens.vocabulary import Vocabulary

Groups = dict[str, list[int]]  # each concept's rows in the vocabulary, most frequent first


class Node(NamedTuple):
    name: str
    words: list[str]
    children: list[int]  # positions in the tree's list of nodes, where the root comes first


def members(tree: list[Node], vocabulary: Vocabulary) -> list[set[int]]:
    """The known words at or under each node. Children come after their parents."""
    found: list[set[int]] = [set() for _ in tree]
    for index, node in reversed(list(enumerate(tree))):
        found[index] = set(map(vocabulary.row, node.words)).union(*(found[i] for i in node.children)) - {-1}
    return found


def split_largest(tree: list[Node], vocabulary: Vocabulary, count: int, smallest: int) -> Groups:
    """Replace the largest node by its children until there are enough, as in Şenel et al. 2022.

    A small vocabulary never gives enough. The cut that gave the most is then the answer.
    """
    under = members(tree, vocabulary)
    splittable, leaves, best = [(-len(under[0]), 0)], [], []  # type: ignore[var-annotated]
    while splittable and len(best) <= count:
        _, index = heapq.heappop(splittable)
        if index and not tree[index].children:
            leaves.append(index)
        for child in tree[index].children:
            if len(under[child]) >= smallest:
                heapq.heappush(splittable, (-len(under[child]), child))
        if len(splittable) + len(leaves) >= len(best):
            best = leaves + [index for _, index in splittable]
    best.sort(key=lambda index: (-len(under[index]), index))
    return {tree[index].name: sorted(under[index]) for index in best[:count]}


def most_common(tree: list[Node], vocabulary: Vocabulary, count: int, smallest: int, largest: int) -> Groups:
    """Descend to nodes that are small enough and keep those of the most frequent words, as UniImp does."""
    under, groups = members(tree, vocabulary), {}
    waiting = [section for top in tree[0].children for section in tree[top].children]
    while waiting:
        index = waiting.pop()
        if len(under[index]) > largest and tree[index].children:
            waiting += tree[index].children
        elif len(under[index]) >= smallest:
            groups[tree[index].name] = sorted(under[index])[:largest]
    return dict(sorted(groups.items(), key=lambda group: (median(group[1]), group[0]))[:count])
