"""Texts as the mean of their words' vectors."""

from .encoding import Encoded, encode

__all__ = ["Encoded", "encode"]
