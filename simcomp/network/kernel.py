"""One step of backpropagation after every word, with the context as a fixed input.

    h = σ(W_in·x + W_rec·c + b)        δ_h = (W_outᵀ·δ_o) ⊙ h ⊙ (1 − h)
    o = σ(W_out·h + b_out)             δ_o = η·(target − o) ⊙ o ⊙ (1 − o)
    W_out += δ_o·hᵀ    W_rec += δ_h·cᵀ    W_in += δ_h·xᵀ    each bias += its δ

The matrices do not fit the first-level cache, so each is fetched once a word: W_rec takes
its update during the next word's product, and a block of W_out takes its backward pass and
update while a later block takes its forward pass. The layouts are those of `backprop.py`.
"""

from typing import Any

import numpy as np

from simcomp.core.arrays import Ints, Singles
from simcomp.core.jit import inline, kernel
from simcomp.network.simd import as_exponent, clip, fma, fold, load, splat, store

STRIP = 64  # hidden units in one sweep of W_rec
BLOCK = 16  # output units, as two groups of 8
LAG = 2  # blocks between the forward and the backward pass
LOG2_E = 1.4426950408889634
ROUNDING = 1.5 * 2**23 + 127  # adding it leaves a whole number, plus float32's exponent bias

Lanes = Any


# σ(x) = 1 / (1 + 2^k·2^r), with k + r = −x/ln 2, k whole, and 2^r by its Taylor series.
# The clip keeps every product clear of the slow subnormal numbers.
@inline
def _logistic(x: Lanes) -> Lanes:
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
def _each(values: Singles, at: int) -> Lanes:
    """values[at] in every lane. An unsigned index needs no test for counting from the end."""
    return splat(values[np.uint64(at)])


@inline
def _add(values: Singles, at: int, a: Lanes, b: Lanes) -> Lanes:
    """values[at…] += a·b, which it returns."""
    updated = fma(a, b, load(values, at))
    store(values, at, updated)
    return updated


@inline
def _recur(
    w_rec: Singles, units: int, delta: Singles, older: Singles, context: Singles, net: Singles
) -> None:
    """W_rec += delta·olderᵀ, then net = W_rec·context."""
    k = 0
    for s in range(0, len(net), STRIP):
        d0, d1, d2, d3 = (
            load(delta, s),
            load(delta, s + 16),
            load(delta, s + 32),
            load(delta, s + 48),
        )
        a0 = a1 = a2 = a3 = splat(0.0)
        for i in range(units):
            old, new = _each(older, i), _each(context, i)
            a0 = fma(_add(w_rec, k, d0, old), new, a0)
            a1 = fma(_add(w_rec, k + 16, d1, old), new, a1)
            a2 = fma(_add(w_rec, k + 32, d2, old), new, a2)
            a3 = fma(_add(w_rec, k + 48, d3, old), new, a3)
            k += STRIP
        store(net, s, a0)
        store(net, s + 16, a1)
        store(net, s + 32, a2)
        store(net, s + 48, a3)


@inline
def _back(w_out: Singles, at: int, delta: Lanes, hidden: Lanes, error: Lanes) -> Lanes:
    """Updates 16 weights of one output, and gives `error` plus what they pass back."""
    weights = load(w_out, at)
    store(w_out, at, fma(delta, hidden, weights))
    return fma(delta, weights, error)


