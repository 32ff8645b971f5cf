"""The part of a report in which any sentence can be picked and followed word by word."""

import base64
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from simcomp.report.labels import label, unit_of
from simcomp.report.page import Page
from simcomp.report.published import INFORMATION, TIMES

SHOWN = [*TIMES, *INFORMATION]
EXPLORED_NUMBERS, EXPLORED_TEXT = ["tokens", *SHOWN], ["prefix", "word"]  # what it needs of a run
MAX_VALUES = 4_000_000  # about 21 MB of page
MAX_WORDS = 200_000  # of sentences read, which a browser still searches as one types
HEADING = "Any sentence, word by word"


def add_explorer(
    page: Page,
    labels: list[str],
    runs: list[pd.DataFrame],
    unit: str | None,
    sentences: pd.DataFrame | None = None,
) -> None:
    """Add a picker of the language's sentences.

    Args:
        page: Where it goes.
        labels: That of each run. A label gets a line: the median of the runs that have it.
        runs: The table of words of each.
        unit: That of information.
        sentences: A run's table of that name, which says which of them are impossible. Without
            it, those are marked that are impossible however they go on.
    """
    groups: dict[str, list[pd.DataFrame]] = {}
    for name, words in zip(labels, runs, strict=True):
        groups.setdefault(name, []).append(words)
    of_discourses = sentences is not None and "discourse" in sentences
    trees: list[dict[str, Any]] = []
    series: list[dict[str, Any]] = []
    room = MAX_VALUES
    for name, (first, *others) in groups.items():
        if (room := room - len(first) * len(SHOWN)) < 0 and series:
            break
        if (tree := _prefix_tree(first, None if of_discourses else sentences)) not in trees:
            trees.append(tree)
        tables = [first, *(table for table in others if table["prefix"].equals(first["prefix"]))]
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "All-NaN slice")
            values = [table[SHOWN].to_numpy("f4") for table in tables]
            medians = np.nanmedian(values, axis=0) if others else values[0]
        series.append({"name": name, "tree": trees.index(tree), "values": _packed(medians)})
    page.heading(HEADING)
    if any(len(group) > 1 for group in groups.values()):
        page.text("Values are medians over seeds.")
    if len(series) < len(groups):
        page.text(f"The page has room for the first {len(series)} settings. Pool fewer.")
    where = "in the language"
    if of_discourses:
        page.text("Each entry is a whole discourse: its sentences, one after the other.")
        where = "a whole discourse in the language"
    _add(page, SHOWN, unit, trees, series, where)


def add_sentences_read(page: Page, words: pd.DataFrame, measures: Sequence[str]) -> None:
    """Add a picker of the sentences in a table from `read`, with a line for each setting."""
    measures, keys = list(dict.fromkeys(measures)), ["sentence_id", "position"]
    by_runs = words.duplicated(keys).any()  # otherwise a column `setting` may be the user's own
    groups = list(words.groupby("setting", sort=False)) if by_runs else [("", words)]
    rows = words.drop_duplicates(keys)
    room = min(MAX_WORDS, MAX_VALUES // (len(groups) * len(measures)))
    count = rows["sentence_id"].iloc[room] - 1 if len(rows) > room else rows["sentence_id"].max()
    rows = rows[rows["sentence_id"] <= count].reset_index(drop=True)
    ends = rows.drop_duplicates("sentence_id", keep="last")
    tags = "sentence " + ends["sentence_id"].astype(str)
    if "condition" in ends:
        tags += ", " + ends["condition"].astype(str).fillna("")
    parents = np.where(rows["position"] > 1, rows.index - 1, -1)
    tree = _tree(rows, parents, ends.index.to_numpy()) | {"tags": tags.str.rstrip(", ").tolist()}
    series = []
    for name, own in groups:
        means = own.groupby(keys)[measures].mean().head(len(rows))
        series.append({"name": name, "tree": 0, "values": _packed(means.to_numpy("f4"))})
    page.heading(HEADING)
    if by_runs and words["run"].nunique() > len(groups):
        page.text("Values are means over runs.")
    if count < words["sentence_id"].max():
        page.text(f"The page has room for the first {count:,} sentences. words.csv has them all.")
    _add(page, measures, unit_of(words), [tree], series, "among these sentences")


def _add(
    page: Page,
    measures: list[str],
    unit: str | None,
    trees: list[dict[str, Any]],
    series: list[dict[str, Any]],
    where: str,
) -> None:
    """templates/explorer.js draws these. `where` ends the message "… is not"."""
    from simcomp.report.style import COLOURS  # so that the names above need no matplotlib

    named = [label(measure, unit) for measure in measures]
    data = {"measures": named, "colours": COLOURS, "trees": trees, "series": series, "where": where}
    page.widget("explorer", data)


def _prefix_tree(words: pd.DataFrame, sentences: pd.DataFrame | None) -> dict[str, Any]:
    """A run's table of words as a tree. A sentence ends where not all tokens go on."""
    prefixes = words["prefix"].tolist()
    row = {prefix: n for n, prefix in enumerate(prefixes)}
    parents = np.array([row.get(prefix.rpartition(" ")[0], -1) for prefix in prefixes])
    going_on = np.bincount(parents + 1, words["tokens"], len(words) + 1)[1:]
    tree = _tree(words, parents, np.flatnonzero(words["tokens"] > going_on))
    if sentences is not None and "possible" in sentences:
        possible = sentences["possible"].ne(0).fillna(True).groupby(sentences["sentence"]).any()
        whole = (row[text] for text in possible.index[~possible] if text in row)
        tree["impossible"] = sorted({*tree["impossible"], *whole})
    return tree


def _tree(rows: pd.DataFrame, parents: Any, ends: Any) -> dict[str, Any]:
    """Each row's parent and word, the rows that end a sentence, and those that cannot be true."""
    codes, vocabulary = pd.factorize(rows["word"])
    impossible = rows["possible"].eq(0).fillna(False) if "possible" in rows else []
    parts = {"parent": parents, "word": codes, "vocabulary": vocabulary, "ends": ends}
    parts["impossible"] = np.flatnonzero(impossible)
    return {name: values.tolist() for name, values in parts.items()}


def _packed(values: Any) -> str:
    """Single-precision numbers, row by row, in base 64."""
    return base64.b64encode(values.astype("<f4").tobytes()).decode()
