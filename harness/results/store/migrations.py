"""Reading the records of earlier releases."""

import json
import shlex
from pathlib import PurePath
from typing import Any

from ...errors import InputError
from ...task import family_of
from ..records import FORMAT, Record


def read_record(content: bytes) -> Record:
    stored = json.loads(content)
    if stored["format"] > FORMAT:
        raise InputError(
            f"run {stored.get('run_id')} has format {stored['format']}, from a later release: upgrade harness"
        )
    if stored["format"] == 1:
        stored = _from_format_1(stored)
    return Record.model_validate(stored)


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Format 1 kept the request only as a command line, and not the versions of the steps."""
    words = shlex.split(stored.pop("command"))[2:]
    arguments, requests, settings = [], [], {}
    for option, value in zip(words[::2], words[1::2], strict=True):
        key, _, setting = value.partition("=")
        if option == "--task":
            requests = value.lower().split(",")
        elif option == "--set" and key in ("analogy.rule", "interpretability.concepts"):
            settings[key] = setting
        elif option != "--seed":
            arguments += [option, value]
    renamed = {"cell": "embedding_key", "row": "row_key", "build": "embedding", "has_reading": "has_poles"}
    record = {renamed.get(name, name): value for name, value in stored.items()}
    named_config = PurePath(words[1]).name == words[1] and not words[1].endswith(".toml")
    results = [_result_from_format_1(each, requests, settings, named_config) for each in stored["results"]]
    starter = words[1] in ("starter", "ci") or (
        not named_config and any(result["suite"] == "starter" for result in results)
    )
    suite = "starter" if starter else "standard"
    return record | {"format": 2, "arguments": arguments, "suite": suite, "code": {}, "results": results}


def _result_from_format_1(
    stored: dict[str, Any], requests: list[str], settings: dict[str, str], named_config: bool
) -> dict[str, Any]:
    name, family = stored["task"], family_of(stored["task"])
    own_settings = {key: value for key, value in settings.items() if key.startswith(f"{family}.")}
    if ":" in name:
        task_id, requested_as = f"{family}:{stored['checksum'][:24]}", name
        if "is_pos" in stored["headline"]:
            requested_as = name.replace(":", "/semcat:", 1)
        else:
            own_settings.pop("interpretability.concepts", None)
    else:
        task_id = f"{name}:{stored['key']}" if own_settings else name
        requested_as = name
        if "all" in requests or family in requests:
            requested_as = "all" if "all" in requests and named_config else family
    return stored | {
        "task_id": task_id,
        "code": {"intervals": "1"},
        "suite": "starter" if "/starter-" in name else "standard",
        "requested_as": requested_as,
        "settings": own_settings,
    }
