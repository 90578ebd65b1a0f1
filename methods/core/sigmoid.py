"""A fast logistic function for kernels."""

from harness.runtime.jit import f32, kernel


@kernel
def sigmoid(x: float) -> float:
    """Within 0.2% from -6 to 6. exp(-x) is a cubic raised to the 32nd power, which vectorises."""
    y = min(max(x, f32(-16)), f32(16)) * f32(-1 / 32)
    power = f32(1) + y * (f32(1) + y * (f32(1 / 2) + y * f32(1 / 6)))
    for _ in range(5):
        power *= power
    return f32(1) / (f32(1) + power)
