"""A register of floats as a numba type, for loops over one row.

LLVM's own vectoriser spends as long entering and leaving so short a loop as inside it.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core.datamodel import models

from .simd import INT64, LANES, VECTOR, Emitter


class Lanes(types.Type):
    pass


numba: Any = extending  # its stubs leave out the low-level interface
lanes = Lanes("lanes")
numba.register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


def _operation(result: Any, *arguments: Any, symbol: Any = None) -> Callable[[Any], Any]:
    """Let kernels call a function that writes instructions, without its first argument."""

    def typed(*given: Any) -> Any:
        fits = all((one == lanes) == (other == lanes) for one, other in zip(given, arguments, strict=True))
        return result(*arguments) if fits else None

    def register(write: Any) -> Any:
        typer = (lambda a: typed(a)) if len(arguments) == 1 else (lambda a, b: typed(a, b))
        numba.type_callable(symbol or write)(lambda context: typer)
        numba.lower_builtin(symbol or write, *arguments)(
            lambda context, builder, signature, values: write(Emitter(builder), *values)
        )
        return write

    return register


for _symbol, _name in (operator.add, "fadd"), (operator.sub, "fsub"), (operator.mul, "fmul"):
    _operation(lanes, lanes, lanes, symbol=_symbol)(
        lambda emit, a, b, name=_name: getattr(emit.builder, name)(a, b, flags=["contract"])
    )


@_operation(lanes, types.int64)
def load(emit: Emitter, address: Any) -> Any:
    return emit.load(VECTOR, address)


@_operation(types.void, types.int64, lanes)
def store(emit: Emitter, address: Any, values: Any) -> None:
    emit.store(values, address)


@_operation(types.void, types.int64)
def fetch(emit: Emitter, address: Any) -> None:
    """Start loading one cache line."""
    emit.prefetch(address)


@_operation(lanes, types.float32)
def splat(emit: Emitter, value: Any) -> Any:
    return emit.splat(value)


@_operation(lanes, lanes, lanes)
def larger(emit: Emitter, floor: Any, values: Any) -> Any:
    """A NaN among `values` stays one."""
    return emit.builder.select(emit.builder.fcmp_ordered(">", floor, values), floor, values)


@_operation(types.float32, lanes)
def total(emit: Emitter, values: Any) -> Any:
    half = LANES
    while half := half // 2:
        values = emit.builder.fadd(values, emit.shuffle(values, values, [i ^ half for i in range(LANES)]))
    return emit.builder.extract_element(values, INT64(0))


@_operation(types.int64, lanes, lanes)
def above(emit: Emitter, a: Any, b: Any) -> Any:
    """A bit for each lane in which `a` is the greater."""
    mask = emit.builder.fcmp_ordered(">", a, b)
    return emit.builder.zext(emit.builder.bitcast(mask, ir.IntType(LANES)), INT64)


@_operation(types.int64, types.int64)
def bits_set(emit: Emitter, mask: Any) -> Any:
    return emit.builder.ctpop(mask)
