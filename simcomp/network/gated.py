"""GRU and LSTM layers over a tree of prefixes, with their gradients written out.

They compute what `nn.GRU` and `nn.LSTM` do, with less work: no padding, each shared prefix once,
one product with the recurrent weights for each stem, and one product in all for their gradient.
A word's input is a row of `inputs`, which is what its one-hot vector would select.
"""

from typing import Any

import torch
from torch import Tensor
from torch.autograd import Function

from simcomp.network.branches import Branches


def _carry(branches: Branches, level: int, hidden: Tensor, weights: Tensor, out: Tensor) -> None:
    """out = W·h for each row of a level, where h is its stem's, in the level before: `hidden`."""
    products = hidden[: branches.stems[level - 1]] @ weights
    torch.index_select(products, 0, branches.stem_of[level], out=out)


def _room(like: Tensor, units: int) -> Tensor:
    """Room for that many units in each row. Only the empty prefix's are set, to 0."""
    values = like.new_empty(len(like), units)
    values[0] = 0
    return values


def _stems(branches: Branches, values: Tensor) -> Tensor:
    """The rows of all the stems."""
    pairs = zip(branches.levels(values), branches.stems, strict=True)
    return torch.cat([level[:stems] for level, stems in pairs])


def _by_word(branches: Branches, inputs: Tensor, errors: Tensor) -> Tensor:
    """The gradient of `inputs`: the sum of the `errors` of each word's rows."""
    return inputs.new_zeros(inputs.shape).index_add_(0, branches.words[1:], errors[1:])


def _logistic_slope(error: Tensor, value: Tensor) -> Tensor:
    """error·value·(1 − value), in one pass."""
    return torch.ops.aten.sigmoid_backward(error, value)


def _tanh_slope(error: Tensor, value: Tensor) -> Tensor:
    """error·(1 − value²), in one pass."""
    return torch.ops.aten.tanh_backward(error, value)


# With x the word's input, h the hidden layer before it, and c = W·h + b, each in three parts:
#   reset = σ(x₁ + c₁)    keep = σ(x₂ + c₂)    new = tanh(x₃ + reset·c₃)
#   h′ = (1 − keep)·new + keep·h
class GRULayer(Function):
    """`apply(branches, inputs, W, b)` gives the hidden layer after each prefix."""

    @staticmethod
    def forward(ctx: Any, branches: Branches, inputs: Tensor, W: Tensor, b: Tensor) -> Tensor:
        """From the first level to the last. Each row's input turns into its gates."""
        units, gates = W.shape[1], inputs.index_select(0, branches.words)
        hidden, carried = _room(gates, units), _room(gates, 3 * units)
        h, c, W_T = branches.levels(hidden), branches.levels(carried), W.T
        both, c_both = (branches.levels(x[:, : 2 * units]) for x in (gates, carried))
        reset, keep, new = map(branches.levels, gates.chunk(3, dim=1))
        c_new = branches.levels(carried[:, 2 * units :])
        for n in range(1, len(h)):
            _carry(branches, n, h[n - 1], W_T, out=c[n])
            c[n].add_(b)
            both[n].add_(c_both[n]).sigmoid_()
            fresh = new[n].copy_(torch.addcmul(new[n], reset[n], c_new[n]).tanh_())
            torch.lerp(fresh, h[n - 1].index_select(0, branches.stem_of[n]), keep[n], out=h[n])
        ctx.branches = branches
        ctx.save_for_backward(inputs, W, gates, carried, hidden)
        return hidden

    @staticmethod
    def backward(ctx: Any, error: Tensor) -> tuple[None, Tensor, Tensor, Tensor]:
        """From the last level to the first, where each row passes its error to its stem."""
        branches, (inputs, W, gates, carried, hidden) = ctx.branches, ctx.saved_tensors
        units, (reset, keep, new) = W.shape[1], gates.chunk(3, dim=1)
        # The slopes of h′ to x₁ and c₁, to x₂ and c₂, and to x₃.
        by_new = _tanh_slope(1 - keep, new)
        by_keep = _logistic_slope(hidden.index_select(0, branches.parents).sub_(new), keep)
        by_reset = _logistic_slope(by_new * carried[:, 2 * units :], reset)
        to_stem = torch.stack([by_reset, by_keep, by_new * reset, keep], dim=1)  # c₁, c₂, c₃, h
        error, at_stems = error.clone(), error.new_zeros(sum(branches.stems), 4 * units)
        of_carried, of_hidden = at_stems.split_with_sizes([3 * units, units], dim=1)
        sums, through_gates, kept = map(branches.stem_levels, (at_stems, of_carried, of_hidden))
        e, slopes = branches.levels(error), branches.levels(to_stem)
        for n in range(len(e) - 1, 0, -1):
            passed = slopes[n].mul_(e[n].unsqueeze(1)).flatten(1)
            sums[n - 1].index_add_(0, branches.stem_of[n], passed)
            e[n - 1][: branches.stems[n - 1]].add_(kept[n - 1]).addmm_(through_gates[n - 1], W)
        torch.mul(by_new, error, out=to_stem[:, 2])  # now it has the errors of x₁, x₂ and x₃
        of_inputs = _by_word(branches, inputs, to_stem[:, :3].flatten(1))
        return None, of_inputs, of_carried.T @ _stems(branches, hidden), of_carried.sum(dim=0)


