"""A trained network for a run: taken up from its checkpoint, reused from another run, or new."""

import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from torch import nn

from simcomp.network.contract import check_contract
from simcomp.network.training import Criterion, History, Point, Schedule, train
from simcomp.report.display import say
from simcomp.runs.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from simcomp.runs.materials import Materials
from simcomp.runs.names import WEIGHTS
from simcomp.runs.networks import (
    comprehender_of,
    in_float64,
    initial_network,
    learning_in,
    stages_of,
    word_vectors_of,
)
from simcomp.runs.reuse import donor, training_key
from simcomp.runs.settings import RunSettings
from simcomp.simulation.language.tree import joined

CHECKPOINT_SECONDS = 1.0  # the least time between two, since a small run's blocks are far shorter
# A check of the error reads the whole language, so a block grows with that: by STEP sentences for
# each PER_STEP of the language's. The per-word rule is the faster, and has the larger step.
STEP = {"backprop": 12_500, "bptt": 2_500}
PER_STEP = 4_000
MOST_STEPS = 40  # so that even a vast language has checkpoints

Watch = Callable[[list[Point]], None]  # takes the training curve so far


class Trained(NamedTuple):
    """A `network` in float64, its `history`, and the `key` by which other runs can reuse it."""

    network: nn.Module
    history: History
    key: str
    reused_from: str | None


def outcome(settings: RunSettings, history: History) -> dict[str, Any]:
    """For the summary: whether training `converged`, to which `criterion`, why it `stopped`, and
    how each of its `stages` ended."""
    stages, stopped = list(stages_of(settings)), history.endings[-1]["stopped"]
    endings = zip(stages, history.endings, strict=True)
    return {
        "converged": stopped == "converged",
        "stopped": stopped,
        "stages": [{"stage": name, **ending} for name, ending in endings if name],
        "criterion": vars(_schedule(settings, stages[-1], len(history.drawn)).criterion),
    }


def _schedule(settings: RunSettings, stage: str, sentences: int) -> Schedule:
    """How long a `stage` trains and when it is checked, for a language of so many `sentences`.

    Where an earlier stage ends decides what the next one learns, so it is checked by blocks alone.
    """
    stages = stages_of(settings)
    own = stages[stage].model_dump(exclude={"frozen"}, exclude_none=True)
    plan, is_last = settings.train.model_copy(update=own), stage == list(stages)[-1]
    block = STEP[plan.rule] * min(math.ceil(sentences / PER_STEP), MOST_STEPS)
    return Schedule(
        Criterion(plan.gap_closed, plan.error_share),
        plan.min_sentences,
        plan.max_sentences,
        plan.patience,
        plan.check_every if plan.check_every and is_last else block,
        block,
        settings.seed,
    )


def _checked(network: nn.Module, materials: Materials) -> nn.Module:
    """The network in float64, or an error if it breaks the contract of a network."""
    measured, task = in_float64(network), materials.task
    sentences = [joined(discourse) for discourse in materials.language.discourses]
    check_contract(measured, sentences, task.tree.vocabulary, task.targets.shape[1])
    return measured


def _origin(settings: RunSettings, key: str, folder: Path) -> Path | None:
    """The folder whose checkpoint training goes on from, if any."""
    if (folder / WEIGHTS).exists():
        if load_checkpoint(folder).key == key:
            return folder
        say(
            f"{folder}: its checkpoint is not known to come from the same code, settings and "
            "inputs, so training starts anew.",
            "yellow",
        )
    return donor(settings.reuse, key, folder)


def trained_network(
    settings: RunSettings, materials: Materials, folder: Path, watch: Watch
) -> Trained:
    """Train to the criterion, with checkpoints in `folder`. `watch` gets the curve as it grows."""
    task = materials.task
    vectors = word_vectors_of(settings, task)
    untrained = _checked(initial_network(settings, materials, vectors), materials)
    comprehender_of(untrained, settings, len(task.tree.vocabulary))  # bad settling fails early
    key = training_key(settings, materials, vectors)
    network = initial_network(settings, materials, vectors)
    history = History(np.zeros(len(task.weights), np.int64))
    state: dict[str, Any] = {}
    if origin := _origin(settings, key, folder):
        parameters, history, state, *_ = load_checkpoint(origin)
        network.load_state_dict(parameters)

    def save(rule_state: dict[str, Any]) -> float:
        save_checkpoint(folder, Checkpoint(network.state_dict(), history, rule_state, key, vectors))
        return time.monotonic()

    saved = -math.inf
    for stage in list(stages_of(settings))[len(history.endings) :]:
        with learning_in(stage, settings, network, task) as rule:
            if state:  # only the stage that was cut short has one
                rule.load_state_dict(state)
                state = {}
            schedule = _schedule(settings, stage, len(task.weights))
            for _ in train(network, rule, task, history, schedule):
                if time.monotonic() - saved > CHECKPOINT_SECONDS:
                    saved = save(rule.state_dict())
                watch(history.curve)
    save({})
    watch(history.curve)  # a network that is reused has not been through the loop
    reused = str(origin) if origin and origin != folder else None
    return Trained(_checked(network, materials), history, key, reused)
