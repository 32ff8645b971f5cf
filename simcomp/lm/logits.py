"""The network's scores for the next piece (its logits), in bounded memory.

A window of 2,048 pieces times a vocabulary of 256,000 is 2 GB. So the output layer's input is
set aside, and goes through that layer a block at a time. Each block does so within the network's
own `forward`, which may go on to scale or cap the logits.
"""

from collections.abc import Iterator
from typing import Any

import torch

from simcomp.core.arrays import Ints
from simcomp.lm.onednn import fast_products

BLOCK = 2**25  # logits at a time: 128 MB


def logits_at(
    network: Any, inputs: dict[str, torch.Tensor], places: Ints
) -> Iterator[torch.Tensor]:
    """A row of logits for each of `places` in the flattened `input_ids`, in blocks of rows."""
    inputs = {name: _moved(network, tensor) for name, tensor in inputs.items()}
    wanted = torch.from_numpy(places).to(network.device)
    rows = max(1, BLOCK // network.config.get_text_config().vocab_size)
    waiting: list[torch.Tensor] = []
    diverted = False

    def divert(_: torch.nn.Module, arguments: tuple[torch.Tensor, ...]) -> torch.Tensor:
        """Give the output layer the next block, in place of its own input."""
        nonlocal diverted
        if not diverted:
            waiting.extend(arguments[0].flatten(0, 1)[wanted].split(rows))
            diverted = True
        return waiting.pop(0)[None]

    with network.get_output_embeddings().register_forward_pre_hook(divert):
        logits = _forward(network, inputs)
        yield logits if diverted else logits[wanted]  # a few use the layer's weights directly
        del logits
        one_piece = inputs["input_ids"][:1, :1]  # the cheapest way to reach the output layer
        while waiting:
            yield _forward(network, {"input_ids": one_piece})


def _forward(network: Any, inputs: dict[str, torch.Tensor]) -> torch.Tensor:
    with fast_products(network):
        return network(**inputs, use_cache=False).logits.flatten(0, 1)


def _moved(network: Any, tensor: torch.Tensor) -> torch.Tensor:
    """The tensor on the network's device and, unless it holds integers, in its precision."""
    return tensor.to(network.device, network.dtype if tensor.is_floating_point() else None)
