"""The saved view that MLflow's table of runs opens on. Its own shows no metric."""

import json

from .fields import HEADLINES, headline_name

TAG = "mlflow.sharedViewState.harness"
_NAME = "attributes.`Run Name`"
_STATE = {
    "orderByKey": f"metrics.`{headline_name('overall')}`",
    "orderByAsc": False,
    "selectedColumns": [f"metrics.`{headline_name(name)}`" for name in HEADLINES],
    "columnOrder": [_NAME],  # a width counts only for a column that is listed here
    "columnWidths": {_NAME: 400},
}
VIEW = json.dumps({"name": "Scores", "createdAt": 0, "state": json.dumps(_STATE)})


def page(experiment: str) -> str:
    """What follows the server's address."""
    return f"/#/experiments/{experiment}/runs?workflowType=machine_learning&viewStateShareKey=harness"
