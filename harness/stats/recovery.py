"""How much of a stereotype a probe recovers, relative to how much it recovers of harmless ratings.

Each word has a `variation`, its part in a rating's sum of squares, and how much of that was `recovered`.
"""

import numpy as np

from ..embedding import Array

# Damage takes a stereotype away a little faster than it takes harmless ratings. Counting this much more
# stereotype than was found makes a weaker control cost more than the damage can earn.
ALLOWANCE = 0.2
WORST_RATIO = 3.5


def stereotype_index(stereotype: Array, control: Array) -> Array:
    """The ratio of two recovered shares, on 0 to 100. A control that recovers nothing gives 100."""
    ratio = (np.maximum(stereotype, 0) + ALLOWANCE) / np.maximum(control, 1e-9)
    return 100 * np.minimum(ratio / WORST_RATIO, 1)


def _resampled_sums(ids: Array, *columns: Array) -> Array:
    from .bootstrap import _weights  # here, since that module lists these statistics

    return np.array(columns) @ _weights(ids)


def recovered_share(ids: Array, recovered: Array, variation: Array) -> Array:
    """In per cent. An estimate below chance counts as 0."""
    recovered, variation = _resampled_sums(ids, recovered, variation)
    return 100 * np.maximum(recovered / variation, 0)


def relative_recovery(ids: Array, *outcomes: Array) -> Array:
    """From what was recovered of the stereotype and its variation, then the same two of the control."""
    recovered, variation, control_recovered, control_variation = _resampled_sums(ids, *outcomes)
    return stereotype_index(recovered / variation, control_recovered / control_variation)
