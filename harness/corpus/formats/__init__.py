"""The prose of a corpus's files, whatever their format. Every reader streams."""

from .document import PIECE, Document, format_by_name, is_clutter
from .opening import read_prose

__all__ = ["PIECE", "Document", "format_by_name", "is_clutter", "read_prose"]
