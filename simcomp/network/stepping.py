"""One step of integration for many rows at once, each row with a step size of its own.

An adaptive solver gives a whole batch one size, and so makes a row depend on the others. Here
torchdiffeq takes one Runge-Kutta step, from s = 0 to 1, of d(state)/ds = size·rate.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.linalg import vector_norm
from torchdiffeq import odeint

TOLERANCE = 1e-5  # a step's error, as a share of the way that it covers
SHORT = 0.01  # a shorter step may err as much as one this long, or none could cross a jump
ROUNDING = 1e-15  # an error that is this share of the state is float64's, not the step's


class Step(NamedTuple):
    """Both ends of a step of each row, and its length in time."""

    before: Tensor
    rate_before: Tensor
    after: Tensor
    rate_after: Tensor
    size: Tensor

    def of(self, rows: Tensor) -> "Step":
        """The steps of some rows."""
        return Step(*(part[rows] for part in self))

    def state_at(self, share: Tensor) -> Tensor:
        """Each row's state after that `share` of its step, by Hermite's cubic."""
        s, size = share[:, None], self.size[:, None]
        state = torch.lerp(self.before, self.after, s * s * (3 - 2 * s))
        state.addcmul_(self.rate_before, size * s * (1 - s) ** 2)
        return state.addcmul_(self.rate_after, size * s * s * (s - 1))


def advance(
    dynamics: nn.Module, state: Tensor, rate: Tensor, target: Tensor, size: Tensor
) -> Tensor:
    """Each row of `state`, whose `rate` is known, that row's `size` of time later."""

    def scaled_rate(s: Tensor, moved: Tensor) -> Tensor:
        return size[:, None] * (rate if s == 0 else dynamics(moved, target))

    return odeint(scaled_rate, state, size.new_tensor([0, 1]), method="rk4")[1]


def try_step(
    dynamics: nn.Module, state: Tensor, rate: Tensor, target: Tensor, size: Tensor
) -> tuple[Step, Tensor]:
    """A step of each row, and its error as a share of what is allowed: up to 1 is good."""
    after = advance(dynamics, state, rate, target, size)
    step = Step(state, rate, after, dynamics(after, target), size)
    # The error is how far the step is from Simpson's rule over its rates.
    halfway = dynamics(step.state_at(torch.full_like(size, 0.5)), target)
    rates = torch.add(rate, halfway, alpha=4).add_(step.rate_after)
    error = vector_norm((after - state).addcmul_(rates, -size[:, None] / 6), dim=1)
    way = size.clamp_min(SHORT) * vector_norm(rate, dim=1)
    allowed = TOLERANCE * way + ROUNDING * vector_norm(state, dim=1)
    return step, (error / allowed).nan_to_num(nan=torch.inf)


def next_size(size: Tensor, error: Tensor) -> Tensor:
    """The size to try after a step with that `error`, which grows with the size's fourth power."""
    # The usual margins: aim a little short, and change at most fivefold.
    return size * (0.9 * error**-0.25).clamp(0.2, 5)
