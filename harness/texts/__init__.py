"""Texts as the mean of their words' vectors."""

from .encoding import Encoded, encode, piece_means

__all__ = ["Encoded", "encode", "piece_means"]
