"""Dividing a dataset into the half that tuning sees and the half that is reported."""

import hashlib
import re
from collections.abc import Sequence

import numpy as np

from harness.embedding import Array
from harness.errors import InputError
from harness.scores import FLOOR
from harness.task import Part
from harness.tokens.spelling import standard


def item_name(*texts: str) -> str:
    """Equal for items that differ only in case, spacing, punctuation or the order of their texts."""
    plain = (" ".join(re.findall(r"[^\W_]+", standard(text).casefold())) or text for text in texts)
    return "\t".join(sorted(plain))


def in_half(part: Part, names: Sequence[str], groups: Sequence[str] | None = None) -> Array:
    """Which items are in this half. Those of one name stay together, and each group is divided evenly.

    The order of the rows plays no part.
    """
    group_of: dict[str, str] = {}
    for name, group in zip(names, groups or [""] * len(names), strict=True):
        group_of[name] = min(group, group_of.get(name, group))
    shuffled = sorted(group_of, key=lambda name: (group_of[name], hashlib.sha256(name.encode()).digest()))
    chosen = set(shuffled[::2] if part == "test" else shuffled[1::2])
    return np.array([name in chosen for name in names], bool)


def check_size(task: str, count: int) -> None:
    if count < FLOOR:
        raise InputError(f"{task}: a score needs {FLOOR} items, and this half of them has {count}")
