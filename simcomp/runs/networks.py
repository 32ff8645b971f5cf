"""Networks, learning rules and settling layers, built from their settings."""

import copy
import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from simcomp.errors import InputError
from simcomp.network.backprop import Backprop, suited_rate
from simcomp.network.bptt import ThroughTime
from simcomp.network.freezing import freezing
from simcomp.network.mesh_weights import read_weights
from simcomp.network.network import as_network
from simcomp.network.recurrent import SRN, Recurrent
from simcomp.network.settling import Settling
from simcomp.network.steps import OUTPUT, Comprehender
from simcomp.network.task import Task
from simcomp.network.training import LearningRule
from simcomp.network.word_vectors import from_cooccurrence, read_word_vectors
from simcomp.runs.checkpoint import Checkpoint, read_tensors
from simcomp.runs.materials import Materials
from simcomp.runs.settings import Minibatch, RunSettings, Stage

T = TypeVar("T")


def _class_named(key: str, target: str, base: type[T]) -> type[T]:
    """Only a subclass of `base` is given, so a run folder cannot name a function to run."""
    try:
        found = resolve_name(target)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"{key}._target_={target}: {error}. Give module.Class.") from None
    if not (isinstance(found, type) and issubclass(found, base)):
        raise InputError(f"{key}._target_={target}: not a subclass of {base.__name__}.")
    return found


def _from_config(key: str, config: dict[str, Any], base: type[T], *arguments: Any) -> T:
    options = dict(config)
    kind = _class_named(key, str(options.pop("_target_", "")), base)
    try:
        return kind(*arguments, **options)
    except (TypeError, ValueError) as error:
        raise InputError(f"{key}: {error}") from None


def word_vectors_of(settings: RunSettings, task: Task) -> Tensor | None:
    """A row for each word of the vocabulary, or None under `word_vectors=none`."""
    given = settings.word_vectors
    if given.path:
        return torch.tensor(read_word_vectors(given.path, task.tree.vocabulary)).float()
    if given.kind == "cooccurrence":
        return torch.tensor(from_cooccurrence(task.tree, task.weights)).float()
    return None


def _new_network(
    settings: RunSettings, words: int, dimensions: int, word_vectors: Tensor | None, **more: Any
) -> nn.Module:
    """An untrained network with that many inputs and outputs, as it is in its last stage."""
    model = settings.model
    config = model.model_dump(exclude={"path"}, exclude_none=True) | (model.model_extra or {})
    takes = inspect.signature(_class_named("model", model.target, nn.Module)).parameters
    if word_vectors is not None:
        if "word_vectors" not in takes and all(p.kind != p.VAR_KEYWORD for p in takes.values()):
            raise InputError(f"{model.target} has no argument word_vectors. Use word_vectors=none.")
        config["word_vectors"] = word_vectors.clone()
    network = _from_config("model", config | more, nn.Module, words, dimensions)
    if last := list(stages_of(settings))[-1]:
        network.stage = last  # type: ignore[assignment]
    return network


def initial_network(
    settings: RunSettings, materials: Materials, word_vectors: Tensor | None
) -> nn.Module:
    """The network as training finds it: drawn from the seed, or with Mesh's weights."""
    torch.manual_seed(settings.seed)
    shape = len(materials.task.tree.vocabulary), materials.task.targets.shape[1]
    if not settings.model.path:
        return _new_network(settings, *shape, word_vectors)
    weights = read_weights(settings.model.path, materials.inputs, shape[1])
    network = SRN(*shape, hidden=len(weights["bias"]))
    network.load_state_dict({name: torch.tensor(values) for name, values in weights.items()})
    return network


def stored_network(
    settings: RunSettings, words: int, dimensions: int, checkpoint: Checkpoint, path: Path
) -> nn.Module:
    """The network, with that many inputs and outputs, whose `checkpoint` was read from `path`."""
    # Mesh's weights decide the size.
    size = {"hidden": len(checkpoint.parameters["bias"])} if settings.model.path else {}
    network = _new_network(settings, words, dimensions, checkpoint.word_vectors, **size)
    load_weights(network, checkpoint.parameters, path)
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


def stages_of(settings: RunSettings) -> dict[str, Stage]:
    """The stages in order, by name. Training without stages is one, whose name is empty."""
    stages = settings.train.stages if settings.train.rule == "bptt" else {}
    return stages or {"": Stage()}


@contextmanager
def learning_in(
    stage: str, settings: RunSettings, network: nn.Module, task: Task
) -> Iterator[LearningRule]:
    """A new rule for that `stage`. Meanwhile the network is in the stage, with its parts frozen."""
    plan = settings.train
    if plan.rule == "backprop":
        yield Backprop(network, task, plan.learning_rate or suited_rate(task), plan.anneal)
        return
    try:
        network.to(plan.device)
    except (RuntimeError, AssertionError):
        raise InputError(f"train.device={plan.device}: not available here. Use cpu.") from None
    if stage:
        network.stage = stage  # type: ignore[assignment]
    with freezing(network, stages_of(settings)[stage].frozen) as frozen:
        optimizer = _optimizer(plan, network)
        yield ThroughTime(network, task, optimizer, plan.batch_size, frozen, plan.loss)


def _optimizer(plan: Minibatch, network: nn.Module) -> Optimizer:
    """Adam takes its steps in one pass over the weights ("fused"), where it can."""
    config, parameters = plan.optimizer, list(network.parameters())
    is_adam = config.get("_target_") in ("torch.optim.Adam", "torch.optim.AdamW")
    is_plain = all(p.is_floating_point() and p.is_contiguous() for p in parameters)
    if is_adam and is_plain and "foreach" not in config:
        config = {"fused": True} | config
    return _from_config("train.optimizer", config, Optimizer, parameters)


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
