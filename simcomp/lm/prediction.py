"""What a language model expects after each prefix of a text, reduced to a few numbers."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
import torch

from simcomp.core.arrays import Floats, Ints
from simcomp.core.progress import counting
from simcomp.lm.batches import Batch, Pieces, batches
from simcomp.lm.logits import logits_at
from simcomp.lm.pieces import Vocabulary
from simcomp.lm.windows import Window, windows

CACHED = 2**18  # logits that stay in a processor's cache while they are summed in several ways


class Predictions(NamedTuple):
    """Arrays whose entry i is about the piece that follows a text's first i pieces, in nats.

    Attributes:
        log_next: log P(it is the text's next piece). The last entry means nothing.
        log_boundary: log P(it begins with a space, or ends the text).
        log_unspaced: log P(it does not begin with a space).
        entropy: Its entropy.
    """

    log_next: Floats
    log_boundary: Floats
    log_unspaced: Floats
    entropy: Floats


@torch.inference_mode()
def predict(
    network: Any, vocabulary: Vocabulary, texts: list[Ints], size: int
) -> list[Predictions]:
    """The predictions for each text's pieces, read in windows of `size`, with a progress bar."""
    by_text = [list(windows(pieces, vocabulary.begin, size)) for pieces in texts]
    asked: dict[Pieces, set[Window]] = defaultdict(set)
    for own in by_text:
        for window in own:
            asked[window.pieces].add(window)
    # A row of 0s and 1s over the pieces for `log_boundary`, and one for `log_unspaced`.
    kinds = torch.from_numpy(np.stack([vocabulary.spaced | vocabulary.final, ~vocabulary.spaced]))
    kinds = kinds.to(network.device, torch.promote_types(network.dtype, torch.float32))
    values: dict[Window, Floats] = {}
    with counting("Reading", sum(map(len, asked))) as advance:
        for batch in batches(set(asked), network.config):
            held = [window for pieces in batch.places for window in asked[pieces]]
            values.update(zip(held, _read(network, batch, held, kinds), strict=True))
            advance(sum(map(len, batch.places)))
    return [Predictions(*np.concatenate([values[window] for window in own]).T) for own in by_text]


def _read(network: Any, batch: Batch, held: list[Window], kinds: torch.Tensor) -> list[Floats]:
    """For each window of a batch, a row for each new prefix, with the columns of `Predictions`."""
    places = [batch.places[window.pieces][window.overlap :] for window in held]
    following = [(*window.pieces[window.overlap + 1 :], window.following) for window in held]
    distinct, row = np.unique(np.concatenate(places), return_inverse=True)
    piece = np.concatenate(following)
    values, done = np.empty((len(row), len(Predictions._fields))), 0
    for block in logits_at(network, batch.inputs, distinct):
        logits = block[:, : kinds.shape[1]]  # without the rows that spell nothing
        here = (done <= row) & (row < done + len(logits))
        values[here] = _summarise(logits, row[here] - done, piece[here], kinds).cpu().numpy()
        done += len(logits)
        del block, logits  # before the next is made
    return np.split(values, np.cumsum([len(own) for own in places])[:-1])


def _summarise(logits: torch.Tensor, row: Ints, piece: Ints, kinds: torch.Tensor) -> torch.Tensor:
    """The columns of `Predictions` for each `row` of the logits, with its next `piece`.

    With z the logits less their maximum, and Z = Σ exp z:

        log P(piece) = z[piece] − log Z
        log P(kind)  = log Σ exp z[pieces of that kind] − log Z
        entropy      = log Z − Σ z exp z / Z
    """
    rows = max(1, CACHED // logits.shape[1]) if logits.is_cpu else len(logits)
    parts = []
    for part in logits.split(rows):
        top = part.amax(1, keepdim=True).to(kinds.dtype)
        z = part - top
        odds = z.exp()
        total = odds.sum(1, keepdim=True)
        of_kinds = [(odds * kind).sum(1, keepdim=True) / total for kind in kinds]
        entropy = total.log() - (z * odds).nansum(1, keepdim=True) / total  # 0 log 0 is 0
        parts.append(torch.cat([top, total.log(), *(p.log() for p in of_kinds), entropy], 1))
    summary = torch.cat(parts)[row]
    log_next = logits[row, piece] - summary[:, 0] - summary[:, 1]
    return torch.column_stack([log_next, summary[:, 2:]])
