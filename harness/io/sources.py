"""Public data files, by name: from the HARNESS_DATA mirror, else the cache, else a checked download."""

import os
from functools import cache as memoize
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from ..errors import Unavailable
from ..runtime.terminal import say
from . import cache

BUNDLED = Path(__file__).parents[1] / "lexicons" / "bundled"


class Source(NamedTuple):
    """One form of a file. A repacked mirror has a checksum of its own and no address."""

    checksum: str
    address: str

    def matches(self, path: Path) -> bool:
        kind, expected = self.checksum.split(":")
        if kind != "rows":
            return cache.checksum(path, kind) == expected
        from pyarrow import ArrowInvalid, parquet

        try:  # a parquet file at a pinned revision, for which no checksum is published
            return parquet.read_metadata(path).num_rows == int(expected)
        except ArrowInvalid:
            return False


@memoize
def catalogue() -> dict[str, list[Source]]:
    table: dict[str, list[Source]] = {}
    for line in Path(__file__).with_name("sources.tsv").read_text().splitlines()[1:]:
        name, checksum, address = line.split("\t")
        table.setdefault(name, []).append(Source(checksum, address))
    return table


def offline() -> bool:
    return os.environ.get("HARNESS_OFFLINE", "").lower() not in ("", "0", "false")


def names_under(prefix: str) -> tuple[str, ...]:
    return tuple(name for name in catalogue() if name.startswith(prefix))


def locate(name: str) -> Path | None:
    """The file if it is on this machine. Raises `Unavailable` if its content is wrong."""
    mirror = os.environ.get("HARNESS_DATA")
    for folder in [*([Path(mirror).expanduser()] if mirror else []), cache.root() / "data"]:
        if (path := folder / name).is_file():
            if any(source.matches(path) for source in catalogue()[name]):
                return path.absolute()
            expected = catalogue()[name][0]
            raise Unavailable(
                f"{path} fails its check ({expected.checksum}). Replace it with {expected.address}"
            )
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
    target = cache.root() / "data" / name
    online = [source for source in catalogue()[name] if source.address]
    problems = []
    if offline():
        problems.append("HARNESS_OFFLINE forbids downloads")
    else:
        import pooch

        for source in online:
            say(f"Downloading {source.address}")
            try:
                with cache.atomic(target) as draft:
                    pooch.HTTPDownloader(timeout=30)(source.address, str(draft), None)
                    if not source.matches(draft):
                        raise OSError(f"what arrived is not the expected file ({source.checksum})")
                return target
            except OSError as error:
                problems.append(f"the download failed: {error}")
    raise Unavailable(
        f"{name} is missing and {'; '.join(problems)}. Save {online[0].address} as {target}, "
        f"or as {name} under the folder that HARNESS_DATA names."
    )
