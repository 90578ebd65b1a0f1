import json
from itertools import combinations

import numpy as np

from harness.io import sources
from harness.lexicons import bundle, concepts, gender, roget, trees
from harness.lexicons.trees import Node
from harness.tokens.vocabulary import Vocabulary


def test_the_largest_node_is_split_until_there_are_enough_groups():
    words = Vocabulary("abcdefgh")
    tree = [Node("root", [], [1, 2]), Node("big", ["a"], [3, 4, 5]), Node("small", [*"ghx"], [])]
    tree += [Node("one", [*"bcd"], []), Node("two", [*"ef"], []), Node("tiny", ["a"], [])]
    assert trees.split_largest(tree, words, 1, 2) == {"big": [0, 1, 2, 3, 4, 5]}
    assert trees.split_largest(tree, words, 9, 2) == {"one": [1, 2, 3], "small": [6, 7], "two": [4, 5]}


def test_a_fifth_is_held_out_and_a_fifth_of_the_rest_validates():
    words = [f"word{number}" for number in range(20_000)]
    held, validation = (set(filter(rule, words)) for rule in (concepts.is_held_out, concepts.is_validation))
    assert abs(len(held) - 4000) < 200 and abs(len(validation) - 3200) < 200 and not held & validation


def test_the_gender_lists_share_no_word():
    lists = [
        *gender.groups().values(),
        *(gender.own()[name] for name in gender.own() if "names" in name or "stereo" in name),
    ]
    assert all(set(first).isdisjoint(second) for first, second in combinations(lists, 2))


def test_the_bundled_lists_are_what_the_code_derives(mirror, tmp_path):
    bundle.write(tmp_path)
    written = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert len(written) == 3 and written == {name: (sources.BUNDLED / name).read_text() for name in written}


def test_roget_agrees_with_the_tree_of_the_uniimp_authors(mirror):
    def leaves(node):
        return (
            [node["words"]]
            if "words" in node
            else [each for child in node["children"] for each in leaves(child)]
        )

    def single(words):
        return {word for word in words if word.isalpha()}

    theirs = [
        single(words)
        for words in leaves(json.loads((mirror / "lexicons/roget/roget-1911-tree.json").read_text()))
    ]
    tree = roget.read_tree(sources.fetch(roget.FILE))
    ours = [single(node.words) for node in tree if node.words]
    assert len(tree[0].children) == 6 and abs(len(ours) - len(theirs)) < 15
    overlaps = [max(len(head & other) / len(head | other) for other in ours) for head in theirs[::5] if head]
    assert np.median(overlaps) > 0.9 and np.mean(np.array(overlaps) > 0.6) > 0.95
