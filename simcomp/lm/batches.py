"""Windows as the network's inputs: a tree of shared prefixes where it can be, else plain rows."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch

from simcomp.core.arrays import Ints
from simcomp.lm.loading import own_window

Pieces = tuple[int, ...]

BATCH = 256  # pieces: enough to keep a processor busy, while attention is still cheap
LARGEST_TREE = 2048  # pieces; the mask grows as the square of this

# In these architectures one piece reaches another only through the attention mask, and its place
# comes only from `position_ids`. That is not so with recurrence, ALiBi or GPT-Neo's local
# attention. The tests hold each one's trees against its plain rows.
READS_TREES = {
    *("gpt2", "gpt_neox", "gptj", "opt", "llama", "mistral", "qwen2", "qwen3"),
    *("gemma", "gemma2", "gemma3_text", "olmo", "olmo2", "phi", "smollm3"),
}


class Batch(NamedTuple):
    """One pass through the network.

    Attributes:
        inputs: The network's arguments.
        places: For each sequence in it, where its pieces are in the flattened `input_ids`.
    """

    inputs: dict[str, torch.Tensor]
    places: dict[Pieces, Ints]


def batches(sequences: set[Pieces], config: Any) -> Iterator[Batch]:
    """Batches that hold each of the `sequences` once, for the model that `config` describes."""
    size = min(own_window(config) or LARGEST_TREE, LARGEST_TREE)
    depth = 0
    if config.model_type in READS_TREES:
        # A tree's mask replaces the model's own, so a sliding window must have nothing to hide.
        depth = min(size, getattr(config, "sliding_window", None) or size)
    for group in _by_prefix([pieces for pieces in sequences if len(pieces) <= depth], size):
        yield _tree(group) if len(group) > 1 else _rows(group)
    for group in _by_length([pieces for pieces in sequences if len(pieces) > depth]):
        yield _rows(group)


def _shared(one: Pieces, other: Pieces) -> int:
    """The length of the prefix that two sequences have in common."""
    for length, (a, b) in enumerate(zip(one, other, strict=False)):
        if a != b:
            return length
    return min(len(one), len(other))


def _by_prefix(sequences: list[Pieces], largest: int) -> Iterator[list[Pieces]]:
    """Groups in dictionary order, where each sequence shares most with the one before it."""
    group: list[Pieces] = []
    size = 0
    for pieces in sorted(sequences):
        shared = _shared(group[-1], pieces) if group else 0
        # A full batch still takes a sequence whose long prefix would have to be read again.
        room = largest if shared > BATCH // 2 else min(BATCH, largest)
        if group and size + len(pieces) - shared > room:
            yield group
            group, size, shared = [], 0, 0
        group.append(pieces)
        size += len(pieces) - shared
    if group:
        yield group


def _tree(group: list[Pieces]) -> Batch:
    """One row with a node for each distinct prefix. A node attends to itself and its ancestors."""
    nodes: list[int] = []
    places: dict[Pieces, Ints] = {}
    previous: Pieces = ()
    path: list[int] = []
    for pieces in group:
        shared = _shared(previous, pieces)
        path = [*path[:shared], *range(len(nodes), len(nodes) + len(pieces) - shared)]
        nodes += pieces[shared:]
        places[pieces], previous = np.array(path), pieces
    positions = np.empty(len(nodes), dtype=np.int64)
    mask = np.full((len(nodes), len(nodes)), -np.inf, dtype=np.float32)  # added to the scores
    for place in places.values():
        positions[place] = np.arange(len(place))
        later, earlier = np.tril_indices(len(place))
        mask[place[later], place[earlier]] = 0
    inputs = {
        "input_ids": torch.tensor([nodes]),
        "position_ids": torch.from_numpy(positions)[None],
        "attention_mask": torch.from_numpy(mask)[None, None],
    }
    return Batch(inputs, places)


def _by_length(sequences: list[Pieces]) -> Iterator[list[Pieces]]:
    """Groups of nearly equal length, so that little is padding."""
    group: list[Pieces] = []
    for pieces in sorted(sequences, key=lambda pieces: (len(pieces), pieces)):
        if group and (len(group) + 1) * len(pieces) > BATCH:
            yield group
            group = []
        group.append(pieces)
    if group:
        yield group


def _rows(group: list[Pieces]) -> Batch:
    """A row for each sequence. Padding comes last, where a causal model cannot see it."""
    width = max(map(len, group))
    rows = torch.tensor([pieces + pieces[-1:] * (width - len(pieces)) for pieces in group])
    places = {pieces: row * width + np.arange(len(pieces)) for row, pieces in enumerate(group)}
    return Batch({"input_ids": rows, "attention_mask": torch.ones_like(rows)}, places)
