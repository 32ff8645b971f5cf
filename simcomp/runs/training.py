"""A trained network for a run: taken up from its checkpoint, reused from another run, or new."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from torch import nn

from simcomp.errors import InputError
from simcomp.network.training import Criterion, History, train
from simcomp.runs.checkpoint import load_checkpoint, save_checkpoint
from simcomp.runs.claim import SUMMARY, WEIGHTS
from simcomp.runs.materials import Materials
from simcomp.runs.networks import initial_network, learning_rule, training_key
from simcomp.runs.settings import RunSettings
from simcomp.runs.summary import read_summary

CHECKPOINT_SECONDS = 1.0


class Trained(NamedTuple):
    network: nn.Module
    history: History
    converged: bool
    key: str
    reused_from: str | None


def _block_size(rule: str, sentences: int) -> int:
    """Large enough that checking the error takes a small part of the time."""
    step = 12_500 if rule == "backprop" else 2_500
    return step * min(-(-sentences // 4_000), 40)


def _donor(reuse: bool | str, key: str, folder: Path) -> Path | None:
    """A finished run that trained the same network: the one named, or one nearby."""
    if isinstance(reuse, str):
        if read_summary(Path(reuse)).get("training_key") != key:
            raise InputError(
                f"reuse={reuse}: that network was trained otherwise. Give the same seed, world, "
                "language, space, model and train settings, or leave reuse out."
            )
        return Path(reuse)
    places = (folder.parent, "*"), (Path("outputs"), "*"), (Path("outputs"), "*/*")
    for summary in (s for root, depth in places if reuse for s in root.glob(f"{depth}/{SUMMARY}")):
        with suppress(InputError):
            if read_summary(summary.parent).get("training_key") == key:
                load_checkpoint(summary.parent)
                return summary.parent
    return None


def trained_network(
    settings: RunSettings,
    materials: Materials,
    folder: Path,
    watch: Callable[[dict[str, float]], None],
) -> Trained:
    task, plan = materials.task, settings.train
    network = initial_network(settings, task, materials.inputs if settings.model.path else None)
    key, rule = training_key(settings, network, task), learning_rule(plan, network, task)
    history = History(np.zeros(len(task.weights), np.int64))
    origin = folder if (folder / WEIGHTS).exists() else _donor(settings.reuse, key, folder)
    if origin:
        parameters, history, state = load_checkpoint(origin)
        network.load_state_dict(parameters)
        if state:
            rule.load_state_dict(state)
    criterion = Criterion(plan.gap_closed, plan.error_share)
    blocks = train(
        network,
        rule,
        task,
        history,
        criterion=criterion,
        min_sentences=plan.min_sentences,
        max_sentences=plan.max_sentences,
        check_every=plan.check_every or _block_size(plan.rule, len(task.weights)),
        seed=settings.seed,
    )
    saved = -np.inf
    for _ in blocks:
        watch(history.curve[-1])
        if time.monotonic() - saved > CHECKPOINT_SECONDS:
            save_checkpoint(folder, network, history, rule.state_dict())
            saved = time.monotonic()
    save_checkpoint(folder, network, history, {})
    reused = str(origin) if origin and origin != folder else None
    return Trained(network, history, criterion.met(history.curve[-1]), key, reused)
