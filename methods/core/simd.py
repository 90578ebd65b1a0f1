"""A register of floats as a numba type, written on LLVM's portable vectors. Memory is reached by address.

Loops over one row are written with it, since LLVM's own vectoriser spends as long entering and leaving
so short a loop as inside it. Registers take `+`, `-`, `*` and `/`.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.datamodel import models
from numba.core.registry import cpu_target
from numba.core.typing.templates import ConcreteTemplate, infer_global

CPU_FEATURES = (
    cpu_target.target_context.codegen().magic_tuple()[2].split(",")
)  # those that numba compiles for
LANES = 16 if "+avx512bw" in CPU_FEATURES else 8
VECTOR_BYTES = 4 * LANES
CACHE_LINE = 64  # bytes

BYTE, INT32, INT64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)
VECTOR, INTEGERS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(INT32, LANES)

numba: Any = extending  # its stubs leave out the low-level interface


class Register(types.Type):
    pass


register = Register("register")
numba.register_model(Register)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


def instruction(signature: Any, symbol: Any = None) -> Callable[[Any], Any]:
    """Let kernels call a function that writes LLVM instructions, leaving out its first argument."""

    def define(write: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return write(builder, *arguments)

        called = symbol or write
        numba.lower_builtin(called, *signature.args)(lower)
        template = type(write.__name__, (ConcreteTemplate,), {"key": called, "cases": [signature]})
        infer_global(called, types.Function(template))
        return write

    return define


def pointer(builder: Any, address: Any, kind: Any) -> Any:
    return builder.inttoptr(address, kind.as_pointer())


def call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def shuffle(builder: Any, a: Any, b: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(INT32, len(lanes)), lanes))


@numba.intrinsic
def address(typing: Any, array: Any) -> Any:
    """Where an array's data starts. The caller keeps the array alive."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ptrtoint(context.make_array(array)(context, builder, arguments[0]).data, INT64)

    return types.int64(array), generate


@instruction(register(types.int64))
def load(builder: Any, address: Any) -> Any:
    return builder.load(pointer(builder, address, VECTOR), align=4)


@instruction(types.void(types.int64, register))
def store(builder: Any, address: Any, values: Any) -> None:
    builder.store(values, pointer(builder, address, VECTOR), align=4)


@instruction(types.void(types.int64))
def prefetch(builder: Any, address: Any) -> None:
    """Start loading one cache line."""
    for_reading, second_level, as_data = INT32(0), INT32(2), INT32(1)
    line = pointer(builder, address, BYTE)
    call(builder, "llvm.prefetch.p0", ir.VoidType(), line, for_reading, second_level, as_data)


@instruction(register(types.float32))
def splat(builder: Any, value: Any) -> Any:
    """`value` in every lane."""
    zero = ir.Constant(VECTOR, [0.0] * LANES)
    return shuffle(builder, builder.insert_element(zero, value, INT32(0)), zero, [0] * LANES)


@instruction(register(register, register), operator.add)
def _add(builder: Any, a: Any, b: Any) -> Any:
    return builder.fadd(a, b, flags=["contract"])


@instruction(register(register, register), operator.sub)
def _subtract(builder: Any, a: Any, b: Any) -> Any:
    return builder.fsub(a, b, flags=["contract"])


@instruction(register(register, register), operator.mul)
def _multiply(builder: Any, a: Any, b: Any) -> Any:
    return builder.fmul(a, b, flags=["contract"])


@instruction(register(register, register), operator.truediv)
def _divide(builder: Any, a: Any, b: Any) -> Any:
    return builder.fdiv(a, b)


