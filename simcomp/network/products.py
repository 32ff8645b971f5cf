"""The arithmetic that the kernel is made of. Every length is a whole number of lanes."""

from typing import Any

import numpy as np

from simcomp.core.arrays import Singles
from simcomp.core.jit import inline
from simcomp.network.simd import LANES, add_totals, as_exponent, clip, fma, load, splat, store

ROWS = 8  # of a matrix at a time: as many as leave some of AVX2's sixteen registers free
LOG2_E = 1.4426950408889634
ROUNDING = 1.5 * 2**23 + 127  # adding it leaves a whole number, plus float32's exponent bias
TINY = 1e-30  # a sum that starts here stays clear of the slow subnormal numbers

Lanes = Any


# σ(x) = 1 / (1 + 2^k·2^r), with k + r = −x/ln 2, k whole, and 2^r by its Taylor series.
# The clip keeps every product clear of the slow subnormal numbers.
@inline
def logistic(x: Lanes) -> Lanes:
    """The logistic function of each lane."""
    power = clip(x * splat(-LOG2_E), splat(-40.0), splat(40.0))
    rounding = splat(ROUNDING)
    r = power - ((power + rounding) - rounding)
    series = fma(splat(1.5403530e-4), r, splat(1.3333558e-3))  # (ln 2)ⁿ/n!, from n = 6 down
    series = fma(series, r, splat(9.6181291e-3))
    series = fma(series, r, splat(5.5504109e-2))
    series = fma(series, r, splat(0.24022651))
    series = fma(series, r, splat(0.69314718))
    series = fma(series, r, splat(1.0))
    return splat(1.0) / fma(series, as_exponent(power + rounding), splat(1.0))


@inline
def fill(values: Singles, value: float) -> None:
    """Sets all the `values`."""
    for c in range(0, len(values), LANES):
        store(values, c, splat(value))


@inline
def add_to(values: Singles, at: int, change: Lanes) -> None:
    """Adds to the lanes of `values` that start `at`."""
    store(values, at, load(values, at) + change)


@inline
def _each(values: Singles, at: int) -> Lanes:
    """values[at] in every lane. An unsigned index needs no test for counting from the end."""
    return splat(values[np.uint64(at)])


# out += Σₖ factors[k]·rows[k], for the eight k from `first` on
@inline
def add_rows(out: Singles, rows: Singles, factors: Singles, first: int) -> None:
    """Adds a weighted sum of rows to `out`."""
    width, block = len(out), rows[np.uint64(first)]  # the other seven follow it in memory
    f0, f1 = _each(factors, first), _each(factors, first + 1)
    f2, f3 = _each(factors, first + 2), _each(factors, first + 3)
    f4, f5 = _each(factors, first + 4), _each(factors, first + 5)
    f6, f7 = _each(factors, first + 6), _each(factors, first + 7)
    for c in range(0, width, LANES):
        even = fma(f0, load(block, c), load(out, c))  # two sums, which need not wait for each other
        odd = f1 * load(block, c + width)
        even = fma(f2, load(block, c + 2 * width), even)
        odd = fma(f3, load(block, c + 3 * width), odd)
        even = fma(f4, load(block, c + 4 * width), even)
        odd = fma(f5, load(block, c + 5 * width), odd)
        even = fma(f6, load(block, c + 6 * width), even)
        odd = fma(f7, load(block, c + 7 * width), odd)
        store(out, c, even + odd)


# out[k] += rows[k]·vector, for the eight k from `first` on
@inline
def add_dots(out: Singles, rows: Singles, vector: Singles, first: int) -> None:
    """Adds each row's dot product with `vector` to its place in `out`."""
    width, block = len(vector), rows[np.uint64(first)]
    a0 = a1 = a2 = a3 = a4 = a5 = a6 = a7 = splat(TINY)
    for c in range(0, width, LANES):
        v = load(vector, c)
        a0, a1 = fma(load(block, c), v, a0), fma(load(block, c + width), v, a1)
        a2, a3 = fma(load(block, c + 2 * width), v, a2), fma(load(block, c + 3 * width), v, a3)
        a4, a5 = fma(load(block, c + 4 * width), v, a4), fma(load(block, c + 5 * width), v, a5)
        a6, a7 = fma(load(block, c + 6 * width), v, a6), fma(load(block, c + 7 * width), v, a7)
    add_totals(out, first, (a0, a1, a2, a3))
    add_totals(out, first + 4, (a4, a5, a6, a7))
