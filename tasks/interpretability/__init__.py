from .datasets import TASKS
from .seeds import seed_match

__all__ = ["TASKS", "seed_match"]
