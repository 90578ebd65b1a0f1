"""The source that a class is made of. Nothing here runs it."""

import ast
import hashlib
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

from . import cache

Sources = dict[Path, bytes]


def sources_of(files: Iterable[Path]) -> Sources:
    """Each of these modules or its whole package, and the neighbours that those import."""
    waiting = [package_of(file) for file in files]
    seen: set[Path] = set()
    sources: Sources = {}
    while waiting:
        unit = waiting.pop()
        if unit not in seen:
            seen.add(unit)
            for file in sorted(unit.rglob("*.py")) if unit.is_dir() else [unit]:
                sources[file] = file.read_bytes()
                waiting += _imported_neighbours(sources[file], unit.parent)
    return sources


def checksum_of(texts: Iterable[bytes]) -> str:
    return cache.key(sorted(hashlib.sha256(text).hexdigest() for text in texts))


def source_checksum(files: Iterable[Path]) -> str:
    return checksum_of(sources_of(files).values())


def package_of(path: Path) -> Path:
    """The folder of its outermost package, or else the file itself."""
    while (path.parent / "__init__.py").exists():
        path = path.parent
    return path


def is_library(name: str, file: str | None) -> bool:
    """Whether this module is ours, Python's or an installed one, rather than the user's own work."""
    package = name.partition(".")[0]
    if file is None:
        return package != "__main__" and name in sys.modules
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return package == "harness" or (package != "__main__" and any(map(Path(file).is_relative_to, folders)))


def imported_packages(tree: ast.AST) -> set[str]:
    nodes = list(ast.walk(tree))
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]
    return {name.partition(".")[0] for name in names} - {"harness", *sys.stdlib_module_names}


def _imported_neighbours(source: bytes, folder: Path) -> Iterator[Path]:
    if str(folder) in (*site.getsitepackages(), site.getusersitepackages()):
        return  # those are libraries
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return
    for name in imported_packages(tree):
        if (folder / f"{name}.py").exists():
            yield folder / f"{name}.py"
        elif (folder / name / "__init__.py").exists():
            yield folder / name
