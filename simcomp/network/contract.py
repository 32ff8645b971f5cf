"""Refusing a network that the measures would misread."""

import numpy as np
import torch
from torch import Tensor, nn

from simcomp.errors import InputError
from simcomp.network.branches import padded_paths
from simcomp.network.forward import activations, one_hot
from simcomp.simulation.language.tree import PrefixTree, Words

TRIED = 200  # sentences, spread over the language
ROUNDING = 1e-9  # far above what float64 loses, and far below what would show in a measure


@torch.no_grad()
def check_contract(
    module: nn.Module, sentences: list[Words], vocabulary: list[str], dimensions: int
) -> None:
    """Whole sentences, as in training, must give what their prefixes give, as in measuring.

    The module is in float64. Training can open a way to look ahead that was shut at first, so the
    check is made both before and after it.
    """
    name = type(module).__name__
    if not (parameters := list(module.parameters())):
        raise InputError(f"{name} has no parameters to train.")
    spread = sentences[:: -(-len(sentences) // TRIED)]
    tree = PrefixTree.of([max(sentences, key=len), *spread], vocabulary)
    paths = padded_paths(tree, np.arange(len(tree.ends)))
    inputs = one_hot(tree.word[paths], tree, parameters[0])
    try:
        whole = module.eval()(inputs)
        _check_outputs(name, whole, (*paths.shape, dimensions))
        by_prefix = activations(module, tree).outputs[paths]
        alone = module(inputs[:1])
    except RuntimeError as error:
        raise InputError(
            f"{name} must accept any number of one-hot words, in float64 too: {error}"
        ) from None
    if not _close(whole[:1], alone):
        raise InputError(
            f"{name} gives a sentence other outputs in another batch. Outside training, it must "
            "neither mix sentences nor draw random numbers."
        )
    is_word = torch.from_numpy(paths > 0)
    if not _close(whole[is_word], by_prefix[is_word]):
        raise InputError(
            f"{name} looks ahead, or drops its state: a word's output differs when the sentence is "
            "read word by word. Make it causal, and carry all that it remembers in the state."
        )


def _check_outputs(name: str, outputs: object, shape: tuple[int, ...]) -> None:
    if not isinstance(outputs, Tensor) or outputs.shape != shape:
        raise InputError(f"{name} must return one tensor: (sentence, position, {shape[-1]}).")
    if not (outputs.min() >= 0 and outputs.max() <= 1):
        raise InputError(f"{name} must return values from 0 to 1. End it with a sigmoid.")


def _close(a: Tensor, b: Tensor) -> bool:
    return torch.allclose(a, b, rtol=0, atol=ROUNDING)
