"""A class from a notebook, a script or a function, written out as a file that needs only libraries."""

import ast
import builtins
import inspect
import linecache
import symtable
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from types import FunctionType, ModuleType
from typing import Any

from ..io.source_code import imported_packages, is_library
from ..method import Method


class Unwritable(Exception):
    """Its message says why not."""


def standalone_source(kind: type[Method]) -> str:
    """The class, after all that it names: imports, constants as they are now, functions and classes."""
    writer = _Writer()
    writer.bind(kind.__name__, kind)
    source = "\n".join(sorted(writer.imports)) + "\n\n\n" + "\n\n\n".join(writer.definitions) + "\n"
    scope: dict[str, Any] = {"__name__": kind.__module__}
    try:
        exec(compile(source, "<standalone>", "exec", dont_inherit=True), scope)
        is_same = _defaults(scope[kind.__name__]) == _defaults(kind)
    except Exception as error:
        raise Unwritable(f"it does not stand alone ({error})") from None
    if not is_same:
        raise Unwritable("its defaults come from variables that have changed since")
    return source


def functions_of(kind: type) -> list[FunctionType]:
    """Those that its own body defines."""
    members = [each.fget if isinstance(each, property) else each for each in vars(kind).values()]
    members = [inspect.unwrap(each) for each in members if inspect.isroutine(each)]
    return [each for each in members if isinstance(each, FunctionType) and is_users(each)]


def is_users(value: Any) -> bool:
    name = value.__module__ or "__main__"
    return not is_library(name, getattr(sys.modules.get(name), "__file__", None))


def _defaults(kind: type[Method]) -> dict[str, str]:
    return {key: repr(field.default) for key, field in kind.model_fields.items()}


class _Writer:
    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.definitions: list[str] = []
        self._bound: dict[str, Any] = {}

    def bind(self, name: str, value: Any) -> None:
        if name in self._bound:
            if self._bound[name] is not value:
                raise Unwritable(f"{name} means two things in it")
            return
        self._bound[name] = value
        if isinstance(value, ModuleType):
            _require_library(value.__name__)
            self.imports.add(f"import {_renamed(value.__name__, name)}")
        elif _is_literal(value):
            self.definitions.append(f"{name} = {value!r}")
        elif _is_importable(value):
            self.imports.add(f"from {value.__module__} import {_renamed(value.__name__, name)}")
        elif isinstance(value, type):
            scope = {base.__name__: base for base in value.__bases__}
            self._define(name, _class_node(value), _scope_of(value, functions_of(value)) | scope)
        elif isinstance(function := inspect.unwrap(value), FunctionType):
            self._define(name, _function_node(function), _scope_of(function, [function]))
        else:
            raise Unwritable(f"it uses the variable {name}, of type {type(value).__name__}")

    def _define(self, name: str, node: ast.ClassDef | ast.FunctionDef, scope: dict[str, Any]) -> None:
        source = ast.unparse(node)
        for package in imported_packages(node):
            _require_library(package)
        for used in sorted(set(_global_names(symtable.symtable(source, name, "exec"))) - {node.name}):
            if used in scope and not used.startswith("__"):
                self.bind(used, scope[used])
            elif not hasattr(builtins, used):
                raise Unwritable(f"{used} is not to be found")
        for part in ast.walk(node):  # `import a.b` binds only a
            if isinstance(part, ast.Attribute) and (module := _module_at(part, self._bound)):
                self.imports.add(f"import {module.__name__}")
        self.definitions.append(source if name == node.name else f"{source}\n{name} = {node.name}")


def _renamed(original: str, name: str) -> str:
    return name if name == original else f"{original} as {name}"


def _require_library(name: str) -> None:
    spec = find_spec(name) if name not in sys.modules else sys.modules[name].__spec__
    if not spec or not is_library(name, spec.origin if spec.has_location else None):
        raise Unwritable(f"it uses the module {name}, which is not installed as a library")


def _is_literal(value: Any) -> bool:
    if type(value) in (type(None), bool, int, float, str, bytes, tuple, list, set, dict):
        with suppress(ValueError, SyntaxError):
            return bool(ast.literal_eval(repr(value)) == value)
    return False


def _is_importable(value: Any) -> bool:
    module = sys.modules.get(getattr(value, "__module__", ""))
    return getattr(module, getattr(value, "__name__", ""), None) is value and not is_users(value)


def _module_at(node: ast.expr, scope: dict[str, Any]) -> ModuleType | None:
    found = scope.get(node.id) if isinstance(node, ast.Name) else None
    if isinstance(node, ast.Attribute) and (parent := _module_at(node.value, scope)):
        found = getattr(parent, node.attr, None)
    return found if isinstance(found, ModuleType) else None


def _global_names(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_referenced() and symbol.is_global():
            yield symbol.get_name()
    for child in table.get_children():
        yield from _global_names(child)


def _scope_of(value: Any, functions: list[FunctionType]) -> dict[str, Any]:
    scope = dict(getattr(sys.modules.get(value.__module__), "__dict__", {}))
    for function in functions:
        scope |= function.__globals__
    for function in functions:
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # it has no value yet
                scope[name] = cell.cell_contents
    return scope


def _nodes_in(file: str) -> list[ast.AST]:
    with suppress(SyntaxError):  # a cell with IPython's own syntax
        return list(ast.walk(ast.parse("".join(linecache.getlines(file)))))
    return []


def _function_node(function: FunctionType) -> ast.FunctionDef:
    code = function.__code__
    for node in _nodes_in(code.co_filename):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name and _holds(node, function):
            return node
    raise Unwritable(f"the source of {code.co_name} is not to be found")


def _class_node(kind: type) -> ast.ClassDef:
    """Its functions tell its place. Without any, it is the last of its name in its module or in a cell."""
    functions = functions_of(kind)
    files = {function.__code__.co_filename for function in functions}
    module_file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    cells = [file for file, entry in linecache.cache.items() if entry[1:2] == (None,)]
    for file in files or ([module_file] if module_file else reversed(cells)):
        for node in reversed(_nodes_in(file)):
            if not (isinstance(node, ast.ClassDef) and node.name == kind.__name__):
                continue
            if len(files) <= 1 and all(_holds(node, function) for function in functions):
                return node
    raise Unwritable(f"the source of {kind.__name__} is not to be found")


def _holds(node: ast.ClassDef | ast.FunctionDef, function: FunctionType) -> bool:
    first = min(each.lineno for each in [node, *node.decorator_list])
    return first <= function.__code__.co_firstlineno <= (node.end_lineno or first)
