from .task import TASKS, read_categories

__all__ = ["TASKS", "read_categories"]
