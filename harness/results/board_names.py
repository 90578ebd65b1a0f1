"""What boards are called."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePath

from .commands import values_of
from .records import Record, Result

TITLED_TASKS = 3
READING_OPTIONS = ("--language", "--tokens", "--column", "--encoding")


def board_title(input_name: str, record: Record, tasks: Collection[Result], earlier: bool) -> str:
    parts = [input_name]
    if record.restriction:
        parts.append(f"cut to {record.words:,} words")
    own = [
        " ".join([result.task, *(f"{key}={value}" for key, value in result.settings.items())])
        for result in tasks
        if not result.is_standard
    ]
    if own:
        named = own[:TITLED_TASKS]
        more = len(tasks) - len(named)
        parts.append(f"on {', '.join(named)}" + (f" and {more} more" if more else ""))
    if record.source != "starter" and all(result.suite == "starter" for result in tasks):
        parts.append("on the starter's tasks")
    if earlier:
        parts.append("scored under earlier rules")
    return ", ".join(parts)


def corpus_names(records: Sequence[Record]) -> dict[str, str]:
    """By checksum. Corpora of one file name are told apart by the plainest thing in which they differ."""
    corpora: dict[str, Record] = {}
    for record in records:
        if record.trained:
            corpora.setdefault(record.source_checksum, record)
    namesakes = defaultdict(list)
    for record in corpora.values():
        namesakes[record.source].append(record)

    names = {}
    for group in namesakes.values():
        candidates = list(_ever_fuller_names(group))
        for index, record in enumerate(group):
            unique = (each[index] for each in candidates if each.count(each[index]) == 1)
            names[record.source_checksum] = next(unique)
    return names


def _ever_fuller_names(group: Sequence[Record]) -> Iterator[list[str]]:
    """Each list has a name for every corpus. Those of the last list all differ."""
    paths = [PurePath(next(iter(values_of("--corpus", record.arguments)), "")) for record in group]
    folders = [path.parent.parts for path in paths]
    depth = 0  # the fewest folders that tell apart all the corpora that folders can
    while len({parts[::-1][:depth] for parts in folders}) < len(set(folders)):
        depth += 1
    names = [
        PurePath(*parts[::-1][:depth][::-1], record.source).as_posix()
        for parts, record in zip(folders, group, strict=True)
    ]
    yield names
    options = [_reading_options(record) for record in group]
    sizes = [f"{record.tokens or 0:,} tokens" for record in group]
    checksums = [record.source_checksum[:8] for record in group]
    for remarks in options, sizes, checksums:
        yield [f"{name} ({remark})" if remark else name for name, remark in zip(names, remarks, strict=True)]


def _reading_options(record: Record) -> str:
    words = [
        f"{option} {value}" for option in READING_OPTIONS for value in values_of(option, record.arguments)
    ]
    if "--keep-case" in record.arguments:
        words.append("--keep-case")
    return " ".join(words)
