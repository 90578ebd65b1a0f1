"""Opening MLflow, and finding our experiment in it."""

import itertools
import logging
import os
from pathlib import Path
from typing import Any

from ...errors import HarnessError
from ...io import cache
from . import view
from .database import address

EXPERIMENT = "harness"
OURS = "harness.experiment"  # the tag by which it is still found once it is renamed
EXPERIMENT_TAGS = {OURS: "true", "mlflow.experimentKind": "custom_model_development", view.TAG: view.VIEW}


def client_for(uri: str) -> Any:
    from mlflow import MlflowClient

    logging.getLogger("mlflow").setLevel(logging.WARNING)
    os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
    os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")
    return MlflowClient(uri)


def create_database(path: Path, artifacts: Path) -> None:
    """MLflow makes its tables in many steps, so a kill midway must not leave them under the real name."""
    from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

    logging.getLogger("mlflow").setLevel(logging.WARNING)
    with cache.atomic(path) as draft:
        SqlAlchemyStore(address(draft), artifacts.as_uri()).engine.dispose()


def experiments(client: Any, location: str | None) -> list[str]:
    """Ours, oldest first, whatever they are called now. If all were deleted, there is a new one.

    `location` is that of a local store's artifacts.
    """
    from mlflow.exceptions import MlflowException

    try:
        if not _find(client, location):
            _create(client, location)
        return _find(client, location)
    except MlflowException as error:
        raise HarnessError(f"MLflow cannot be used: {error.message}") from None


def _find(client: Any, location: str | None) -> list[str]:
    found = list(client.search_experiments(filter_string=f"tags.`{OURS}` = 'true'"))
    if not found:  # format 1 did not tag it
        if location:
            found = [each for each in client.search_experiments() if each.artifact_location == location]
        else:
            found = list(client.search_experiments(filter_string=f"name = '{EXPERIMENT}'"))
        for each in found:
            client.set_experiment_tag(each.experiment_id, OURS, "true")
    return [each.experiment_id for each in sorted(found, key=lambda each: each.creation_time or 0)]


def _create(client: Any, location: str | None) -> None:
    from mlflow.exceptions import MlflowException

    # A deleted experiment keeps its name.
    names = itertools.chain([EXPERIMENT], (f"{EXPERIMENT} {number}" for number in itertools.count(2)))
    name = next(name for name in names if client.get_experiment_by_name(name) is None)
    try:
        client.create_experiment(name, location, EXPERIMENT_TAGS)
    except MlflowException:
        if not _find(client, location):  # unless another machine got there first
            raise
