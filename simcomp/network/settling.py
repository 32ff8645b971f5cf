"""Processing time: how long the output takes to settle on a word's target (Eqs. 8 and 9)."""

from functools import partial

import torch
from torch import Tensor, nn
from torchdiffeq import odeint

STEP = 0.1
STEPS = 15  # between two droppings of the rows that have settled
HALVINGS = 22


# da/dt = target − a
def _rate(target: Tensor, _: Tensor, activation: Tensor) -> Tensor:
    return target - activation


def trajectory(start: Tensor, target: Tensor, times: Tensor) -> Tensor:
    """The activation at each of the `times`, which start at 0."""
    return odeint(partial(_rate, target), start, times, method="rk4")


def _in_plane(start: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
    """Both vectors as (2, row), in the plane through them. The path and its lengths stay."""
    gap = start - target
    length = torch.linalg.vector_norm(target, dim=1)
    along = torch.linalg.vecdot(gap, target) / length.clamp_min(1e-150)
    across = (torch.linalg.vecdot(gap, gap) - along.square()).clamp_min(0).sqrt()
    return torch.stack([length + along, across]), torch.stack([length, torch.zeros_like(length)])


class Settling(nn.Module):
    """Maps rows of starts and targets to times. Each row stops on its own."""

    def __init__(self, threshold: float = 0.1, floor: float = 1e-8) -> None:
        super().__init__()
        self.threshold, self.floor = threshold, floor

    # |da/dt| < max(threshold·|a|, floor)
    def _moving(self, activation: Tensor, target: Tensor) -> Tensor:
        limit = (self.threshold**2 * activation.square().sum(dim=-2)).clamp_min(self.floor**2)
        return (target - activation).square().sum(dim=-2) >= limit

    @torch.no_grad()
    def forward(self, start: Tensor, target: Tensor) -> Tensor:
        activation, goal = _in_plane(start.double(), target.double())
        grid = STEP * torch.arange(STEPS + 1).to(goal)
        steps = activation[0] * 0  # undefined where the input is
        before, after = activation.clone(), activation.clone()
        late = self._moving(activation, goal)
        rows = late.nonzero()[:, 0]
        while len(rows):
            path = trajectory(after[:, rows], goal[:, rows], grid)
            moving = self._moving(path[1:], goal[:, rows]).sum(dim=0)
            last, each = moving.clamp_max(STEPS - 1), torch.arange(len(rows))
            before[:, rows], after[:, rows] = path[last, :, each].T, path[last + 1, :, each].T
            steps[rows] += moving
            rows = rows[moving == STEPS]
        return STEP * (steps + late * self._crossing(before, after, goal))

    def _crossing(self, before: Tensor, after: Tensor, goal: Tensor) -> Tensor:
        """Where within the last step a row settled, by bisecting the cubic Hermite interpolant."""
        first, last, rise = STEP * (goal - before), STEP * (goal - after), after - before
        square, cube = 3 * rise - 2 * first - last, first + last - 2 * rise
        s = torch.full_like(goal[0], 0.5)
        for halving in range(2, HALVINGS + 2):
            activation = before.addcmul(s, first.addcmul(s, square.addcmul(s, cube)))
            s += torch.where(self._moving(activation, goal), 0.5**halving, -(0.5**halving))
        return s
