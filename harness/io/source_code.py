"""The source that a class is made of."""

import ast
import inspect
import site
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from . import cache


def source_checksum(classes: Iterable[type]) -> str:
    """Covers each class's module or whole package, and the neighbours that those import."""
    waiting = [_package_of(Path(inspect.getfile(kind))) for kind in classes]
    seen: set[Path] = set()
    sums = []
    while waiting:
        unit = waiting.pop()
        if unit not in seen:
            seen.add(unit)
            for file in sorted(unit.rglob("*.py")) if unit.is_dir() else [unit]:
                sums.append(cache.checksum(file))
                waiting += _imported_neighbours(file, unit.parent)
    return cache.key(sorted(sums))


def _package_of(path: Path) -> Path:
    while (path.parent / "__init__.py").exists():
        path = path.parent
    return path


def _imported_neighbours(file: Path, folder: Path) -> Iterator[Path]:
    if str(folder) in (*site.getsitepackages(), site.getusersitepackages()):
        return  # those are libraries
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
    except (SyntaxError, ValueError):
        return
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]
    for name in {name.partition(".")[0] for name in names} - {"harness", *sys.stdlib_module_names}:
        if (folder / f"{name}.py").exists():
            yield folder / f"{name}.py"
        elif (folder / name / "__init__.py").exists():
            yield folder / name
