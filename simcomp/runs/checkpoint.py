"""weights.safetensors: a network's parameters, with what training needs to go on from there."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from simcomp.core.files import replacing
from simcomp.errors import InputError
from simcomp.network.training import History
from simcomp.runs.names import WEIGHTS

RULE = "rule/"  # starts the names of an optimiser's tensors
WORD_VECTORS = "given/word_vectors"


class Checkpoint(NamedTuple):
    """A network's `parameters`, its `history`, its learning `rule`'s state, the `key` of the
    training that led there, and any `word_vectors` that it was built with. A checkpoint of format 1
    has no key."""

    parameters: dict[str, Tensor]
    history: History
    rule: dict[str, Any]
    key: str | None
    word_vectors: Tensor | None


def write_tensors(tensors: dict[str, Tensor], path: Path, **notes: str) -> None:
    """Write a safetensors file, whole or not at all."""
    copies = {k: v.cpu().clone(memory_format=torch.contiguous_format) for k, v in tensors.items()}
    with replacing(path) as scratch:
        scratch.write_bytes(save(copies, notes))


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    """The tensors of a safetensors file, and its notes."""
    try:
        with safe_open(path, "pt") as file:
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
            return tensors, file.metadata() or {}
    except (SafetensorError, OSError):
        raise InputError(f"{path} is missing or damaged. Restore the file.") from None


def save_checkpoint(folder: Path, checkpoint: Checkpoint) -> None:
    """Replace the checkpoint in `folder`."""
    tensors, history = dict(checkpoint.parameters), checkpoint.history
    if checkpoint.word_vectors is not None:
        tensors[WORD_VECTORS] = checkpoint.word_vectors
    notes = vars(history) | {"drawn": history.drawn.tolist(), "key": checkpoint.key}
    notes["rule"] = _pack(checkpoint.rule, tensors)
    write_tensors(tensors, folder / WEIGHTS, training=json.dumps(notes))


def load_checkpoint(folder: Path) -> Checkpoint:
    """The checkpoint in `folder`."""
    tensors, metadata = read_tensors(folder / WEIGHTS)
    if "training" not in metadata:
        raise InputError(f"{folder / WEIGHTS} was not written by simcomp. Restore the file.")
    notes = json.loads(metadata["training"])
    rule, word_vectors = _unpack(notes["rule"], tensors), tensors.pop(WORD_VECTORS, None)
    stages = notes.get("endings", []), notes.get("block_errors", [])  # not in format 1
    history = History(np.array(notes["drawn"]), notes["curve"], *stages)
    return Checkpoint(tensors, history, rule, notes.get("key"), word_vectors)


def _pack(value: Any, tensors: dict[str, Tensor]) -> Any:
    """A nested state as JSON, with its tensors moved to `tensors`."""
    if isinstance(value, Tensor):
        name = f"{RULE}{len(tensors)}"
        tensors[name] = value
        return {"tensor": name}
    if isinstance(value, dict):
        return {"items": [[key, _pack(item, tensors)] for key, item in value.items()]}
    return [_pack(item, tensors) for item in value] if isinstance(value, list | tuple) else value


def _unpack(value: Any, tensors: dict[str, Tensor]) -> Any:
    if isinstance(value, dict):
        if "tensor" in value:
            return tensors.pop(value["tensor"])
        return {key: _unpack(item, tensors) for key, item in value["items"]}
    return [_unpack(item, tensors) for item in value] if isinstance(value, list) else value
