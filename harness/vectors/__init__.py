"""Reading and writing vector files."""

from .loading import VectorFile, as_embedding, load
from .saving import check_target, save, target_of

__all__ = ["VectorFile", "as_embedding", "check_target", "load", "save", "target_of"]
