"""The part of a report in which any sentence can be picked and followed word by word."""

import base64
import warnings
from typing import Any

import numpy as np
import pandas as pd

from simcomp.report.page import Page
from simcomp.report.published import INFORMATION, TIMES
from simcomp.report.style import COLOURS

SHOWN = [*TIMES, *INFORMATION]
MAX_VALUES = 4_000_000  # about 21 MB of page


def _tree(words: pd.DataFrame) -> dict[str, Any]:
    """Each prefix's parent and word, and the prefixes that are whole sentences."""
    prefixes = words["prefix"].tolist()
    row = {prefix: n for n, prefix in enumerate(prefixes)}
    parent = np.array([row.get(prefix.rpartition(" ")[0], -1) for prefix in prefixes])
    codes, vocabulary = pd.factorize(words["word"])
    going_on = np.bincount(parent + 1, words["tokens"], len(words) + 1)[1:]
    ends = np.flatnonzero(words["tokens"] > going_on)
    parts = {"parent": parent, "word": codes, "vocabulary": vocabulary, "ends": ends}
    return {name: values.tolist() for name, values in parts.items()}


def add_explorer(page: Page, labels: list[str], runs: list[pd.DataFrame], unit: str) -> None:
    """A line for each label: the median of the tables of words of the runs that have it."""
    groups: dict[str, list[pd.DataFrame]] = {}
    for label, words in zip(labels, runs, strict=True):
        groups.setdefault(label, []).append(words)
    trees: dict[tuple[str, ...], int] = {}
    data: dict[str, Any] = {"measures": SHOWN, "colours": COLOURS, "trees": [], "series": []}
    room = MAX_VALUES
    for name, (first, *others) in groups.items():
        if (room := room - len(first) * len(SHOWN)) < 0 and data["series"]:
            break
        if (prefixes := tuple(first["prefix"].tolist())) not in trees:
            trees[prefixes] = len(trees)
            data["trees"].append(_tree(first))
        tables = [first, *(t for t in others if t["prefix"].equals(first["prefix"]))]
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "All-NaN slice")
            medians = np.nanmedian([table[SHOWN].to_numpy("f4") for table in tables], axis=0)
        values = base64.b64encode(medians.astype("<f4").tobytes()).decode()
        data["series"].append({"name": name, "tree": trees[prefixes], "values": values})
    page.heading("Any sentence, word by word")
    pooled = " Values are medians over seeds." if any(len(g) > 1 for g in groups.values()) else ""
    page.text(f"Type some of its words and pick a sentence. Information is in {unit}.{pooled}")
    if len(data["series"]) < len(groups):
        page.text(f"The page has room for the first {len(data['series'])} settings. Pool fewer.")
    page.widget("explorer", data)
