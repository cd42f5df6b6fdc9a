"""How far a share that was measured may be from the true one."""

import math
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)


def wilson(hits: float, tries: int) -> tuple[float, float]:
    """The 95% Wilson score interval of a share."""
    if not tries:
        return 0, 1
    middle = (hits + Z_95**2 / 2) / (tries + Z_95**2)
    reach = Z_95 * math.sqrt(hits * (tries - hits) / tries + Z_95**2 / 4) / (tries + Z_95**2)
    return max(middle - reach, 0), min(middle + reach, 1)
