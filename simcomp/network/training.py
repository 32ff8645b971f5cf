"""Training to a criterion."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypedDict

import numpy as np
import torch
from torch import nn

from simcomp.core.arrays import Ints
from simcomp.errors import InputError
from simcomp.network.forward import activations
from simcomp.network.network import Network
from simcomp.network.task import Task

Point = dict[str, float]  # of the training curve: sentences, error, error_share, gap_closed
Reason = Literal["converged", "flat", "limit"]

LITTLE = 0.01  # of the gap: at this gain for each doubling, a tenth takes 1,000 times as long
FEWEST_BLOCKS = 4  # in a stretch that is called flat, so that its noise shows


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


class Ending(TypedDict):
    """Why a stage of training `stopped`, after how many `sentences` of its own, and how well."""

    stopped: Reason
    sentences: int
    gap_closed: float


def error_of(network: nn.Module, task: Task) -> float:
    """The network's error on the task, as `Task` defines it."""
    with torch.random.fork_rng(devices=[]):  # looking must not change what training draws
        outputs = activations(network, task.tree).outputs.cpu().numpy()
    error = task.error(outputs)
    if not math.isfinite(error):
        raise InputError("Training diverged. Lower the learning rate.")
    return error


@dataclass
class History:
    """What training has done so far. Training without stages is one stage.

    Attributes:
        drawn: How often each sentence was drawn.
        curve: A point for each check.
        endings: One for each stage that is over.
        block_errors: The error after each block of the stage that is under way.
    """

    drawn: Ints
    curve: list[Point] = field(default_factory=list)
    endings: list[Ending] = field(default_factory=list)
    block_errors: list[float] = field(default_factory=list)

    @property
    def sentences(self) -> int:
        """How many have been trained."""
        return int(self.drawn.sum())

    @property
    def stage_start(self) -> int:
        """How many were trained before the stage that is under way."""
        return sum(ending["sentences"] for ending in self.endings)

    @property
    def is_checked(self) -> bool:
        """Whether the last point of the curve is of the network as it is now."""
        return self.curve[-1]["sentences"] == self.sentences

    def point(self, error: float, task: Task) -> Point:
        """The point that the curve would get for this error now."""
        share = error / self.curve[0]["error"] if self.curve else 1.0
        point = {"error": error, "error_share": share, "gap_closed": task.gap_closed(error)}
        return {"sentences": self.sentences, **point}

    def record(self, network: nn.Module, task: Task) -> None:
        """Add the network's error as it is now to the curve."""
        self.curve.append(self.point(error_of(network, task), task))


@dataclass(frozen=True)
class Schedule:
    """How long to train a stage, and when to look. All sizes count that stage's sentences.

    Sentences are drawn a `block` at a time, each block from a seed of its own. So training can go
    on from the end of any block, and `check_every` changes nothing but when the error is checked.
    `patience` is the shortest stretch that can count as flat; with None, none does.
    """

    criterion: Criterion
    min_sentences: int
    max_sentences: int
    patience: int | None
    check_every: int
    block: int
    seed: int

    def reason_to_stop(self, history: History, task: Task) -> Reason | None:
        """Why a check made at this very moment ends the stage, if it does."""
        trained = history.sentences - history.stage_start
        if not history.is_checked or (history.endings and not trained):
            return None
        if trained < min(self.min_sentences, self.max_sentences):
            return None
        if self.criterion.met(history.curve[-1]):
            return "converged"
        if trained >= self.max_sentences:
            return "limit"
        return "flat" if self.is_flat(history, task) else None

    def is_flat(self, history: History, task: Task) -> bool:
        """Whether the later half of the stage's blocks gained little, and at that pace, with some
        luck too, the criterion would not be met by `max_sentences`."""
        errors, half = history.block_errors, len(history.block_errors) // 2
        if self.patience is None or half < max(self.patience / self.block, FEWEST_BLOCKS):
            return False
        if len(errors) * self.block < self.min_sentences:
            return False
        earlier, later, best = errors[:-half], errors[-half:], min(errors)
        if task.gap_closed(best) - task.gap_closed(min(earlier)) >= LITTLE:
            return False
        pace = (min(earlier) - best) / half
        luck = 2 * (float(np.median(later)) - min(later))  # twice the deepest dip so far
        hoped = best - pace * (self.max_sentences / self.block - len(errors)) - luck
        return not self.criterion.met(history.point(hoped, task))

    def next_check(self, history: History) -> int:
        """After how many sentences, in all stages together, the next check is due."""
        checks = (int(history.curve[-1]["sentences"]) - history.stage_start) // self.check_every
        return history.stage_start + min((checks + 1) * self.check_every, self.max_sentences)


def train(
    network: nn.Module, rule: LearningRule, task: Task, history: History, schedule: Schedule
) -> Iterator[History]:
    """Train on from `history` to the end of its stage, which is then added to its endings.

    The history is yielded after each block, when a checkpoint can be made.
    """
    if not history.curve:
        history.record(network, task)
    while not (reason := schedule.reason_to_stop(history, task)):
        if not history.sentences:
            prepare(network, task)
        _train_block(network, rule, task, history, schedule)
        if schedule.patience and not schedule.reason_to_stop(history, task):
            error = history.curve[-1]["error"] if history.is_checked else error_of(network, task)
            history.block_errors.append(error)
            if schedule.is_flat(history, task) and not history.is_checked:
                history.curve.append(history.point(error, task))
        yield history
    trained, gap_closed = history.sentences - history.stage_start, history.curve[-1]["gap_closed"]
    history.endings.append(Ending(stopped=reason, sentences=trained, gap_closed=gap_closed))
    history.block_errors.clear()


def prepare(network: nn.Module, task: Task) -> None:
    """Give a `Network` the mean target of the words that it will be trained on."""
    if isinstance(network, Network):
        weights = task.weights[task.tree.owners]
        shares = np.bincount(task.word_situation, weights, len(task.targets)) / weights.sum()
        with torch.no_grad():
            network.prepare(torch.tensor(shares @ task.targets).to(next(network.parameters())))


def _train_block(
    network: nn.Module, rule: LearningRule, task: Task, history: History, schedule: Schedule
) -> None:
    before, cumulative = history.sentences - history.stage_start, task.weights.cumsum()
    rng = np.random.default_rng([schedule.seed, before // schedule.block + 1, len(history.endings)])
    torch.manual_seed(rng.integers(2**62))
    count = min(schedule.block, schedule.max_sentences - before)
    left = np.searchsorted(cumulative / cumulative[-1], rng.random(count), side="right")
    while len(left) and not schedule.reason_to_stop(history, task):
        due = schedule.next_check(history)
        whole_batches = math.ceil((due - history.sentences) / rule.batch_size)
        now, left = np.split(left, [whole_batches * rule.batch_size])
        rule.learn(now, before)
        history.drawn += np.bincount(now, minlength=len(history.drawn))
        if history.sentences >= due:
            history.record(network, task)
