"""One step of backpropagation after every word, with the context as a fixed input.

    h = σ(W_in·x + W_rec·c + b)        δ_h = (W_outᵀ·δ_o) ⊙ h ⊙ (1 − h)
    o = σ(W_out·h + b_out)             δ_o = η·(target − o) ⊙ o ⊙ (1 − o)
    W_out += δ_o·hᵀ    W_rec += δ_h·cᵀ    W_in += δ_h·xᵀ    each bias += its δ

Writing W_rec and W_out after every word would take most of the time. So the updates of up to eight
words are held back, and written together. Until then, each product counts them in:

    (W + Σₖ δₖ·hₖᵀ)·h = W·h + Σₖ δₖ·(hₖ·h)

The steps are the same, up to rounding.
"""

from typing import NamedTuple

from simcomp.core.arrays import Ints, Singles
from simcomp.core.jit import inline, kernel
from simcomp.network.products import ROWS, add_dots, add_rows, add_to, fill, logistic
from simcomp.network.simd import LANES, load, splat, store

SETTLED = 25  # after so many sentences nothing is held back, so training can be stopped there


class Lesson(NamedTuple):
    """What is to be learnt."""

    starts: Ints  # where each sentence begins in `words`, and where the last one ends
    words: Ints  # the numbers of the words of all sentences
    situation: Ints  # for each of the `words`, its row of `targets`
    targets: Singles  # (situation, output)


class Weights(NamedTuple):
    """The SRN's parameters. Each layer is padded with idle units to a whole number of lanes."""

    w_in: Singles  # (word, hidden)
    w_rec: Singles  # (context, hidden)
    bias: Singles
    w_out: Singles  # (output, hidden)
    b_out: Singles
    real: Singles  # 1 for a hidden unit, and 0 for padding
    rate: Singles  # η for an output, and 0 for padding


class Held(NamedTuple):
    """A row for each word whose update is held back. In an unused row, both δ are zero."""

    context: Singles
    hidden: Singles
    delta_h: Singles
    delta_o: Singles


class Now(NamedTuple):
    """The layers at the present word."""

    context: Singles
    hidden: Singles
    error: Singles  # W_outᵀ·δ_o
    output: Singles  # its net input, and then δ_o
    overlap: Singles  # with each held row


@inline
def _overlaps(now: Now, rows: Singles, layer: Singles) -> None:
    """The dot product of each held row with a layer."""
    for k in range(ROWS):
        now.overlap[k] = 0
    add_dots(now.overlap, rows, layer, 0)


@inline
def _hidden_layer(weights: Weights, held: Held, now: Now, word: int) -> None:
    """h = σ(W_in·x + W_rec·c + b)"""
    net = now.hidden
    for c in range(0, len(net), LANES):
        store(net, c, load(weights.w_in[word], c) + load(weights.bias, c))
    _overlaps(now, held.context, now.context)
    for i in range(0, len(net), ROWS):
        add_rows(net, weights.w_rec, now.context, i)
    add_rows(net, held.delta_h, now.overlap, 0)
    for c in range(0, len(net), LANES):
        store(net, c, logistic(load(net, c)) * load(weights.real, c))


@inline
def _output_layer(weights: Weights, held: Held, now: Now, target: Singles) -> None:
    """δ_o and W_outᵀ·δ_o. A block of W_out is used for both while it is in the nearest cache."""
    output, one = now.output, splat(1.0)
    for c in range(0, len(output), LANES):
        store(output, c, load(weights.b_out, c))
    fill(now.error, 0.0)
    _overlaps(now, held.hidden, now.hidden)
    add_rows(output, held.delta_o, now.overlap, 0)
    for j in range(0, len(output) + 2 * LANES, LANES):  # three stages, so that none waits
        if j < len(output):
            for i in range(j, j + LANES, ROWS):
                add_dots(output, weights.w_out, now.hidden, i)
        if LANES <= j <= len(output):
            k = j - LANES
            o = logistic(load(output, k))
            store(output, k, load(weights.rate, k) * (load(target, k) - o) * (o * (one - o)))
        if j >= 2 * LANES:
            for i in range(j - 2 * LANES, j - LANES, ROWS):
                add_rows(now.error, weights.w_out, output, i)
    _overlaps(now, held.delta_o, output)
    add_rows(now.error, held.hidden, now.overlap, 0)


@inline
def _update(weights: Weights, held: Held, now: Now, word: int, row: int) -> None:
    """Changes the input weights and the biases, and holds the rest back in `row`."""
    for c in range(0, len(now.hidden), LANES):
        h = load(now.hidden, c)
        delta = load(now.error, c) * (h * (splat(1.0) - h))
        add_to(weights.w_in[word], c, delta)
        add_to(weights.bias, c, delta)
        store(held.delta_h[row], c, delta)
        store(held.hidden[row], c, h)
        store(held.context[row], c, load(now.context, c))
        store(now.context, c, h)
    for c in range(0, len(now.output), LANES):
        add_to(weights.b_out, c, load(now.output, c))
        store(held.delta_o[row], c, load(now.output, c))


@inline
def _write(weights: Weights, held: Held) -> None:
    """W_rec += Σₖ δ_h·cᵀ and W_out += Σₖ δ_o·hᵀ over the held rows, which are then unused."""
    for i in range(len(weights.w_rec)):
        add_rows(weights.w_rec[i], held.delta_h, held.context[:, i], 0)
    for j in range(len(weights.w_out)):
        add_rows(weights.w_out[j], held.hidden, held.delta_o[:, j], 0)
    for k in range(ROWS):
        fill(held.delta_h[k], 0.0)
        fill(held.delta_o[k], 0.0)


@inline
def _learn(sentences: Ints, lesson: Lesson, weights: Weights, held: Held, now: Now) -> None:
    row = 0
    for number in range(len(sentences)):
        sentence = sentences[number]
        for c in range(0, len(now.context), LANES):
            store(now.context, c, splat(0.5) * load(weights.real, c))
        for position in range(lesson.starts[sentence], lesson.starts[sentence + 1]):
            word = lesson.words[position]
            _hidden_layer(weights, held, now, word)
            _output_layer(weights, held, now, lesson.targets[lesson.situation[position]])
            _update(weights, held, now, word, row)
            row = (row + 1) % ROWS
            if row == 0:
                _write(weights, held)
        if row and ((number + 1) % SETTLED == 0 or number + 1 == len(sentences)):
            _write(weights, held)
            row = 0


@kernel
def learn(sentences: Ints, lesson: Lesson, weights: Weights, held: Held, now: Now) -> None:
    """Trains the `weights` in place on these `sentences` of the `lesson`, in order."""
    _learn(sentences, lesson, weights, held, now)  # inlined code counts no references
