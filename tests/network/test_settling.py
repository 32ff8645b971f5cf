import numpy as np
import pytest
import torch

from simcomp.network.settling import Settling, trajectory
from tests.helpers import settling_time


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
