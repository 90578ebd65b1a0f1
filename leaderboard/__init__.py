"""The leaderboard, made from MLflow alone: a page, Markdown, CSV and JSON."""

from .publish import build, refresh

__all__ = ["build", "refresh"]
