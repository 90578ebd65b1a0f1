from . import biosbias, direction, gender_probe, recovery, weat

TASKS = [*recovery.TASKS, *biosbias.TASKS, *direction.TASKS, *gender_probe.TASKS, *weat.TASKS]
