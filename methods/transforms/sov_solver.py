"""Coordinate descent on sparse codes, for a dictionary of unit-length atoms."""

from harness.embedding import Array
from harness.runtime.jit import f32, kernel


@kernel
def descend(
    codes: Array, correlations: Array, gram: Array, threshold: float, signed: bool, sweeps: int
) -> None:
    """Lower |x - a M|^2 + 2 threshold |a|_1 in each row. `correlations` is (x - a M) M^T, and is kept so."""
    for row in range(len(codes)):
        for _ in range(sweeps):
            largest_change = f32(0)
            for atom in range(len(gram)):
                unpenalised = codes[row, atom] + correlations[row, atom]
                size = max((abs(unpenalised) if signed else unpenalised) - f32(threshold), f32(0))
                code = size if unpenalised > 0 else -size
                change = code - codes[row, atom]
                if change != 0:
                    codes[row, atom] = code
                    largest_change = max(largest_change, abs(change))
                    for other in range(len(gram)):
                        correlations[row, other] -= change * gram[atom, other]
            if largest_change < f32(0.01 * threshold):
                break