@inline
def _group(
    w_out: Singles,
    hidden: Singles,
    delta: Singles,
    error: Singles,
    j: int,
    ahead: bool,
    behind: bool,
) -> Lanes:
    """Partial net inputs of 8 outputs from j on; backward pass and update for 8 further back."""
    i = max(0, j - LAG * BLOCK)
    k, m = j * len(hidden), i * len(hidden)
    a0 = a1 = a2 = a3 = a4 = a5 = a6 = a7 = splat(0.0)
    d0, d1, d2, d3 = _each(delta, i), _each(delta, i + 1), _each(delta, i + 2), _each(delta, i + 3)
    i += 4
    d4, d5, d6, d7 = _each(delta, i), _each(delta, i + 1), _each(delta, i + 2), _each(delta, i + 3)
    for c in range(len(hidden) >> 4):
        h = load(hidden, 16 * c)
        if ahead:
            a0, a1 = fma(load(w_out, k), h, a0), fma(load(w_out, k + 16), h, a1)
            a2, a3 = fma(load(w_out, k + 32), h, a2), fma(load(w_out, k + 48), h, a3)
            a4, a5 = fma(load(w_out, k + 64), h, a4), fma(load(w_out, k + 80), h, a5)
            a6, a7 = fma(load(w_out, k + 96), h, a6), fma(load(w_out, k + 112), h, a7)
        if behind:
            e = _back(w_out, m + 16, d1, h, _back(w_out, m, d0, h, load(error, 16 * c)))
            e = _back(w_out, m + 48, d3, h, _back(w_out, m + 32, d2, h, e))
            e = _back(w_out, m + 80, d5, h, _back(w_out, m + 64, d4, h, e))
            e = _back(w_out, m + 112, d7, h, _back(w_out, m + 96, d6, h, e))
            store(error, 16 * c, e)
        k, m = k + 128, m + 128
    return fold(fold(fold(a0, a1), fold(a2, a3)), fold(fold(a4, a5), fold(a6, a7)))


@kernel
def learn(
    sentences: Ints,
    starts: Ints,
    words: Ints,
    situation: Ints,
    targets: Singles,
    w_in: Singles,
    w_rec: Singles,
    bias: Singles,
    w_out: Singles,
    b_out: Singles,
    real: Singles,
    rates: Singles,
    scratch: Singles,
    delta_o: Singles,
) -> None:
    """Trains the weights in place on the `sentences`, in order.

    Args:
        sentences: The numbers of the sentences to train on.
        starts: Where each sentence begins in `words`, and where the last one ends.
        words: The numbers of the words of all sentences.
        situation: For each of the `words`, its row of `targets`.
        targets: The situation vectors, flat.
        w_in, w_rec, bias, w_out, b_out: The weights, flat and padded.
        real: 1 for a hidden unit, and 0 for padding.
        rates: η for an output, and 0 for padding.
        scratch: Room for five hidden layers.
        delta_o: Room for one output layer.
    """
    width, outputs, one = len(bias), len(b_out), splat(1.0)
    units = len(w_rec) // width
    hidden, context, older = scratch[0], scratch[1], scratch[2]  # now, a word ago, two words ago
    delta_h, error = scratch[3], scratch[4]
    for sentence in sentences:
        for c in range(0, width, 16):
            store(context, c, splat(0.5))
        for position in range(starts[sentence], starts[sentence + 1]):
            word, target = words[position] * width, situation[position] * outputs
            _recur(w_rec, units, delta_h, older, context, hidden)
            for c in range(0, width, 16):
                net = load(hidden, c) + (load(w_in, word + c) + load(bias, c))
                store(hidden, c, _logistic(net) * load(real, c))
                store(error, c, splat(0.0))
            for j in range(0, outputs + LAG * BLOCK, BLOCK):
                if j >= outputs:  # only the backward pass has blocks left
                    if j >= LAG * BLOCK:
                        _group(w_out, hidden, delta_o, error, j, False, True)
                        _group(w_out, hidden, delta_o, error, j + 8, False, True)
                    continue
                if j < LAG * BLOCK:  # the backward pass has not begun
                    first = _group(w_out, hidden, delta_o, error, j, True, False)
                    second = _group(w_out, hidden, delta_o, error, j + 8, True, False)
                else:
                    first = _group(w_out, hidden, delta_o, error, j, True, True)
                    second = _group(w_out, hidden, delta_o, error, j + 8, True, True)
                o = _logistic(fold(first, second) + load(b_out, j))
                delta = load(rates, j) * (load(targets, target + j) - o) * (o * (one - o))
                store(delta_o, j, delta)
                _add(b_out, j, delta, one)
            for c in range(0, width, 16):
                h = load(hidden, c)
                delta = load(error, c) * (h * (one - h))
                store(delta_h, c, delta)
                _add(w_in, word + c, delta, one)
                _add(bias, c, delta, one)
                store(older, c, load(context, c))
                store(context, c, h)
    _recur(w_rec, units, delta_h, older, context, hidden)  # the last word's update
