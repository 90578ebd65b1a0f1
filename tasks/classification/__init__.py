from .task import TASKS

__all__ = ["TASKS"]