# With h and c the hidden layer and the cells before the word, and x + W·h in four parts:
#   write = σ(x₁)    keep = σ(x₂)    new = tanh(x₃)    show = σ(x₄)
#   c′ = keep·c + write·new          h′ = show·tanh(c′)
class LSTMLayer(Function):
    """`apply(branches, inputs, W)` gives the hidden layer after each prefix."""

    @staticmethod
    def forward(ctx: Any, branches: Branches, inputs: Tensor, W: Tensor) -> Tensor:
        """From the first level to the last."""
        given = inputs.index_select(0, branches.words)
        gates = _room(given, len(W))
        hidden, cells, squashed = (_room(given, W.shape[1]) for _ in range(3))
        x, net, h, c, tanh_c = map(branches.levels, (given, gates, hidden, cells, squashed))
        write, keep, new, show = map(branches.levels, gates.chunk(4, dim=1))
        W_T = W.T
        for n in range(1, len(h)):
            _carry(branches, n, h[n - 1], W_T, out=net[n])
            net[n].add_(x[n])
            new[n].mul_(2)  # tanh(x) = 2σ(2x) − 1, so that one pass serves all four parts
            net[n].sigmoid_()
            new[n].mul_(2).sub_(1)
            torch.index_select(c[n - 1], 0, branches.stem_of[n], out=c[n])
            c[n].mul_(keep[n]).addcmul_(write[n], new[n])
            torch.mul(show[n], torch.tanh(c[n], out=tanh_c[n]), out=h[n])
        ctx.branches = branches
        ctx.save_for_backward(inputs, W, gates, hidden, cells, squashed)
        return hidden

    @staticmethod
    def backward(ctx: Any, error: Tensor) -> tuple[None, Tensor, Tensor]:
        """From the last level to the first, where each row passes its error to its stem."""
        branches, (inputs, W, gates, hidden, cells, squashed) = ctx.branches, ctx.saved_tensors
        write, keep, new, show = gates.chunk(4, dim=1)
        by_write, by_new = _logistic_slope(new, write), _tanh_slope(write, new)
        by_keep = _logistic_slope(cells.index_select(0, branches.parents), keep)
        # The slopes of c′ to x₁, x₂ and x₃, and of h′ to x₄. They turn into those parts' errors.
        slopes = torch.stack([by_write, by_keep, by_new, _logistic_slope(squashed, show)], dim=1)
        e_h, e_c = branches.levels(error.clone()), branches.levels(torch.zeros_like(cells))
        by_cells, kept = branches.levels(_tanh_slope(show, squashed)), branches.levels(keep)
        of_c, of_h, of_x = map(branches.levels, (slopes[:, :3], slopes[:, 3], slopes.flatten(1)))
        at_stems = error.new_zeros(sum(branches.stems), len(W))
        sums = branches.stem_levels(at_stems)
        for n in range(len(e_h) - 1, 0, -1):
            e_c[n].addcmul_(e_h[n], by_cells[n])
            of_c[n].mul_(e_c[n].unsqueeze(1))
            of_h[n].mul_(e_h[n])
            e_c[n - 1].index_add_(0, branches.stem_of[n], e_c[n].mul_(kept[n]))
            sums[n - 1].index_add_(0, branches.stem_of[n], of_x[n])
            e_h[n - 1][: branches.stems[n - 1]].addmm_(sums[n - 1], W)
        of_inputs = _by_word(branches, inputs, slopes.flatten(1))
        return None, of_inputs, at_stems.T @ _stems(branches, hidden)
