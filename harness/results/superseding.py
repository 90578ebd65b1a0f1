"""Which runs no longer speak for their method, and why."""

from collections import defaultdict
from collections.abc import Sequence

from . import identity
from .commands import has_edited_method
from .records import Record


def reasons(records: Sequence[Record]) -> dict[str, str]:
    """By run id. `records` come oldest first."""
    installed = identity.installed_code()
    later: dict[str, list[Record]] = defaultdict(list)
    found = {}
    for record in reversed(records):
        keys = {result.key for result in record.results}
        same = later[record.embedding_key]
        if identity.is_superseded(record.code, installed):
            found[record.run_id] = "made by earlier code"
        elif has_edited_method(record):
            found[record.run_id] = "its method's file was edited"
        elif any(identity.is_superseded(result.code, installed) for result in record.results):
            found[record.run_id] = "scored under earlier rules"
        elif heir := next((each for each in same if each.holds(record.restriction, keys)), None):
            found[record.run_id] = f"run {heir.run_id} has all its scores"
        same.append(record)
    return found
