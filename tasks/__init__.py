"""The built-in tasks, a file a family."""

from . import analogy, biosbias, categorization, classification, fairness, interpretability, similarity

TASKS = [
    task
    for module in (similarity, analogy, classification, biosbias, fairness, interpretability, categorization)
    for task in module.TASKS
]
