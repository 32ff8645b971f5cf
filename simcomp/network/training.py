"""Training to a criterion, in blocks of sentences."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
import torch
from torch import nn

from simcomp.core.arrays import Ints, batches
from simcomp.errors import InputError
from simcomp.network.forward import activations
from simcomp.network.task import Task


class LearningRule(Protocol):
    def learn(self, sentences: Ints, before: int) -> None: ...
    def state_dict(self) -> dict[str, Any]: ...
    def load_state_dict(self, state: dict[str, Any]) -> None: ...


@dataclass(frozen=True)
class Criterion:
    """Both must hold. The share of the untrained error alone can be met by a constant."""

    gap_closed: float = 0.9
    error_share: float | None = None

    def met(self, point: dict[str, float]) -> bool:
        share = math.inf if self.error_share is None else self.error_share
        return point["gap_closed"] >= self.gap_closed and point["error_share"] <= share


@dataclass
class History:
    drawn: Ints  # how often each sentence was trained
    curve: list[dict[str, float]] = field(default_factory=list)

    @property
    def sentences(self) -> int:
        return int(self.drawn.sum())

    def record(self, network: nn.Module, task: Task) -> None:
        outputs = activations(network, task.tree).outputs.cpu().numpy()
        targets, error = task.targets.astype(outputs.dtype), 0.0
        for rows in batches(task.judged, 512):
            miss = outputs[task.tree.ends[rows]] - targets[task.situation[rows]]
            error += float(np.square(miss).sum())
        if not math.isfinite(error):
            raise InputError("Training diverged. Lower the learning rate.")
        share = error / self.curve[0]["error"] if self.curve else 1.0
        point = {"error": error, "error_share": share, "gap_closed": task.gap_closed(error)}
        self.curve.append({"sentences": self.sentences, **point})


def train(
    network: nn.Module,
    rule: LearningRule,
    task: Task,
    history: History,
    *,
    criterion: Criterion,
    min_sentences: int = 0,
    max_sentences: int,
    check_every: int,
    seed: int,
) -> Iterator[History]:
    """Yields after each block. A block has its own seed, so training can go on from any."""
    if not history.curve:
        history.record(network, task)
    cumulative = task.weights.cumsum()
    while history.sentences < max_sentences:
        if history.sentences >= min_sentences and criterion.met(history.curve[-1]):
            return
        rng = np.random.default_rng([seed, len(history.curve)])
        torch.manual_seed(rng.integers(2**62))
        count = min(check_every, max_sentences - history.sentences)
        sentences = np.searchsorted(cumulative / cumulative[-1], rng.random(count), side="right")
        rule.learn(sentences, history.sentences)
        history.drawn += np.bincount(sentences, minlength=len(history.drawn))
        history.record(network, task)
        yield history
