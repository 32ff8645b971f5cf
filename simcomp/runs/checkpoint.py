"""weights.safetensors: a network's parameters, with what training needs to go on from there."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from simcomp.core.files import replacing
from simcomp.errors import InputError
from simcomp.network.training import History
from simcomp.runs.claim import WEIGHTS

RULE = "rule/"  # starts the names of an optimiser's tensors


class Checkpoint(NamedTuple):
    parameters: dict[str, Tensor]
    history: History
    rule: dict[str, Any]


def _pack(value: Any, tensors: dict[str, Tensor]) -> Any:
    """A nested state as JSON, with its tensors moved to `tensors`."""
    if isinstance(value, Tensor):
        tensors[name := f"{RULE}{len(tensors)}"] = value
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


def save_checkpoint(
    folder: Path, network: nn.Module, history: History, rule: dict[str, Any]
) -> None:
    tensors = dict(network.state_dict())
    notes = {"drawn": history.drawn.tolist(), "curve": history.curve, "rule": _pack(rule, tensors)}
    copies = {k: v.cpu().clone(memory_format=torch.contiguous_format) for k, v in tensors.items()}
    with replacing(folder / WEIGHTS) as scratch:
        scratch.write_bytes(save(copies, {"training": json.dumps(notes)}))


def load_checkpoint(folder: Path) -> Checkpoint:
    try:
        with safe_open(folder / WEIGHTS, "pt") as file:
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
            notes = json.loads(file.metadata()["training"])
    except (SafetensorError, OSError, KeyError, TypeError):
        raise InputError(f"{folder / WEIGHTS} is missing or damaged. Restore the file.") from None
    rule = _unpack(notes["rule"], tensors)
    return Checkpoint(tensors, History(np.array(notes["drawn"]), notes["curve"]), rule)
