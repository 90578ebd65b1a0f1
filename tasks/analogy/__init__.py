from . import bats, task

TASKS = [*task.TASKS, bats.BATS]

__all__ = ["TASKS"]
