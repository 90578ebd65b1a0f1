"""Character n-grams, from which a word that was never seen gets a vector."""

from .table import Subwords

__all__ = ["Subwords"]
