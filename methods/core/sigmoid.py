"""A fast logistic function for kernels."""

from typing import Any

from harness.runtime.jit import inlined, kernel

from .simd import first_lane, maximum, minimum, splat


@inlined
def sigmoids(values: Any) -> Any:
    """Of a register. Within 0.2% from -6 to 6: exp(-x) is a cubic raised to the 32nd power."""
    one = splat(1)
    y = minimum(splat(16), maximum(splat(-16), values)) * splat(-1 / 32)
    power = one + y * (one + y * (splat(1 / 2) + y * splat(1 / 6)))
    for _ in range(5):
        power = power * power
    return one / (one + power)


@kernel
def sigmoid(x: float) -> float:
    return first_lane(sigmoids(splat(x)))
