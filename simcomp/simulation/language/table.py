"""A language from a table of sentences and formulas."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from simcomp.core.files import Table, read_table
from simcomp.core.text import composed
from simcomp.errors import InputError
from simcomp.simulation.language.language import MAX_SENTENCES, MAX_WORDS, Reading
from simcomp.simulation.logic.formula import Formula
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


def read_readings(path: str | Path, scope: Scope) -> Iterator[Reading]:
    """A reading for each row of a table with `sentence`, `meaning` and perhaps `weight`."""
    table = read_table(path, ["sentence", "meaning"], optional=["weight"])
    refuse_misspelt(table, ["weight"])
    if len(table.lines) > MAX_SENTENCES:
        raise InputError(f"{path}: over {MAX_SENTENCES:,} sentences. Use fewer.")
    weighted = "weight" in table.columns
    weights = table.numbers("weight", gaps=False) if weighted else np.ones(len(table.lines))
    columns = table.text("sentence", gaps=False), table.text("meaning", gaps=False), weights
    parsed: dict[str, Formula] = {}
    for row, (sentence, meaning, weight) in enumerate(zip(*columns, strict=True)):
        if weight <= 0:
            raise InputError(f"{table.where(row)}: a weight must be above 0. Or remove the row.")
        words = tuple(composed(sentence).split())
        if len(words) > MAX_WORDS:
            raise InputError(f"{table.where(row)}: over {MAX_WORDS} words. Shorten the sentence.")
        if meaning not in parsed:
            parsed[meaning] = parse_formula(meaning, scope, table.where(row))
        yield Reading(words, parsed[meaning], weight)
