"""Labels in a user's file that are likely to be slips of the hand."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

MOST_NAMED = 10
# Spaces and punctuation, but not what tells -1 from 1, 1.5 from 15 or c++ from c.
SLIGHT = re.compile(r"""[\s_;:!?"']|[.,](?!\d)|(?<=\w)-(?=\w)""")


def doubtful_classes(labels: Iterable[str], fewest: int) -> Iterator[str]:
    """A note that names the classes of under `fewest` rows, and those spelled nearly like a larger one."""
    spellings: dict[str, str] = {}
    doubts = []
    for label, count in Counter(map(str, labels)).most_common():
        larger = spellings.setdefault(SLIGHT.sub("", label), label)
        rows = "1 row" if count == 1 else f"{count:,} rows"
        if larger != label:
            doubts.append(f"{label!r} ({rows}, beside {larger!r})")
        elif count < fewest:
            doubts.append(f"{label!r} ({rows})")
    if doubts:
        more = f" and {len(doubts) - MOST_NAMED:,} more" if len(doubts) > MOST_NAMED else ""
        yield f"Each of these is scored as a class of its own: {', '.join(doubts[:MOST_NAMED])}{more}."
