"""MLflow, the one record of results. Nothing outside this folder touches its client."""

from .store import EMBEDDING, NO_RUNS, POLES, VOCABULARY, DamagedRun, Store

__all__ = ["EMBEDDING", "NO_RUNS", "POLES", "VOCABULARY", "DamagedRun", "Store"]
