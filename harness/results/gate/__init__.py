"""The regression gate: rerun a baseline from scratch, and fail on a drop that seed noise does not explain."""

from .checking import check
from .verdict import HEADERS, Verdict

__all__ = ["HEADERS", "Verdict", "check"]
