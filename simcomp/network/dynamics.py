"""Dynamics: how fast, and in which direction, a layer moves on its way to a word's target."""

import torch
from torch import Tensor, nn


class Dynamics(nn.Module):
    """The contract of a field that `Settling` integrates: a module that gives the rate of change.

    A class of dynamics is built as `Class(dimensions, **options)`, where `dimensions` is the
    number of units that move. It writes `forward(state, target)`. Any `nn.Module` that does both
    will serve, whether or not it derives from this class.

    `forward` must keep to these rules:

    - It takes two tensors of shape (row, unit), and gives d(state)/dt in that shape. A row is a
      word. The tensors, and the module's own parameters, are in float64.
    - A row's rate depends on that row alone. So sum or take norms with `dim=-1, keepdim=True`.
    - The same arguments give the same rate. It is not told the time, keeps nothing between
      calls, and is called in evaluation mode.
    - It leaves its arguments unchanged. If it is made of torch's operations, settling times have
      gradients to its parameters.
    """

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.dimensions = dimensions

    def forward(self, state: Tensor, target: Tensor) -> Tensor:
        """The rate of change of each row of `state`, while it settles on that row of `target`."""
        raise NotImplementedError


class LinearDynamics(Dynamics):
    """The paper's dynamics (Eq. 8): each unit moves as fast as it is far from its target."""

    # da/dt = target − a
    def forward(self, state: Tensor, target: Tensor) -> Tensor:
        """The gap that is left."""
        return target - state


class NeuralDynamics(Dynamics):
    """The paper's dynamics, with a small network that speeds each unit up or slows it down.

    It starts out equal to the paper's. Whatever it learns, every unit moves towards its target,
    which stays the only point of rest.

    Args:
        dimensions: The number of units that move.
        hidden: The number of hidden units in the small network.
    """

    def __init__(self, dimensions: int, hidden: int) -> None:
        super().__init__(dimensions)
        self.features = nn.Linear(2 * dimensions, hidden)
        self.log_gain = nn.Linear(hidden, dimensions)
        nn.init.zeros_(self.log_gain.weight)
        nn.init.zeros_(self.log_gain.bias)

    # da/dt = exp(W₂·tanh(W₁·[target − a, target] + b₁) + b₂) ⊙ (target − a)
    def forward(self, state: Tensor, target: Tensor) -> Tensor:
        """The gap that is left, times each unit's gain."""
        gap = target - state
        features = torch.tanh(self.features(torch.cat([gap, target], dim=-1)))
        return self.log_gain(features).exp() * gap
