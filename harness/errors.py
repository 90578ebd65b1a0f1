"""The failures that reach the user as one message, without a traceback."""

import traceback
from collections.abc import Iterable
from difflib import get_close_matches


class HarnessError(Exception):
    """A step failed."""

    exit_status = 1


class InputError(HarnessError, ValueError):
    """A file, name or value from the user cannot be used."""

    exit_status = 2


class Unavailable(HarnessError):
    """A dataset cannot be had. The message says how to get it."""


def unknown(kind: str, name: str, known: Iterable[str], listed: bool = True) -> InputError:
    names = sorted(set(known))
    nearest = get_close_matches(name.lower(), names, n=3, cutoff=0.5)
    hint = f"Did you mean {', '.join(nearest)}?" if nearest else f"Choose from: {', '.join(names)}." * listed
    return InputError(f"unknown {kind} {name!r}. {hint}".strip())


def describe(error: Exception) -> str:
    """A foreseen failure's message. Anything else is a bug, so it comes with its traceback."""
    if isinstance(error, HarnessError | OSError):
        return str(error)
    if isinstance(error, MemoryError):
        return f"out of memory. {error}"
    return "".join(traceback.format_exception(error))
