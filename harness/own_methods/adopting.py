"""Giving the user's class a name and an identity. Both go on a subclass, so theirs is left as it is."""

import inspect
import os
import re
import sys
import uuid
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

from .. import registry
from ..errors import InputError, unknown
from ..io import cache
from ..io.source_code import Sources, checksum_of, sources_of
from ..method import Method, OwnCode, Trainer, Transform
from ..runtime.terminal import say
from .importing import import_file
from .mistakes import at_line, located_in
from .standalone import Unwritable, functions_of, is_users, standalone_source

REFERENCE = re.compile(r"(.+\.py)(?::(\w*))?", re.DOTALL)
CLOCK_SECONDS = 2  # by which the times of files and processes can be off


def is_reference(text: str) -> bool:
    return bool(REFERENCE.fullmatch(text))


def names_a_file(text: str, folder: Path) -> bool:
    return is_reference(text) and os.path.isfile(_file_and_name(text, folder)[0])


def _file_and_name(reference: str, folder: Path) -> tuple[Path, str]:
    match = REFERENCE.fullmatch(reference)
    assert match
    return (folder / os.path.expanduser(match[1])).absolute(), match[2] or ""


def from_file(reference: str, folder: Path) -> type[Method]:
    """The class that FILE.py:Class names, as the file is now. This runs the file."""
    file, name = _file_and_name(reference, folder)
    if not os.path.isfile(file):
        raise InputError(f"{file}: no such file")
    if not name:
        raise InputError(f"{reference}: name the class too, as in {file.name}:MyMethod")
    sources = sources_of([file])
    code = _code_in(file, name, sources)
    with located_in(code.files, InputError):
        module = import_file(file, sources)
    if not hasattr(module, name):
        defined = [key for key, each in vars(module).items() if _is_defined_in(module, each)]
        raise InputError(f"{file}: {unknown('class', name, defined, listed=bool(defined))}")
    return _adopted(getattr(module, name), code)


def from_class(kind: Any, folder: Path | None) -> type[Method]:
    """For a run that is recorded, a class without a file of its own gets one in `folder`."""
    if not isinstance(kind, type):
        raise InputError(f"a method is a name or a class, not {kind!r}. Give its parameters as settings")
    if kind in registry.methods().values():
        return kind
    if file := _file_of(kind):
        sources = sources_of([file])
        if _changed_since_start(sources):  # so the class in memory may be out of date
            return from_file(f"{file}:{kind.__name__}", Path())
        return _adopted(kind, _code_in(file, kind.__name__, sources))

    functions = [function for base in kind.__mro__ if is_users(base) for function in functions_of(base)]
    files = tuple({function.__code__.co_filename for function in functions})
    adopted = _adopted(kind, OwnCode(uuid.uuid4().hex, files))  # like no other, so nothing is reused
    if folder:
        try:
            source = standalone_source(kind)
        except Unwritable as reason:
            advice = "No command can repeat its runs, and none is reused. Move it to a file of its own"
            say(f"{kind.__name__} cannot be written out: {reason}. {advice}.", "yellow")
        else:
            checksum = checksum_of([source.encode()])
            file = folder / f"{adopted.name}-{checksum}.py"
            adopted.own_code = OwnCode(checksum, files, file, kind.__name__, source)
    return adopted


def keep_source(kind: type[Method]) -> None:
    """Write the file that the commands of a class without one name."""
    if (code := kind.own_code) and code.file and code.source:
        with cache.atomic(code.file) as draft:
            draft.write_bytes(code.source.encode())


def reduced(kind: type[Method]) -> tuple[Any, ...]:
    """How pickle is to make it on a worker: from its file, or else from the class, sent whole."""
    code = kind.own_code
    assert code
    if code.file and not code.source:
        return _on_worker, (code,)
    return _adopted, (kind.__base__, code)


def _code_in(file: Path, name: str, sources: Sources) -> OwnCode:
    return OwnCode(checksum_of(sources.values()), tuple(map(str, sources)), file, name)


def _on_worker(code: OwnCode) -> type[Method]:
    kind = from_file(code.reference, Path())
    if not kind.own_code or kind.own_code.checksum != code.checksum:
        raise InputError(f"{code.file} changed during the run. Run the command again.")
    return kind


def _adopted(kind: Any, code: OwnCode) -> type[Method]:
    if not (isinstance(kind, type) and issubclass(kind, Trainer | Transform)):
        what = code.reference or kind.__name__
        raise InputError(f"{what} is not a subclass of harness.method's Trainer or Transform")
    _check_contract(kind)
    if "name" in kind.model_fields:
        raise _mistake(kind, "has to give its name without a type, or it would be a parameter")
    name = vars(kind).get("name") or re.sub(r"(?<=[a-z])(?=[A-Z])", "-", kind.__name__).lower()
    if not (isinstance(name, str) and re.fullmatch(r"[\w-]+", name)):
        raise _mistake(kind, f"has the name {name!r}, but a name has only letters, digits and hyphens")
    if name in registry.methods():
        raise _mistake(kind, f'has the name of the method {name}. Give it another, with name = "..."')
    members = {"name": name, "citation": getattr(kind, "citation", "none"), "own_code": code}
    metaclass: Any = type(kind)
    return metaclass(kind.__name__, (kind,), {"__module__": __name__, "__doc__": kind.__doc__, **members})


def _check_contract(kind: type[Method]) -> None:
    """These mistakes would otherwise surface in our code, with no line of the user's in the traceback."""
    work, given = ("train", "corpus") if issubclass(kind, Trainer) else ("apply", "embedding")
    if inspect.isabstract(kind) or not _can_call(kind, work, given, "context"):
        raise _mistake(kind, f"lacks {work}(self, {given}, context)")
    if not _can_call(kind, "__init__", any_field=None):
        raise _mistake(kind, "needs no __init__. Declare each parameter as a field, as in limit: float = 0.3")
    try:
        kind.model_rebuild()
    except NameError as error:
        raise _mistake(kind, f"has a field whose type {error.name} is not defined") from None


def _can_call(kind: type, method: str, *args: Any, **keywords: Any) -> bool:
    function = inspect.getattr_static(kind, method)
    try:
        if inspect.isfunction(function):
            inspect.signature(function, follow_wrapped=False).bind("self", *args, **keywords)
    except TypeError:
        return False
    return True


def _mistake(kind: type, problem: str) -> InputError:
    problem = f"{kind.__name__} {problem}"
    try:
        return InputError(at_line(inspect.getfile(kind), inspect.getsourcelines(kind)[1], problem))
    except (OSError, TypeError):  # a notebook's class has no file
        return InputError(problem)


def _is_defined_in(module: ModuleType, value: Any) -> bool:
    return isinstance(value, type) and value.__module__ == module.__name__


def _file_of(kind: type) -> Path | None:
    """Where FILE.py:Class would find it. Not a script, which would do all its work again."""
    file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
    is_at_top = kind.__module__ != "__main__" and kind.__qualname__ == kind.__name__
    return Path(file).absolute() if is_at_top and file.endswith(".py") and Path(file).is_file() else None


def _changed_since_start(files: Iterable[Path]) -> bool:
    import psutil

    start = psutil.Process().create_time() - CLOCK_SECONDS
    return any(max(status.st_mtime, status.st_ctime) > start for status in map(Path.stat, files))
