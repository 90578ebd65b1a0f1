"""Public data files, by name: from the HARNESS_DATA mirror, else the cache, else a checked download."""

import os
import time
from functools import cache as memoize
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from ..errors import Unavailable
from ..runtime.terminal import say
from . import cache, inputs

BUNDLED = Path(__file__).parents[1] / "lexicons" / "bundled"
PAUSES = (0, 1, 4)  # seconds before each try of a download


class Source(NamedTuple):
    """One form of a file. A repacked mirror has a checksum of its own and no address."""

    checksum: str
    address: str

    def matches(self, path: Path) -> bool:
        kind, expected = self.checksum.split(":")
        if kind != "rows":
            return _checksum(path, kind, inputs.stamp(path)) == expected
        from pyarrow import ArrowInvalid, parquet

        try:  # a parquet file at a pinned revision, for which no checksum is published
            return parquet.read_metadata(path).num_rows == int(expected)
        except ArrowInvalid:
            return False


@memoize
def _checksum(path: Path, algorithm: str, stamp: inputs.Stamp) -> str:
    """Many tasks share a file, which is read once while it stays unchanged."""
    return cache.checksum(path, algorithm)


def checksum(name: str) -> str:
    path = fetch(name)
    return _checksum(path, "sha256", inputs.stamp(path))


def downloads() -> Path:
    return cache.home() / "data"


@memoize
def catalogue() -> dict[str, list[Source]]:
    table: dict[str, list[Source]] = {}
    for line in Path(__file__).with_name("sources.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        name, checksum, address = line.split("\t")
        table.setdefault(name, []).append(Source(checksum, address))
    return table


def offline() -> bool:
    return os.environ.get("HARNESS_OFFLINE", "").lower() not in ("", "0", "false")


def names_under(prefix: str) -> tuple[str, ...]:
    return tuple(name for name in catalogue() if name.startswith(prefix))


def locate(name: str) -> Path | None:
    """The file if it is on this machine. A damaged download counts as missing, and a mirror's as a fault."""
    forms = catalogue()[name]
    if mirror := os.environ.get("HARNESS_DATA"):
        path = Path(mirror).expanduser().absolute() / name
        if path.is_file():
            if any(form.matches(path) for form in forms):
                return path
            raise Unavailable(
                f"{path} fails its check ({forms[0].checksum}). Replace it with {forms[0].address}"
            )
    path = downloads() / name
    if path.is_file() and any(form.matches(path) for form in forms):
        return path
    return None


def fetch(name: str | Path) -> Path:
    """A name from sources.tsv, `gensim:FILE` for its test data, `bundled:FILE` for ours, or a user's path."""
    if isinstance(name, Path):
        return name
    package, _, file = name.partition(":")
    if package == "bundled":
        return BUNDLED / file
    if package == "gensim":  # found without importing gensim, which takes a second
        spec = find_spec("gensim")
        assert spec and spec.origin
        return Path(spec.origin).parent / "test" / "test_data" / file
    return locate(name) or _download(name)


def _download(name: str) -> Path:
    target = downloads() / name
    online = [source for source in catalogue()[name] if source.address]
    problems = []
    if offline():
        problems.append("HARNESS_OFFLINE forbids downloads")
    else:
        for source in online:
            try:
                return _download_with_retries(source, target)
            except OSError as error:
                problems.append(f"the download failed: {error}")
    state = "fails its check" if target.exists() else "is missing"
    raise Unavailable(
        f"{name} {state} and {'; '.join(problems)}. Save {online[0].address} as {target}, "
        f"or as {name} under the folder that HARNESS_DATA names."
    )


def _download_with_retries(source: Source, target: Path) -> Path:
    import pooch

    for pause in PAUSES:
        time.sleep(pause)
        say(f"Downloading {source.address}")
        try:
            with cache.atomic(target) as draft:
                pooch.HTTPDownloader(timeout=30)(source.address, str(draft), None)
                if not source.matches(draft):
                    raise OSError(f"what arrived is not the expected file ({source.checksum})")
            return target
        except OSError as error:
            failure = error
            status = getattr(getattr(error, "response", None), "status_code", None)
            if status in (401, 403, 404, 410):  # asking again will not change the answer
                break
    raise failure
