"""Running a user's file from the very bytes that were hashed.

Python's own import would keep an edited module as it was, in memory or in `__pycache__`. It would also
need the file's folder on the path, where any other file in it could stand in for a library.
"""

import importlib
import linecache
import sys
import threading
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType

from ..errors import InputError
from ..io import cache
from ..io.source_code import Sources, checksum_of, is_library, package_of

Modules = dict[str, tuple[Path, bytes]]

_checksums: dict[Path, str] = {}  # of each file and its neighbours, when it was last run
_latest: Modules = {}  # what each name was last given for
_waiting: Modules = {}  # those that have not been run yet. A method may import one only when it is used
_lock = threading.RLock()  # a worker's jobs run on threads


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        _, source = _waiting.pop(fullname)
        if b"\0" in source:  # Python's own error would name no file
            raise InputError(f"{self.path}: this is not Python's text. If it is UTF-16, save it as UTF-8")
        linecache.cache.pop(self.path, None)  # or tracebacks would show the lines from before an edit
        return compile(source, self.path, "exec", dont_inherit=True)


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _waiting:
            return None
        file, _ = _waiting[name]
        return spec_from_file_location(name, file, loader=_Loader(name, str(file)))


def import_file(file: Path, sources: Sources) -> ModuleType:
    """The module, which is run again, with its neighbours, if any of these sources has changed."""
    folder = package_of(file).parent
    names = {each: _module_name(each, folder) for each in sources}
    if file.parent == folder:  # it may be called anything, `random.py` too
        names[file] = f"_own_method_{cache.key(str(file))}"
    modules = {name: (each, sources[each]) for each, name in names.items() if not _is_taken(name)}
    checksum = checksum_of(sources.values())
    with _lock:
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)
        is_current = _checksums.get(file) == checksum and modules.items() <= _latest.items()
        if not (is_current and names[file] in sys.modules):
            _checksums[file] = checksum
            _latest.update(modules)
            _waiting.update(modules)
            for name in modules:
                sys.modules.pop(name, None)
        return importlib.import_module(names[file])


def _module_name(file: Path, folder: Path) -> str:
    return ".".join(file.relative_to(folder).with_suffix("").parts).removesuffix(".__init__")


def _is_taken(name: str) -> bool:
    """By a library that is in use, which must not be replaced."""
    package = name.partition(".")[0]
    return package in sys.modules and is_library(package, getattr(sys.modules[package], "__file__", None))
