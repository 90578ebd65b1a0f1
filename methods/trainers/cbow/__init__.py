"""The continuous bag of words."""

from .method import Cbow

__all__ = ["Cbow"]
