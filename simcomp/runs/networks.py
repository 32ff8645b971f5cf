"""Networks, learning rules and settling layers, built from their settings."""

import copy
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from simcomp.errors import InputError
from simcomp.network.backprop import Backprop, suited_rate
from simcomp.network.bptt import ThroughTime
from simcomp.network.mesh_weights import read_weights
from simcomp.network.network import as_network
from simcomp.network.recurrent import SRN, Recurrent
from simcomp.network.settling import Settling
from simcomp.network.steps import OUTPUT, Comprehender
from simcomp.network.task import Task
from simcomp.network.training import LearningRule
from simcomp.runs.checkpoint import read_tensors
from simcomp.runs.materials import Materials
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


def _from_config(key: str, config: dict[str, Any], base: type[T], *arguments: Any) -> T:
    options = dict(config)
    return _construct(key, str(options.pop("_target_", "")), base, *arguments, **options)


def new_network(settings: ModelSettings, words: int, dimensions: int) -> nn.Module:
    """An untrained network with that many inputs and outputs."""
    options = settings.model_dump(exclude={"target", "path"}, exclude_none=True)
    options |= settings.model_extra or {}
    return _construct("model", settings.target, nn.Module, words, dimensions, **options)


def initial_network(settings: RunSettings, materials: Materials) -> nn.Module:
    """The network as training finds it: drawn from the seed, or with Mesh's weights."""
    torch.manual_seed(settings.seed)
    shape = len(materials.task.tree.vocabulary), materials.task.targets.shape[1]
    if not settings.model.path:
        return new_network(settings.model, *shape)
    weights = read_weights(settings.model.path, materials.inputs, shape[1])
    network = SRN(*shape, hidden=len(weights["bias"]))
    network.load_state_dict({name: torch.tensor(values) for name, values in weights.items()})
    return network


def load_weights(module: nn.Module, weights: dict[str, Tensor], path: Path) -> None:
    """Give `module` the `weights` that were read from `path`."""
    try:
        module.load_state_dict(weights)
    except RuntimeError:
        raise InputError(f"{path} does not fit {type(module).__name__} as it is now.") from None


def in_float64(network: nn.Module) -> nn.Module:
    """The copy that is measured."""
    return copy.deepcopy(network).to("cpu", torch.float64).eval()


def learning_rule(settings: PerWord | Minibatch, network: nn.Module, task: Task) -> LearningRule:
    """The rule that the `train` settings describe, for this network and task."""
    if settings.rule == "backprop":
        return Backprop(network, task, settings.learning_rate or suited_rate(task), settings.anneal)
    try:
        network.to(settings.device)
    except (RuntimeError, AssertionError):
        raise InputError(f"train.device={settings.device}: not available here. Use cpu.") from None
    optimizer = _from_config(
        "train.optimizer", settings.optimizer, torch.optim.Optimizer, network.parameters()
    )
    return ThroughTime(network, task, optimizer, settings.batch_size)


@torch.no_grad()
def comprehender_of(
    network: nn.Module, settings: RunSettings, words: int, saved: Path | None = None
) -> Comprehender:
    """A network in float64, with `words` inputs, and the settling layer that the settings describe.

    The dynamics get their parameters from `saved`, or else `settling.path`, or else the seed.
    """
    given, read_out = settings.settling, None
    activity = as_network(network).advance(torch.zeros(1, 1, words, dtype=torch.float64), None)
    moving = activity.outputs
    if given.layer != OUTPUT:
        if not isinstance(network, Recurrent) or as_network(network) is not network:
            raise InputError(
                "settling=hidden needs a Recurrent network whose output is its read_out of the "
                "hidden layer. Use another model, or let the output settle."
            )
        moving, read_out = activity.layers[given.layer], network.read_out
    torch.manual_seed(settings.seed)
    dynamics = _from_config("settling.dynamics", given.dynamics, nn.Module, moving.shape[-1])
    if path := saved or given.path:
        load_weights(dynamics.double(), read_tensors(Path(path))[0], Path(path))
    settling = Settling(given.threshold, given.floor, dynamics, read_out)
    return Comprehender(network, settling, given.layer)
