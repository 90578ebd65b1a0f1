from . import associations, biosbias

TASKS = [*biosbias.TASKS, *associations.TASKS]
