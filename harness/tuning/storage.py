"""Studies on disk, in Optuna's SQLite storage."""

from pathlib import Path
from typing import Any

from ..errors import InputError
from ..io import cache
from ..results.store.database import address
from .trials import Trial

FORMAT = 2  # adds studies of an objective, whose trials have that one score
DATABASE = "study.db"


def create(folder: Path, objectives: int) -> None:
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    with cache.atomic(folder / DATABASE) as draft:  # a kill must not leave half of the tables
        storage = optuna.storages.RDBStorage(address(draft))
        study = optuna.create_study(storage=storage, study_name="study", directions=["maximize"] * objectives)
        study.set_user_attr("format", FORMAT)
        storage.remove_session()
        storage.engine.dispose()


def load(folder: Path) -> Any:
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.load_study(study_name="study", storage=address(folder / DATABASE))
    if study.user_attrs.get("format", FORMAT) > FORMAT:
        raise InputError(f"{folder}: the study is from a later release: upgrade harness")
    return study


def trials_of(study: Any) -> list[Trial]:
    finished = [each for each in study.trials if each.state.is_finished()]
    return [Trial.from_stored(each.user_attrs["trial"]) for each in finished if "trial" in each.user_attrs]


def folders(out: Path) -> list[Path]:
    return sorted(path.parent for path in out.glob(f"tuning/*/{DATABASE}"))
