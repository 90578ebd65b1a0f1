"""The built-in tasks, a file or folder a family."""

from . import analogy, categorization, classification, fairness, interpretability, languages, similarity, sts

TASKS = [
    *similarity.TASKS,
    *sts.TASKS,
    *analogy.TASKS,
    *classification.TASKS,
    *fairness.TASKS,
    *interpretability.TASKS,
    *categorization.TASKS,
    *languages.TASKS,
]
