import numpy as np
import pytest
import torch
from torch import nn
from torchdiffeq import odeint_event

from simcomp.errors import InputError
from simcomp.network import stopping
from simcomp.network.dynamics import Dynamics, LinearDynamics, NeuralDynamics
from simcomp.network.fitting import fit_settling
from simcomp.network.settling import Settling, trajectory
from tests.helpers import settling_time


class Field(Dynamics):
    """Any function of state and target."""

    def __init__(self, rate):
        super().__init__(0)
        self.rate = rate

    def forward(self, state, target):
        return self.rate(state, target)


def rows(count, dimensions, seed=0):
    generator = torch.Generator().manual_seed(seed)
    return torch.rand(2, count, dimensions, generator=generator, dtype=torch.float64) ** 2


def learned(dimensions):
    torch.manual_seed(0)
    dynamics = NeuralDynamics(dimensions, 3)
    nn.init.normal_(dynamics.log_gain.weight, std=0.7)
    return dynamics


def logistic(units, dimensions):
    torch.manual_seed(1)
    layer = nn.Linear(units, dimensions)
    nn.init.normal_(layer.weight, std=2)
    return nn.Sequential(layer, nn.Sigmoid())


LAYERS = {
    "default": Settling,
    "floor": lambda: Settling(0, 1e-3),
    "neural": lambda: Settling(dynamics=learned(4)),
    "hidden": lambda: Settling(read_out=logistic(4, 3)),
    "both": lambda: Settling(dynamics=learned(4), read_out=logistic(4, 3)),
}


@pytest.mark.parametrize("threshold", [0.1, 0.01, 0.5, 0])
@pytest.mark.parametrize("dimensions", [1, 3, 150])
def test_times_match_the_closed_form(threshold, dimensions):
    rng = np.random.default_rng(dimensions)
    start, target = rng.random((2, 600, dimensions)) * 10.0 ** -rng.choice(
        [0, 0, 2, 7, 60, 200], (2, 600, 1)
    )
    start[:20], target[20:40], start[40:60] = target[:20], 0, 1.05 * target[40:60]
    times = Settling(threshold)(torch.tensor(start), torch.tensor(target)).numpy()
    np.testing.assert_allclose(times, settling_time(start, target, threshold), atol=3e-5)
    assert (times[:20] == 0).all()
    general = Settling(threshold, dynamics=Field(lambda a, goal: goal - a))
    integrated = general(torch.tensor(start), torch.tensor(target)).numpy()
    expected = settling_time(start, target, threshold)
    np.testing.assert_allclose(integrated, expected, atol=3e-5, rtol=1e-5)


def test_a_row_does_not_depend_on_its_batch():
    start, target = torch.rand(2, 30, 9, generator=torch.Generator().manual_seed(0)) ** 9
    alone = torch.cat([Settling()(start[[n]], target[[n]]) for n in range(30)])
    assert torch.equal(Settling()(start, target), alone)


def test_the_trajectory_decays_to_the_target():
    times, target = torch.linspace(0, 3, 31).double(), torch.tensor([0.2, 0.9]).double()
    expected = target + (1 - target) * torch.exp(-times)[:, None]
    torch.testing.assert_close(
        trajectory(torch.ones(2).double(), target, times), expected, atol=1e-6, rtol=0
    )


@pytest.mark.parametrize("gain", [0.3, 40, 1000])
def test_slow_and_fast_fields_are_as_exact(gain):
    start, target = rows(50, 5)
    times = Settling(dynamics=Field(lambda a, goal: gain * (goal - a)))(start, target)
    expected = settling_time(start.numpy(), target.numpy(), 0.1 / gain, 1e-8 / gain) / gain
    np.testing.assert_allclose(times, expected, rtol=2e-4, atol=1e-5)


def test_a_jump_in_the_rate_is_crossed():
    start = torch.tensor([[0.0], [0.33]], dtype=torch.float64)
    hurried = Field(lambda a, goal: torch.where(a < 0.5, 2.0, goal - a))
    times = Settling(0, 0.1, hurried)(start, torch.ones(2, 1))
    np.testing.assert_allclose(times, (0.5 - start[:, 0]) / 2 + np.log(5), atol=1e-4)


@pytest.mark.parametrize("kind", ["neural", "hidden", "both"])
def test_times_agree_with_torchdiffeqs_events_and_with_each_row_alone(kind):
    settling, (start, target) = LAYERS[kind]().requires_grad_(False), rows(8, 4)
    read_out = settling.read_out or nn.Identity()

    def event_time(first, goal):
        def margin(_, state):
            nudge = 1e-5 * settling.dynamics(state, goal)
            speed = (read_out(state + nudge) - read_out(state - nudge)).norm() / 2e-5
            return speed - 0.1 * read_out(state).norm()

        if margin(0, first) < 0:
            return 0.0
        zero = first.new_zeros(())
        return odeint_event(lambda _, a: settling.dynamics(a, goal), first, zero, event_fn=margin)[
            0
        ]

    times = settling(start, target)
    assert (times > 0).sum() >= 5
    np.testing.assert_allclose(times, list(map(event_time, start, target)), atol=1e-4)
    alone = torch.cat(list(map(settling, start.split(1), target.split(1))))
    np.testing.assert_allclose(times, alone, atol=1e-9)


