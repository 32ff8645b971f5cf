"""Systematicity scores for sentences that a run did not itself hold out."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

import simcomp


def rescore(
    run: simcomp.Run, rows: pd.DataFrame, competitors: Iterable[Iterable[str]]
) -> np.ndarray:
    """`rows` have a `sentence` and its `meaning`."""
    formulas = [*rows["meaning"], *run.atoms]
    last = run.infer(rows["sentence"].unique(), formulas).groupby("sentence").tail(1)
    last = last.set_index("sentence")
    cases = zip(rows["sentence"], rows["meaning"], competitors, strict=True)
    return np.array([last.at[s, m] - np.mean([last.at[s, c] for c in own]) for s, m, own in cases])


def when_trained(held_out: pd.DataFrame, other: simcomp.Run) -> pd.Series:
    """The scores of one split's sentences in a run of the other split, which trained them."""
    sentences = other.table("sentences").set_index("sentence")
    rows = held_out.join(sentences[["meaning", "drawn"]], on="sentence").query("drawn > 0")
    return pd.Series(
        rescore(other, rows, rows["competitors"].str.split(" | ", regex=False)), rows.index
    )
