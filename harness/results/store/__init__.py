"""MLflow, the one record of results. Nothing outside this folder touches its client."""

from .reader import EMBEDDING, NO_RUNS, POLES, VOCABULARY, DamagedRun
from .store import Store

__all__ = ["EMBEDDING", "NO_RUNS", "POLES", "VOCABULARY", "DamagedRun", "Store"]