@pytest.mark.parametrize("kind", LAYERS)
def test_gradients_equal_finite_differences(kind):
    settling, (start, target) = LAYERS[kind](), rows(6, 4)
    start[0] = target[0]
    inputs = [start.requires_grad_(), target.requires_grad_(), *settling.parameters()]
    times, weights = settling(start, target), torch.arange(1.0, 7).double()
    with torch.no_grad():
        assert torch.equal(times, settling(start, target))
    for values, gradient in zip(inputs, torch.autograd.grad(weights @ times, inputs), strict=True):
        direction = torch.randn(values.shape, generator=torch.Generator().manual_seed(2)).double()
        with torch.no_grad():
            values += 1e-4 * direction
            above = weights @ settling(start, target)
            values -= 2e-4 * direction
            below = weights @ settling(start, target)
            values += 1e-4 * direction
        slope = (above - below).item() / 2e-4
        assert abs(slope) > 0.01 and (gradient * direction).sum().item() == pytest.approx(
            slope, rel=2e-3
        )


@pytest.mark.parametrize(
    "wild",
    [
        lambda a: a.flip(1) * torch.tensor([1, -1]),
        lambda a: 5 * a,
        lambda a: a**2,
        lambda a: -a.log(),
    ],
    ids=["circles", "grows", "explodes", "undefined"],
)
def test_a_row_that_never_settles_is_empty_and_spoils_no_other(wild):
    gain = torch.tensor(1.0, dtype=torch.float64, requires_grad=True)
    start, target = rows(3, 2)
    start[1], target[1], start[2] = torch.tensor([-1.0, 2]), -1, torch.nan

    def rate(state, goal):
        tame = goal >= 0
        return gain * torch.where(tame, goal - state, wild(state.where(~tame, 1)))

    times = Settling(dynamics=Field(rate), limit=8)(start, target)
    assert times.isnan().tolist() == [False, True, True]
    assert times[0].item() == pytest.approx(Settling()(start, target)[0].item(), abs=1e-4)
    assert torch.autograd.grad(times[0], gain)[0].isfinite()


@pytest.mark.parametrize("kind", LAYERS)
def test_no_rows_and_rows_at_rest(kind):
    settling, (start, _) = LAYERS[kind](), rows(3, 4)
    assert settling(start[:0], start[:0]).shape == (0,)
    times = settling(start.requires_grad_(), start)
    assert not times.any() and not torch.autograd.grad(times.sum(), start)[0].any()


@pytest.mark.parametrize(
    ("rate", "message"),
    [
        (lambda a, goal: (goal - a) / a.norm(), "alone than among others"),
        (lambda a, goal: goal - a + torch.rand(a.shape), "random numbers"),
        (lambda a, goal: (goal - a).sum(dim=1), "a rate for each unit"),
        (lambda a, goal: goal.sub_(a), "changes its arguments"),
        (lambda a, goal: torch.where(goal > a, 1.0, -1.0).double(), "too abruptly"),
    ],
)
def test_dynamics_that_break_the_contract_are_refused(rate, message, monkeypatch):
    monkeypatch.setattr(stopping, "MAX_STEPS", 200)
    with pytest.raises(InputError, match=message):
        Settling(dynamics=Field(rate))(*rows(3, 4))


@pytest.mark.parametrize("kind", ["default", "neural", "hidden"])
@torch.no_grad()
def test_a_trajectory_meets_the_rule_at_its_time(kind):
    settling, (start, target) = LAYERS[kind](), rows(3, 4)
    times = torch.linspace(0, settling(start, target)[1], 5)
    one, every = (settling.trajectory(start[n], target[n], times) for n in (1, slice(None)))
    assert one.rate[-1].item() == pytest.approx(0.1, rel=1e-4) and (one.rate[:-1] > 0.1).all()
    torch.testing.assert_close(one.state[0], start[1])
    torch.testing.assert_close(one.output, every.output[:, 1])


def test_the_neural_field_starts_as_the_papers_and_learns_times():
    torch.manual_seed(0)
    start, target = rows(160, 4)
    settling, paper = Settling(dynamics=NeuralDynamics(4, 8)), Settling()(start, target)
    torch.testing.assert_close(settling(start, target), paper, atol=1e-4, rtol=0)
    wanted = paper * (0.6 + 0.4 * target[:, 0])
    wanted[0] = torch.nan
    errors = fit_settling(settling, start[:120].numpy(), target[:120], wanted[:120], epochs=40)
    unseen = (settling(start[120:], target[120:]) - wanted[120:]).square().mean()
    assert errors[-1] < errors[0] / 10 and unseen < errors[0] / 10
    with pytest.raises(InputError, match="milliseconds"):
        fit_settling(settling, start, target, 300 * paper)
    with pytest.raises(InputError, match="nothing to learn"):
        fit_settling(Settling(dynamics=LinearDynamics(4)), start, target, paper)
