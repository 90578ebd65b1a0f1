"""Text, found, read and tokenised once."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .corpus import Corpus

__all__ = ["Corpus"]


def __getattr__(name: str) -> Any:
    """Import on first use: `Embedding` needs this package's token rule, and a corpus needs its module."""
    if name == "Corpus":
        from .corpus import Corpus

        return Corpus
    raise AttributeError(f"module 'harness.corpus' has no attribute {name!r}")
