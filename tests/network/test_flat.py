"""When training counts as flat, on curves that are given."""

import numpy as np
import pytest
import torch
from torch import nn

from simcomp.network.task import Task
from simcomp.network.training import Criterion, History, Schedule, train
from simcomp.simulation.language.tree import PrefixTree

TASK = Task(PrefixTree.of([("a",), ("b",)]), np.ones(2), np.arange(2), np.array([[0.0], [1]]))
BLOCK, BLOCKS = 10, 200


class Scripted(nn.Module):
    """A network and its rule in one, which has closed `gap(blocks trained)` of the gap."""

    batch_size = 1

    def __init__(self, gap):
        super().__init__()
        self.gap, self.trained, self.unused = gap, 0, nn.Parameter(torch.zeros(1))

    def forward(self, words):
        miss = np.sqrt(1 - self.gap(self.trained / BLOCK)) / 2
        return (words[..., 1:] - miss).abs()

    def learn(self, sentences, before):
        self.trained += len(sentences)


def ending(gap, patience=10 * BLOCK, check_every=BLOCK, least=0):
    network, history = Scripted(gap), History(np.zeros(2, int))
    schedule = Schedule(
        Criterion(0.9, None), least, BLOCKS * BLOCK, patience, check_every, BLOCK, 0
    )
    for _ in train(network, network, TASK, history, schedule):
        pass
    assert history.is_checked
    return history.endings[0]["stopped"], history.sentences / BLOCK


def stuck(blocks):
    return min(blocks / 20, 0.6)


@pytest.mark.parametrize("check_every", [7, BLOCK, 35, 10_000])
def test_flat_training_stops_at_the_same_moment_however_often_it_is_checked(check_every):
    assert ending(stuck, check_every=check_every) == ("flat", 23)


def test_patience_and_the_least_number_of_sentences_put_the_stop_off():
    assert ending(stuck, patience=30 * BLOCK) == ("flat", 60)
    assert ending(stuck, least=45 * BLOCK + 3, check_every=1) == ("flat", 46)
    assert ending(stuck, patience=None) == ("limit", BLOCKS)


@pytest.mark.parametrize(
    "gap",
    [
        lambda n: 0.86 + n / 4000,  # slow, but it gets there
        lambda n: 0.901 if n == 150 else 0.895 + 0.003 * np.sin(2 * n),  # it gets there by luck
        lambda n: 0 if n < 19 else 0.95,  # a plateau that ends within twice the patience
        lambda n: 1 - 0.5 / np.sqrt(1 + n / 5),
    ],
)
def test_training_that_is_on_its_way_is_left_alone(gap):
    assert ending(gap) == ending(gap, patience=None)
    assert ending(gap)[0] == "converged"