@instruction(register(register, register, register))
def fma(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c in one instruction. Given the operators, LLVM fuses them only where it sees fit."""
    return call(builder, f"llvm.fmuladd.v{LANES}f32", VECTOR, a, b, c)


@instruction(register(register, register))
def maximum(builder: Any, floor: Any, values: Any) -> Any:
    """A NaN among `values` stays one."""
    return builder.select(builder.fcmp_ordered(">", floor, values), floor, values)


@instruction(register(register, register))
def minimum(builder: Any, ceiling: Any, values: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", ceiling, values), ceiling, values)


@instruction(register(register))
def truncated(builder: Any, values: Any) -> Any:
    """The floats as int32, to be stored in an array of those."""
    return builder.bitcast(builder.fptosi(values, INTEGERS), VECTOR)


@instruction(types.int64(register, register))
def greater(builder: Any, a: Any, b: Any) -> Any:
    """A bit for each lane in which `a` is the greater."""
    return builder.zext(builder.bitcast(builder.fcmp_ordered(">", a, b), ir.IntType(LANES)), INT64)


@instruction(register(register, register, types.uint32))
def less_matches(builder: Any, values: Any, numbers: Any, number: Any) -> Any:
    """`values`, less 1 in each lane where the uint32 of `numbers` is `number`."""
    zero = ir.Constant(INTEGERS, [0] * LANES)
    wanted = shuffle(builder, builder.insert_element(zero, number, INT32(0)), zero, [0] * LANES)
    matches = builder.icmp_signed("==", builder.bitcast(numbers, INTEGERS), wanted)
    return builder.select(matches, builder.fsub(values, ir.Constant(VECTOR, [1.0] * LANES)), values)


@instruction(types.int64(types.int64))
def count_bits(builder: Any, mask: Any) -> Any:
    return builder.ctpop(mask)


@instruction(types.float32(register))
def first_lane(builder: Any, values: Any) -> Any:
    return builder.extract_element(values, INT64(0))


@instruction(types.float32(register))
def total(builder: Any, values: Any) -> Any:
    """The sum of all lanes."""
    half = LANES // 2
    while half:
        swapped = shuffle(builder, values, values, [lane ^ half for lane in range(LANES)])
        values = builder.fadd(values, swapped)
        half //= 2
    return builder.extract_element(values, INT64(0))


@instruction(types.void(types.int64, register, register, register, register))
def store_totals(builder: Any, address: Any, a: Any, b: Any, c: Any, d: Any) -> None:
    """Write the totals of four registers as four floats, at little more than the cost of one."""

    def add_neighbours(left: Any, right: Any) -> Any:
        even = [quad + lane for quad in range(0, LANES, 4) for lane in (0, 2, LANES, LANES + 2)]
        odd = [lane + 1 for lane in even]
        return builder.fadd(shuffle(builder, left, right, even), shuffle(builder, left, right, odd))

    quads = add_neighbours(add_neighbours(a, b), add_neighbours(c, d))
    totals = shuffle(builder, quads, quads, [0, 1, 2, 3])
    for quad in range(4, LANES, 4):
        totals = builder.fadd(totals, shuffle(builder, quads, quads, list(range(quad, quad + 4))))
    builder.store(totals, pointer(builder, address, totals.type), align=4)


@instruction(types.int64(types.int64))
def atomic_load(builder: Any, address: Any) -> Any:
    """An int64 that threads share. What its writer wrote before it can be read after it."""
    return builder.load_atomic(pointer(builder, address, INT64), "acquire", align=8)


@instruction(types.int64(types.int64, types.int64))
def atomic_swap(builder: Any, address: Any, value: Any) -> Any:
    """Write such an int64, and return what it was."""
    return builder.atomic_rmw("xchg", pointer(builder, address, INT64), value, "acq_rel")


@instruction(types.int64(types.int64, types.int64))
def atomic_add(builder: Any, address: Any, value: Any) -> Any:
    """Add to such an int64, and return what it was."""
    return builder.atomic_rmw("add", pointer(builder, address, INT64), value, "acq_rel")


@instruction(types.boolean(types.int64, types.int64, types.int64))
def atomic_replace(builder: Any, address: Any, old: Any, new: Any) -> Any:
    """Write such an int64 if it is still `old`, and return whether it was."""
    outcome = builder.cmpxchg(pointer(builder, address, INT64), old, new, "acq_rel", "acquire")
    return builder.extract_value(outcome, 1)
