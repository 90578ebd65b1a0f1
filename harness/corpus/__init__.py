"""Text, found, read and tokenised once."""

from .corpus import Corpus

__all__ = ["Corpus"]
