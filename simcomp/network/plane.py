"""Settling times under the paper's dynamics, whose path stays in the plane of start and target.

So each word is integrated in two dimensions, however many the vectors have.
"""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torchdiffeq import odeint

STEP = 0.1  # of time; it keeps times within 3e-5 of the closed form
STEPS = 15  # between two droppings of the rows that have settled
HALVINGS = 22  # of the last step, which leave 2e-8 of time
TINY = 1e-150  # stands in for the length of a target of zeros

Moving = Callable[[Tensor, Tensor], Tensor]  # from activations and targets to truth values


@torch.no_grad()
def times_in_plane(start: Tensor, target: Tensor, threshold: float, floor: float) -> Tensor:
    """The time that each row of `start` takes to settle on that row of `target`."""
    is_moving = partial(_is_moving, threshold, floor)
    activation, goal = _in_plane(start, target)
    grid = STEP * torch.arange(STEPS + 1).to(goal)
    whole_steps = activation[0] * 0  # undefined where the input is
    before, after = activation.clone(), activation.clone()  # the ends of each row's last step
    starts_moving = is_moving(activation, goal)
    rows = starts_moving.nonzero()[:, 0]
    while len(rows):
        path = odeint(partial(_rate, goal[:, rows]), after[:, rows], grid, method="rk4")
        steps = is_moving(path[1:], goal[:, rows]).sum(dim=0)
        last, each = steps.clamp_max(STEPS - 1), torch.arange(len(rows))
        before[:, rows] = path[last, :, each].T
        after[:, rows] = path[last + 1, :, each].T
        whole_steps[rows] += steps
        rows = rows[steps == STEPS]
    last_step = torch.where(starts_moving, _crossing(before, after, goal, is_moving), 0)
    return STEP * (whole_steps + last_step)


# da/dt = target − a
def _rate(target: Tensor, _: Tensor, activation: Tensor) -> Tensor:
    return target - activation


# |da/dt| ≥ max(threshold·|a|, floor)
def _is_moving(threshold: float, floor: float, activation: Tensor, target: Tensor) -> Tensor:
    bound = (threshold**2 * activation.square().sum(dim=-2)).clamp_min(floor**2)
    return (target - activation).square().sum(dim=-2) >= bound


def _in_plane(start: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
    """Both vectors as (2, row), in the plane through them. The path and its lengths stay."""
    gap = start - target
    length = torch.linalg.vector_norm(target, dim=1)
    along = torch.linalg.vecdot(gap, target) / length.clamp_min(TINY)
    across = (torch.linalg.vecdot(gap, gap) - along.square()).clamp_min(0).sqrt()
    return torch.stack([length + along, across]), torch.stack([length, torch.zeros_like(length)])


def _crossing(before: Tensor, after: Tensor, goal: Tensor, is_moving: Moving) -> Tensor:
    """The share of its last step after which a row settled, by bisecting Hermite's cubic."""
    first, last, rise = STEP * (goal - before), STEP * (goal - after), after - before
    square, cube = 3 * rise - 2 * first - last, first + last - 2 * rise
    share = torch.full_like(goal[0], 0.5)
    for halving in range(2, HALVINGS + 2):
        # before + share·first + share²·square + share³·cube
        activation = before.addcmul(share, first.addcmul(share, square.addcmul(share, cube)))
        share += torch.where(is_moving(activation, goal), 0.5**halving, -(0.5**halving))
    return share
