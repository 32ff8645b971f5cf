"""Networks and learning rules, built from their settings."""

import copy
import hashlib
import inspect
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar

import torch
from torch import nn

from simcomp.core.arrays import Floats
from simcomp.errors import InputError
from simcomp.network import kernel
from simcomp.network.backprop import Backprop, suited_rate
from simcomp.network.bptt import ThroughTime
from simcomp.network.forward import check_contract
from simcomp.network.mesh_weights import read_weights
from simcomp.network.recurrent import SRN
from simcomp.network.task import Task
from simcomp.network.training import LearningRule
from simcomp.runs.settings import Minibatch, ModelSettings, PerWord, RunSettings

T = TypeVar("T")


def _construct(key: str, target: str, base: type[T], *arguments: Any, **options: Any) -> T:
    """Only a subclass of `base` is called, so a run folder cannot name a function to run."""
    try:
        found = resolve_name(target)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"{key}._target_={target}: {error}. Give module.Class.") from None
    if not (isinstance(found, type) and issubclass(found, base)):
        raise InputError(f"{key}._target_={target}: not a subclass of {base.__name__}.")
    try:
        return found(*arguments, **options)
    except (TypeError, ValueError) as error:
        raise InputError(f"{key}: {error}") from None


def new_network(settings: ModelSettings, words: int, dimensions: int) -> nn.Module:
    options = settings.model_dump(exclude={"target", "path"}, exclude_none=True)
    options |= settings.model_extra or {}
    return _construct("model", settings.target, nn.Module, words, dimensions, **options)


def in_float64(network: nn.Module) -> nn.Module:
    """The copy that is measured."""
    return copy.deepcopy(network).to("cpu", torch.float64).eval()


def initial_network(settings: RunSettings, task: Task, inputs: Floats | None) -> nn.Module:
    torch.manual_seed(settings.seed)
    shape = len(task.tree.vocabulary), task.targets.shape[1]
    if settings.model.path and inputs is not None:
        weights = read_weights(settings.model.path, inputs, shape[1])
        network: nn.Module = SRN(*shape, hidden=len(weights["bias"]))
        network.load_state_dict({name: torch.tensor(values) for name, values in weights.items()})
    else:
        network = new_network(settings.model, *shape)
    check_contract(in_float64(network), *shape)
    return network


def learning_rule(settings: PerWord | Minibatch, network: nn.Module, task: Task) -> LearningRule:
    if settings.rule == "backprop":
        return Backprop(network, task, settings.learning_rate or suited_rate(task), settings.anneal)
    try:
        network.to(settings.device)
    except (RuntimeError, AssertionError):
        raise InputError(f"train.device={settings.device}: not available here. Use cpu.") from None
    options = dict(settings.optimizer)
    target = str(options.pop("_target_", ""))
    optimizer = _construct(
        "train.optimizer", target, torch.optim.Optimizer, network.parameters(), **options
    )
    return ThroughTime(network, task, optimizer, settings.batch_size)


def training_key(settings: RunSettings, network: nn.Module, task: Task) -> str:
    """The same for two runs only if they train alike: same data, start, rule and code."""
    described = settings.seed, settings.train, settings.model.model_dump(exclude={"path"})
    digest = hashlib.sha256(repr((described, torch.__version__)).encode())
    tree = task.tree
    arrays = [tree.word[tree.paths], tree.starts, task.weights, task.situation, task.targets]
    for array in [*arrays, *(value.cpu().numpy() for value in network.state_dict().values())]:
        digest.update(array.tobytes())
    classes = {type(module) for module in network.modules()}
    own = {inspect.getfile(kind) for kind in classes if not kind.__module__.startswith("torch.")}
    for path in sorted({*map(Path, own), *Path(kernel.__file__).parent.glob("*.py")}):
        digest.update(path.read_bytes())
    return digest.hexdigest()
