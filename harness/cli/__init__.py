"""The command line, a file a verb."""

from .app import main

__all__ = ["main"]
