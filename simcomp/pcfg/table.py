"""The table of words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

END = "</s>"
MEASURES = ["surprisal", "entropy", "entropy_drop", "entropy_reduction"]
COLUMNS = ["sentence", "position", "word", *MEASURES, "status", "read_as", "sentence_number"]


class Reading(NamedTuple):
    """A sentence as far as it could be read. Both measures start with the empty prefix."""

    words: Sequence[str]
    tokens: Sequence[str | None]  # the grammar's words; None where it has none
    surprisals: Sequence[float]
    entropies: Sequence[float]


# entropy_drop(i) = H(i−1) − H(i);  entropy_reduction(i) = max(0, entropy_drop(i))    Hale (2002)
def word_table(readings: Sequence[Reading], scale: float, end: bool) -> pd.DataFrame:
    rows = []
    for number, (words, tokens, surprisals, h) in enumerate(readings, 1):
        text = " ".join(words)
        pairs = [*zip(words, tokens, strict=True), *[(END, END)] * end]
        for i, (word, token) in enumerate(pairs, 1):
            if i < len(h):
                drop = h[i - 1] - h[i]
                found = surprisals[i], max(h[i], 0), drop, max(drop, 0), "ok"
            else:
                fault = "unscored" if i > len(h) else "ungrammatical" if token else "unknown"
                found = np.nan, np.nan, np.nan, np.nan, fault
            rows.append((text, i, word, *found, token, number))
    table = pd.DataFrame(rows, columns=COLUMNS)
    # Rounding away the noise of the arithmetic makes a drop of nothing exactly zero.
    table[MEASURES] = (table[MEASURES].astype(float) * scale).round(12) + 0.0
    return table
