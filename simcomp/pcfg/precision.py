"""When a chart's numbers can no longer be trusted.

A product below the smallest floating-point number becomes zero, and its analysis is lost. That
does no harm until the remaining analyses have become about as unlikely.
"""

from typing import Any, NamedTuple

import numpy as np

from simcomp.pcfg.layout import Layout

MARGIN = 1e18  # a weight's imaginary part is 10¹⁵ times smaller than it, and must fit too
NEGLIGIBLE = 75  # nats by which whatever was lost must stay below the rest


class Limits(NamedTuple):
    """The range in which a chart is exact."""

    faint: Any  # a weight below this may be lost when the grammar's least multiplies it
    tolerance: float  # the surprisal after a loss, in nats, within which it does not matter


def limits(layout: Layout, dtype: Any) -> Limits:
    """For a chart whose numbers have the type `dtype`.

    The layout is made in double precision. If it may have lost something, a wider chart does
    not bring that back. Nor is long double any wider on Apple Silicon or Windows.
    """
    smallest = np.finfo(float).tiny * MARGIN
    if min(layout.least, layout.least_solved**2) > smallest:
        smallest = np.finfo(dtype).tiny * MARGIN
    faint = smallest / layout.least if layout.least > smallest else np.inf
    return Limits(faint, -float(np.log(smallest)) - NEGLIGIBLE)
