"""Processing time: how long the output takes to settle on a word's target (Eqs. 8 and 9)."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.linalg import vecdot, vector_norm
from torchdiffeq import odeint

from simcomp.core.defaults import defaults
from simcomp.errors import InputError
from simcomp.network.dynamics import LinearDynamics
from simcomp.network.plane import STEP, times_in_plane
from simcomp.network.stopping import find_stops, retrace

__all__ = ["STEP", "Settling", "Trajectory", "trajectory"]

PAPER = defaults("settling/default")
LIMIT = 50.0  # of time; under the paper's dynamics the slowest word takes about half of it
CELLS = 2**16  # values integrated at once, so that they stay in the processor's cache


class Trajectory(NamedTuple):
    """The `state` that moves, the `output` read from it, and the `rate` |da/dt| / |a| of that
    output, which the rule compares with its threshold. The first index of each is the time."""

    state: Tensor
    output: Tensor
    rate: Tensor


class Settling(nn.Module):
    """Maps rows of starts and targets to times. Each row stops on its own.

    A state moves from its start as the dynamics say, until the output a that is read from it has
    |da/dt| < max(threshold·|a|, floor). All is computed in float64.

    Args:
        threshold: The speed at which a word is done, as a share of the output's length.
        floor: The speed at which it is done however short the output is.
        dynamics: A module that keeps the contract of `Dynamics`. By default, the paper's.
        read_out: A function from states (row, unit) to outputs (row, dimension), such as a
            network's from its hidden layer. By default the state is itself the output.
        limit: The time after which a row counts as never settling.
    """

    def __init__(
        self,
        threshold: float = PAPER["threshold"],
        floor: float = PAPER["floor"],
        dynamics: nn.Module | None = None,
        read_out: Callable[[Tensor], Tensor] | None = None,
        limit: float = LIMIT,
    ) -> None:
        super().__init__()
        self.threshold, self.floor, self.limit = threshold, floor, limit
        self.dynamics = LinearDynamics(0) if dynamics is None else dynamics
        self.read_out = read_out
        self.double().eval()

    def train(self, mode: bool = True) -> "Settling":
        """Stays in evaluation mode: dropout or batch statistics would leave no field to follow."""
        return super().train(False)

    def forward(self, start: Tensor, target: Tensor) -> Tensor:
        """The time of each row of `start` and `target`, which are states as (row, unit).

        It is 0 for a row that meets the rule at once, and NaN for one that has not by the limit.
        Those rows have no gradient. The others have one to `start`, to `target`, and to the
        parameters of the dynamics and the read-out. Under `torch.no_grad()` that work is saved.
        """
        if start.ndim != 2 or start.shape != target.shape:
            raise InputError(
                f"Starts of shape {tuple(start.shape)} and targets of shape {tuple(target.shape)}: "
                "give both as (row, unit)."
            )
        start, target = start.double(), target.double()
        if type(self.dynamics) is LinearDynamics and self.read_out is None:
            return self._linear_times(start, target)
        _check_contract(self.dynamics, start, target)
        rows = max(1, CELLS // start.shape[1])
        return torch.cat(list(map(self._times, start.split(rows), target.split(rows))))

    def trajectory(self, start: Tensor, target: Tensor, times: Tensor) -> Trajectory:
        """The course from `start` at each of the `times`, which rise from 0. No rule stops it.

        `start` and `target` are one state each, or rows of them.
        """
        states = trajectory(start.double(), target.double(), times.double(), self.dynamics)
        rows, shape = states.flatten(end_dim=-2), states.shape[:-1]
        rates = self.dynamics(rows, target.double().expand_as(states).reshape(rows.shape))
        output, velocity = self._observed(rows, rates)
        rate = vector_norm(velocity, dim=1) / vector_norm(output, dim=1)
        return Trajectory(states, output.reshape(*shape, -1), rate.reshape(shape))

    def _linear_times(self, start: Tensor, target: Tensor) -> Tensor:
        times = times_in_plane(start, target, self.threshold, self.floor)
        times[times > self.limit] = torch.nan
        if not (torch.is_grad_enabled() and (start.requires_grad or target.requires_grad)):
            return times
        moved = times > 0
        end = torch.lerp(target[moved], start[moved], torch.exp(-times[moved, None]))
        return self._with_gradient(times, moved, end, target[moved])

    def _times(self, start: Tensor, target: Tensor) -> Tensor:
        times, sizes = find_stops(self.dynamics, self._margin, start, target, self.limit)
        times[times > self.limit] = torch.nan
        if not torch.is_grad_enabled():
            return times
        if not self._margin(start[:1], self.dynamics(start[:1], target[:1])).requires_grad:
            return times
        moved = times > 0
        end = retrace(self.dynamics, start[moved], target[moved], sizes[:, moved])
        return self._with_gradient(times, moved, end, target[moved])

    def _observed(self, state: Tensor, rate: Tensor) -> tuple[Tensor, Tensor]:
        """The output a, and da/dt."""
        if self.read_out is None:
            return state, rate
        output, velocity, *_ = torch.func.jvp(self.read_out, (state,), (rate,))
        return output, velocity

    def _margin(self, state: Tensor, rate: Tensor) -> Tensor:
        """How far the output's speed is above the rule's bound, from −1 to 1."""
        output, velocity = self._observed(state, rate)
        speed = vector_norm(velocity, dim=1)
        bound = (self.threshold * vector_norm(output, dim=1)).clamp_min(self.floor)
        return (speed - bound) / (speed + bound)

    # The margin g is 0 at the time t, so for anything θ that it depends on,
    # dt/dθ = −(∂g/∂θ) / (dg/dt), with dg/dt = ∇g·d(state)/dt.
    def _with_gradient(self, times: Tensor, moved: Tensor, end: Tensor, target: Tensor) -> Tensor:
        """The same `times`, with gradients for the rows that `moved` and stopped at `end`."""
        state = end.detach().requires_grad_()
        rate = self.dynamics(state, target.detach())
        (uphill,) = torch.autograd.grad(self._margin(state, rate).sum(), state)
        slope = vecdot(uphill, rate.detach())
        slope = slope.where(slope < 0, torch.inf)  # a stop at a jump in the rate has no gradient
        margin = self._margin(end, self.dynamics(end, target))
        zero = margin - margin.detach()  # which carries ∂g/∂θ
        return times.index_add(0, moved.nonzero()[:, 0], -zero / slope)


def trajectory(
    start: Tensor, target: Tensor, times: Tensor, dynamics: nn.Module | None = None
) -> Tensor:
    """The state at each of the `times`, which rise from 0, under `dynamics` or the paper's."""
    if dynamics is None or type(dynamics) is LinearDynamics:
        # a = target + (start − target)·exp(−t)
        left = torch.exp(-times).reshape(-1, *[1] * start.ndim)
        return torch.lerp(target, start, left)

    def alone(first: Tensor, goal: Tensor) -> Tensor:
        return odeint(lambda _, state: dynamics(state, goal[None]), first[None], times)[:, 0]

    if start.ndim == 1:
        return alone(start, target)
    return torch.stack(list(map(alone, start, target)), dim=1)


@torch.no_grad()
def _check_contract(dynamics: nn.Module, start: Tensor, target: Tensor) -> None:
    """Refuses dynamics whose rates for the first few rows break the contract of `Dynamics`."""
    name, start, target = type(dynamics).__name__, start[:8], target[:8]
    state, goal = start.clone(), target.clone()
    rates = dynamics(state, goal)
    if not isinstance(rates, Tensor) or rates.shape != start.shape:
        raise InputError(f"{name}.forward must give a rate for each unit, in its state's shape.")
    if not (_agree(state, start) and _agree(goal, target)):
        raise InputError(f"{name}.forward changes its arguments. Write `a = a + b`, not `a += b`.")
    alone = torch.cat(list(map(dynamics, start.split(1), target.split(1))))
    if not _agree(alone, rates):
        raise InputError(
            f"{name}.forward gives a row another rate alone than among others. Take sums and "
            "norms with dim=-1 and keepdim=True, and draw no random numbers."
        )


def _agree(a: Tensor, b: Tensor) -> bool:
    return torch.allclose(a, b, equal_nan=True)
