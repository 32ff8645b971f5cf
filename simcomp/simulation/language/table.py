"""A language from a table of sentences and formulas."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import accumulate
from pathlib import Path

import numpy as np

from simcomp.core.files import Table, read_table
from simcomp.core.spelling import composed
from simcomp.errors import InputError
from simcomp.simulation.language.language import MAX_DISCOURSE, MAX_SENTENCES, MAX_WORDS, Reading
from simcomp.simulation.language.tree import Words
from simcomp.simulation.logic.formula import Formula, conjunction
from simcomp.simulation.logic.grounding import parse_formula
from simcomp.simulation.logic.scope import Scope


def refuse_misspelt(table: Table, optional: Sequence[str]) -> None:
    """Refuse a column such as `weights` in place of `weight`, which would pass unread."""
    names = [name.casefold() for name in table.columns]
    for name in optional:
        near = get_close_matches(name, names, n=1, cutoff=0.85)  # a letter more or less
        if near and name not in names:
            raise InputError(
                f"{table.path}: is the column '{near[0]}' meant as '{name}'? Rename it."
            )


def read_readings(path: str | Path, scope: Scope, context: str | None = None) -> Iterator[Reading]:
    """A reading for each row of a table with `sentence`, `meaning` and perhaps `weight`.

    Rows that share a value of the column `context` are one discourse, with the first's weight.
    """
    needed = ["sentence", "meaning", *([context] if context else [])]
    table = read_table(path, needed, optional=["weight"])
    refuse_misspelt(table, ["weight"])
    if len(table.lines) > MAX_SENTENCES:
        raise InputError(f"{path}: over {MAX_SENTENCES:,} sentences. Use fewer.")
    weighted = "weight" in table.columns
    weights = table.numbers("weight", gaps=bool(context)) if weighted else np.ones(len(table.lines))
    sentences, meanings = _sentences(table), _meanings(table, scope)
    names = table.text(context, gaps=False) if context else range(len(sentences))
    discourses: dict[object, list[int]] = {}  # the rows of each
    for row, name in enumerate(names):
        discourses.setdefault(name, []).append(row)
    for rows in discourses.values():
        where, said = table.where(rows[0]), tuple(sentences[row] for row in rows)
        if not 0 < weights[rows[0]] < np.inf:
            raise InputError(f"{where}: a weight must be above 0, and finite. Or remove the row.")
        if sum(map(len, said)) > MAX_DISCOURSE:
            raise InputError(f"{where}: this discourse has over {MAX_DISCOURSE:,} words. Split it.")
        so_far = accumulate((meanings[row] for row in rows), lambda a, b: conjunction([a, b]))
        yield Reading(said, tuple(so_far), weights[rows[0]])


def _sentences(table: Table) -> list[Words]:
    sentences = [tuple(composed(text).split()) for text in table.text("sentence", gaps=False)]
    for row, words in enumerate(sentences):
        if len(words) > MAX_WORDS:
            raise InputError(f"{table.where(row)}: over {MAX_WORDS} words. Shorten the sentence.")
    return sentences


def _meanings(table: Table, scope: Scope) -> list[Formula]:
    parsed: dict[str, Formula] = {}
    texts = table.text("meaning", gaps=False)
    for row, text in enumerate(texts):
        if text not in parsed:
            parsed[text] = parse_formula(text, scope, table.where(row))
    return [parsed[text] for text in texts]
