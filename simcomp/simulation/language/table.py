"""A language from a table of sentences and formulas."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from simcomp.core.files import read_table
from simcomp.errors import InputError
from simcomp.simulation.language.language import MAX_SENTENCES, MAX_WORDS, Reading
from simcomp.simulation.logic.formula import Formula
from simcomp.simulation.logic.grounding import parse_formula
from simcomp.simulation.logic.scope import Scope


def read_readings(path: str | Path, scope: Scope) -> Iterator[Reading]:
    table = read_table(path, ["sentence", "meaning"], optional=["weight"])
    if len(table.lines) > MAX_SENTENCES:
        raise InputError(f"{path}: over {MAX_SENTENCES:,} sentences. Use fewer.")
    weighted = "weight" in table.columns
    weights = table.numbers("weight", gaps=False) if weighted else np.ones(len(table.lines))
    columns = table.text("sentence", gaps=False), table.text("meaning", gaps=False), weights
    parsed: dict[str, Formula] = {}
    for row, (sentence, meaning, weight) in enumerate(zip(*columns, strict=True)):
        if weight <= 0:
            raise InputError(f"{table.where(row)}: a weight must be above 0. Or remove the row.")
        if len(words := tuple(sentence.split())) > MAX_WORDS:
            raise InputError(f"{table.where(row)}: over {MAX_WORDS} words. Shorten the sentence.")
        if meaning not in parsed:
            parsed[meaning] = parse_formula(meaning, scope, table.where(row))
        yield Reading(words, parsed[meaning], weight)
