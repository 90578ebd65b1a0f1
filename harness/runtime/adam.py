"""Adam (Kingma & Ba 2015), for numpy code and for kernels alike."""

from typing import Any

import numpy as np

from .jit import f32, inlined

BETA1, BETA2 = 0.9, 0.999


@inlined
def corrected_rate(rate: float, step: int) -> float:
    """The learning rate with both bias corrections folded in. `step` counts from 1."""
    return rate * ((1 - BETA2**step) ** 0.5 / (1 - BETA1**step))


@inlined
def adam_step(
    weight: Any, mean: Any, square: Any, gradient: Any, rate: float, epsilon: float
) -> tuple[Any, Any, Any]:
    """The new weight and moments, at a corrected rate. Float32 arrays are also updated in place."""
    gradient = gradient + f32(1e-15)  # keeps the moments of a dead unit from going subnormal, which is slow
    mean += f32(1 - BETA1) * (gradient - mean)
    square += f32(1 - BETA2) * (gradient * gradient - square)
    weight -= f32(rate) * mean / (np.sqrt(square) + f32(epsilon))
    return weight, mean, square
