"""Settling under the paper's dynamics and under others, beside torchdiffeq's own events."""

from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor, nn
from torchdiffeq import odeint_event

from experiments.bench.timing import Timing, best_of
from simcomp.network.dynamics import NeuralDynamics
from simcomp.network.settling import Settling

WORDS, DIMENSIONS, HIDDEN = 16_000, 150, 120  # about the paper's
SAMPLE = 200  # of the words, for the peer, whose time is then scaled to all of them


def _event_time(settling: Settling, start: Tensor, target: Tensor) -> float:
    """One row, at the tolerances that give times as exact as ours."""

    def rate(_: Tensor, state: Tensor) -> Tensor:
        return settling.dynamics(state, target)

    def margin(time: Tensor, state: Tensor) -> Tensor:
        return rate(time, state).norm() - settling.threshold * state.norm()

    zero = start.new_zeros(())
    if margin(zero, start) < 0:
        return 0.0
    return float(odeint_event(rate, start, zero, event_fn=margin, rtol=1e-6, atol=1e-7)[0])


@torch.no_grad()
def timings(_: Path) -> Iterator[Timing]:
    """Random starts and targets; the neural field has random weights, so that it is nonlinear."""
    torch.manual_seed(0)
    start, target = torch.rand(2, WORDS, DIMENSIONS, dtype=torch.float64) ** 2
    size, field = f"{WORDS:,} words", NeuralDynamics(DIMENSIONS, 16)
    nn.init.normal_(field.log_gain.weight, std=0.3)
    paper, neural = Settling(), Settling(dynamics=field)
    yield Timing(f"settling, the paper's dynamics, {size}", best_of(lambda: paper(start, target)))

    def row_by_row() -> list[float]:
        return [_event_time(neural, start[n], target[n]) for n in range(SAMPLE)]

    ours = neural(start[:SAMPLE], target[:SAMPLE])
    torch.testing.assert_close(ours, ours.new_tensor(row_by_row()), atol=1e-4, rtol=0)
    yield Timing(
        f"settling, a nonlinear field, {size}",
        best_of(lambda: neural(start, target), 2),
        peer="odeint_event, row by row",
        theirs=best_of(row_by_row, 2) * WORDS / SAMPLE,
        target="50 times",
    )
    hidden = Settling(read_out=nn.Sequential(nn.Linear(HIDDEN, DIMENSIONS), nn.Sigmoid()))
    nn.init.normal_(hidden.read_out[0].weight, std=0.5)
    layers = start[:, :HIDDEN], target[:, :HIDDEN]
    yield Timing(f"settling, the hidden layer, {size}", best_of(lambda: hidden(*layers), 2))
