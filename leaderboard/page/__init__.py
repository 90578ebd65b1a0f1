"""The leaderboard as one self-contained HTML file. Its template, scripts and styles are in `assets`."""

from .rendering import render

__all__ = ["render"]
