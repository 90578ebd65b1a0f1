"""Reading and writing vector files."""

from .loading import VectorFile, as_embedding, file_named, load
from .saving import check_target, save, target_of

__all__ = ["VectorFile", "as_embedding", "check_target", "file_named", "load", "save", "target_of"]
