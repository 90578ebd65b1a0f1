"""Vocabularies whose words carry a language or a tag, such as `/c/en/cat` and `cat_NOUN`.

Tasks may spell their words the same way, so the words stay as they are unless the user asks.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..embedding import Array
from ..errors import InputError

BARE = "bare"
SAMPLED_WORDS = 2000
LISTED = 8  # labels in a message
# Tags are tried first, because `run_VERB` also fits the pattern of `eng_cat`.
FORMS = {
    "tag": re.compile(
        r"(?P<word>.+?)(?P<affix>(_|\||/|::?|-|\.|#)"
        r"(?P<label>[A-Z][A-Z$]{0,11}|[nvajrs]|noun|verb|adj|adv|propn|(?<=[_|])[a-z]{2}))"
    ),
    "prefix": re.compile(r"(?P<affix>(/c/|/)?(?P<label>[a-z]{2,3}(-[A-Za-z]{2,4})?)[/:_|])(?P<word>.+)"),
}


class Affixes(NamedTuple):
    form: str
    labels: list[str]  # the commonest first
    described: str


def find(words: Sequence[str]) -> Affixes | None:
    """What most words carry, if they carry anything."""
    sample = words[:: len(words) // SAMPLED_WORDS + 1]
    for form, pattern in FORMS.items():
        matches = [match for word in sample if (match := pattern.fullmatch(word))]
        if len(matches) > 1 and len(matches) >= 0.75 * len(sample):
            labels = [label for label, _ in Counter(match["label"] for match in matches).most_common()]
            affixes = [affix for affix, _ in Counter(match["affix"] for match in matches).most_common()]
            listed = ", ".join(affixes[:LISTED]) + (", ..." if len(affixes) > LISTED else "")
            return Affixes(form, labels, f"a {form} ({listed}), as in {matches[0][0]}")
    return None


def notes_on(words: Sequence[str]) -> list[str]:
    if not (found := find(words)):
        return []
    if found.form == "prefix" and len(found.labels) > 1:
        remedy = f"To keep one language without it, add its code to the file's name: FILE#{found.labels[0]}"
    else:
        remedy = f"To remove it, add #{BARE} to the file's name: FILE#{BARE}"
    return [f"The words carry {found.described}, so plain words are not found. {remedy}."]


def remove(words: Sequence[str], vectors: Array, choice: str, name: str) -> tuple[list[str], Array, str]:
    """All words without their affix, or only those of the label `choice`, and a note that says so."""
    if not (found := find(words)):
        raise InputError(f"{name}: #{choice} chooses nothing: the words carry no language prefix or tag")
    pattern = FORMS[found.form]
    rows: dict[str, int] = {}
    for row, word in enumerate(words):
        match = pattern.fullmatch(word)
        if choice == BARE:
            rows.setdefault(match["word"] if match else word, row)
        elif match and match["label"] == choice:
            rows.setdefault(match["word"], row)
    choices = ", ".join(f"#{label}" for label in found.labels[:LISTED])
    if not rows:
        raise InputError(f"{name}: no word has the {found.form} {choice}. The commonest are {choices}")
    if choice == BARE and found.form == "prefix" and len(found.labels) > 1:
        raise InputError(f"{name}: #{BARE} would mix the words of several languages. Choose one: {choices}")
    note = f"The words carried {found.described}, which is removed."
    if len(rows) == len(words):
        return list(rows), vectors, note
    kept = "the first of each spelling" if choice == BARE else f"those of {choice}"
    return (
        list(rows),
        vectors[list(rows.values())],
        f"{note} Kept, as {kept}: {len(rows):,} of {len(words):,}.",
    )
