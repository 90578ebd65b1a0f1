"""The leaderboard, made from MLflow alone: a page, Markdown, CSV, JSON and LaTeX."""

from .publish import build, refresh

__all__ = ["build", "refresh"]
