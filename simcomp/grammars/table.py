"""The table of a grammar's tokens."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from simcomp.grammars.measures import MEASURES

END = "</s>"
VALUES = [measure.name for measure in MEASURES]
COLUMNS = ["sentence", "position", "word", *VALUES, "status", "read_as", "sentence_number"]
DECIMALS = 12  # rounding away the noise of the arithmetic makes a drop of nothing exactly zero


class Scored(NamedTuple):
    """A sentence as far as it could be read. Both measures, in nats, start with the empty prefix.

    `read_as` has the grammar's word for each of `tokens`, or None where it has none.
    """

    tokens: Sequence[str]
    read_as: Sequence[str | None]
    surprisals: Sequence[float]
    entropies: Sequence[float]


# entropy_drop(i) = H(i−1) − H(i);  entropy_reduction(i) = max(0, entropy_drop(i))    Hale (2002)
def _values(sentence: Scored, i: int, known: bool) -> tuple[float, float, float, float, str]:
    entropies = sentence.entropies
    if i < len(entropies):
        drop = entropies[i - 1] - entropies[i]
        return sentence.surprisals[i], max(entropies[i], 0), drop, max(drop, 0), "ok"
    if i > len(entropies):
        status = "unscored"
    elif known:
        status = "ungrammatical"
    else:
        status = "unknown"
    return np.nan, np.nan, np.nan, np.nan, status


def token_table(sentences: Sequence[Scored], scale: float, end: bool) -> pd.DataFrame:
    """A row of `COLUMNS` for each token, and with `end` one for each sentence's stopping.

    The values are multiplied by `scale`.
    """
    rows = []
    for number, sentence in enumerate(sentences, 1):
        text = " ".join(sentence.tokens)
        pairs = list(zip(sentence.tokens, sentence.read_as, strict=True))
        if end:
            pairs.append((END, END))
        for i, (token, read_as) in enumerate(pairs, 1):
            values = _values(sentence, i, read_as is not None)
            rows.append((text, i, token, *values, read_as, number))
    table = pd.DataFrame(rows, columns=COLUMNS)
    table[VALUES] = (table[VALUES].astype(float) * scale).round(DECIMALS) + 0.0  # never −0
    return table
