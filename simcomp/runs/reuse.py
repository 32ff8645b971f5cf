"""When two trainings are known to be the same, so that one can stand for the other."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from simcomp.errors import InputError
from simcomp.network.forward import activations
from simcomp.network.training import prepare
from simcomp.runs.checkpoint import load_checkpoint
from simcomp.runs.code import code_digest, is_built_in
from simcomp.runs.materials import Materials
from simcomp.runs.names import SUMMARY, WEIGHTS
from simcomp.runs.networks import initial_network, learning_in, stages_of
from simcomp.runs.settings import RunSettings
from simcomp.runs.summary import checksum, read_summary

TRIAL = 3  # batches: enough for every part of a network, and an optimiser's memory, to take effect


def training_key(settings: RunSettings, materials: Materials, word_vectors: Tensor | None) -> str:
    """The same for two runs only if they train alike: same data, start, rule and code.

    A user's code can also depend on files and variables that no source shows. So it is tried: what
    the network does after a few batches of each stage is part of the key.
    """
    task, network = materials.task, initial_network(settings, materials, word_vectors)
    described = settings.seed, settings.train, settings.model.model_dump(exclude={"path"})
    digest = hashlib.sha256(repr(described).encode())
    tree = task.tree
    arrays = [tree.word[tree.paths], tree.starts, task.weights, task.word_situation, task.targets]
    arrays += _weights(network)
    if word_vectors is not None:
        arrays.append(word_vectors.numpy())
    prepare(network, task)
    trained = tree.path_of[task.judged]
    for stage in stages_of(settings):
        with learning_in(stage, settings, network, task) as rule:
            parts = network, getattr(rule, "optimizer", None)
            if not is_built_in(*parts):
                rule.learn(np.random.default_rng(0).choice(trained, TRIAL * rule.batch_size), 0)
                arrays += [*_weights(network), activations(network, tree).outputs.cpu().numpy()]
    for array in arrays:
        digest.update(array.tobytes())
    digest.update(code_digest(*parts))
    return digest.hexdigest()


def _weights(network: nn.Module) -> list[np.ndarray]:
    values = network.state_dict().values()
    return [value.cpu().to(torch.float64, copy=True).numpy() for value in values]


def donor(reuse: bool | str, key: str, folder: Path) -> Path | None:
    """A finished run that trained the network with this `key`: the one named, or one nearby."""
    if isinstance(reuse, str):
        named = Path(reuse).expanduser()
        if not _has_trained(named, key):
            raise InputError(
                f"reuse={reuse}: that network was trained otherwise. Give the same seed, world, "
                "language, space, model, train settings and code, or leave reuse out."
            )
        return named
    if not reuse:
        return None
    for run in _nearby(folder):
        with suppress(InputError):
            if _has_trained(run, key):
                return run
    return None


def _nearby(folder: Path) -> Iterable[Path]:
    for root, depth in (folder.parent, "*"), (Path("outputs"), "*"), (Path("outputs"), "*/*"):
        yield from (summary.parent for summary in root.glob(f"{depth}/{SUMMARY}"))


def _has_trained(run: Path, key: str) -> bool:
    summary = read_summary(run)
    if summary.get("training_key") != key:
        return False
    intact = checksum(run / WEIGHTS) == summary["checksums"].get(WEIGHTS)
    return intact and load_checkpoint(run).key == key
