"""The user's own methods, from a file or as a class, with no packaging."""

from .adopting import from_class, from_file, is_reference, keep_source, names_a_file, reduced
from .mistakes import located, wrong_result

__all__ = [
    "from_class",
    "from_file",
    "is_reference",
    "keep_source",
    "located",
    "names_a_file",
    "reduced",
    "wrong_result",
]
