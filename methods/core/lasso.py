"""Coordinate descent on sparse codes, for a dictionary of unit-length atoms."""

from harness.embedding import Array
from harness.runtime.jit import f32, kernel


@kernel
def descend(codes: Array, fits: Array, gram: Array, threshold: float, signed: bool, sweeps: int) -> None:
    """Lower |x - a M|^2 + 2 threshold |a|_1 in each row. `fits` is (x - a M) M^T, and is kept so."""
    for row in range(len(codes)):
        for _ in range(sweeps):
            largest = f32(0)
            for atom in range(len(gram)):
                free = codes[row, atom] + fits[row, atom]
                size = max((abs(free) if signed else free) - f32(threshold), f32(0))
                change = (size if free > 0 else -size) - codes[row, atom]
                if change != 0:
                    codes[row, atom] = size if free > 0 else -size
                    largest = max(largest, abs(change))
                    for other in range(len(gram)):
                        fits[row, other] -= change * gram[atom, other]
            if largest < f32(0.01 * threshold):
                break
