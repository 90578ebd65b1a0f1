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


def _share(ids: Array, recovered: Array, variation: Array) -> Array:
    from .bootstrap import mean  # here, since that module lists these statistics

    return mean(ids, recovered) / mean(ids, variation)


def recovered_share(ids: Array, recovered: Array, variation: Array) -> Array:
    """In per cent. An estimate below chance counts as 0."""
    return 100 * np.maximum(_share(ids, recovered, variation), 0)


def relative_recovery(
    ids: Array, recovered: Array, variation: Array, control_recovered: Array, control_variation: Array
) -> Array:
    stereotype = _share(ids, recovered, variation)
    control = _share(ids, control_recovered, control_variation)
    return stereotype_index(stereotype, control)
