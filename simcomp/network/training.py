"""Training to a criterion."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
import torch
from torch import nn

from simcomp.core.arrays import Ints
from simcomp.errors import InputError
from simcomp.network.forward import activations
from simcomp.network.task import Task

Point = dict[str, float]  # of the training curve: sentences, error, error_share, gap_closed


class LearningRule(Protocol):
    """How a network's weights change. It holds the network and the task."""

    batch_size: int  # sentences that it learns at once; training never stops among them

    def learn(self, sentences: Ints, before: int) -> None:
        """Learn these sentences of the task, in a block that began after `before` others."""

    def state_dict(self) -> dict[str, Any]:
        """What it remembers, apart from the weights, for a checkpoint."""

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Go on from what `state_dict` gave."""


@dataclass(frozen=True)
class Criterion:
    """When a network has learnt its task. An error share alone could be met by a constant output.

    Args:
        gap_closed: The least share of the way from the best constant output to an ideal learner.
        error_share: The most error, as a share of the untrained network's; None for any.
    """

    gap_closed: float
    error_share: float | None

    def met(self, point: Point) -> bool:
        """Whether both conditions hold at this point of the training curve."""
        share = math.inf if self.error_share is None else self.error_share
        return point["gap_closed"] >= self.gap_closed and point["error_share"] <= share


@dataclass
class History:
    """How often each sentence was `drawn` for training, and the error at each check."""

    drawn: Ints
    curve: list[Point] = field(default_factory=list)

    @property
    def sentences(self) -> int:
        """How many have been trained."""
        return int(self.drawn.sum())

    def record(self, network: nn.Module, task: Task) -> None:
        """Add the network's error as it is now to the curve."""
        with torch.random.fork_rng(devices=[]):  # looking must not change what training draws
            outputs = activations(network, task.tree).outputs.cpu().numpy()
        error = task.error(outputs)
        if not math.isfinite(error):
            raise InputError("Training diverged. Lower the learning rate.")
        share = error / self.curve[0]["error"] if self.curve else 1.0
        point = {"error": error, "error_share": share, "gap_closed": task.gap_closed(error)}
        self.curve.append({"sentences": self.sentences, **point})


@dataclass(frozen=True)
class Schedule:
    """How long to train, and when to look. All sizes count sentences.

    Sentences are drawn a `block` at a time, each block from a seed of its own. So training can go
    on from the end of any block, and `check_every` changes nothing but when the error is checked.
    """

    criterion: Criterion
    min_sentences: int
    max_sentences: int
    check_every: int
    block: int
    seed: int

    def is_over(self, history: History) -> bool:
        """Whether a check made at this very moment ends the training."""
        last = history.curve[-1]
        if last["sentences"] < history.sentences:
            return False
        learnt = history.sentences >= self.min_sentences and self.criterion.met(last)
        return learnt or history.sentences >= self.max_sentences

    def next_check(self, history: History) -> int:
        """After how many sentences in all the next check is due."""
        due = (int(history.curve[-1]["sentences"]) // self.check_every + 1) * self.check_every
        return min(due, self.max_sentences)


def train(
    network: nn.Module, rule: LearningRule, task: Task, history: History, schedule: Schedule
) -> Iterator[History]:
    """Train on from `history`, which is yielded after each block, when a checkpoint can be made."""
    if not history.curve:
        history.record(network, task)
    cumulative = task.weights.cumsum()
    while not schedule.is_over(history):
        before = history.sentences
        rng = np.random.default_rng([schedule.seed, before // schedule.block + 1])
        torch.manual_seed(rng.integers(2**62))
        count = min(schedule.block, schedule.max_sentences - before)
        left = np.searchsorted(cumulative / cumulative[-1], rng.random(count), side="right")
        while len(left) and not schedule.is_over(history):
            due = schedule.next_check(history)
            whole_batches = math.ceil((due - history.sentences) / rule.batch_size)
            now, left = np.split(left, [whole_batches * rule.batch_size])
            rule.learn(now, before)
            history.drawn += np.bincount(now, minlength=len(history.drawn))
            if history.sentences >= due:
                history.record(network, task)
        yield history
