"""Sentences with their counts, from which a grammar gets its weights."""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from simcomp.core.files import read_table, read_text
from simcomp.core.files.reading import TABULAR
from simcomp.core.spelling import composed
from simcomp.errors import InputError
from simcomp.grammars.sentences import split

HEADER = ["count", "sentence"]
COMMENT = re.compile(r"\(\*.*?\*\)|^\s*[#%].*")


class Counted(NamedTuple):
    """A sentence in a grammar's own tokens, and how often it occurs.

    Messages name its `source`, such as a file, and its `place` in that.
    """

    tokens: list[str]
    times: float
    source: str
    place: str


def _counted(count: str | float, sentence: str, source: str, place: str) -> Counted:
    try:
        times = float(count)
    except ValueError:
        times = math.nan
    where = f"{source}, {place}"
    if not 0 <= times < math.inf:
        raise InputError(
            f"{where}: '{str(count)[:40]}' is no count. Write it like: 12 the boy sleeps"
        )
    return Counted(split(composed(sentence), where), times, source, place)


def read_counts(source: str | Path | Mapping[str, float]) -> list[Counted]:
    """From lines such as `12 the boy sleeps`, a table with `count` and `sentence`, or a dict."""
    if isinstance(source, Mapping):
        return [_counted(n, text, "counts", f"'{text[:40]}'") for text, n in source.items()]
    rows: list[tuple[int, str | float, str]] = []  # a line's number, its count and its sentence
    if Path(source).suffix.casefold() in TABULAR:
        table = read_table(source, HEADER)
        counts = table.numbers("count", gaps=False).tolist()
        rows += zip(table.lines, counts, table.text("sentence"), strict=True)
    else:
        for line, text in enumerate(read_text(source).splitlines(), 1):
            fields = COMMENT.sub(" ", text).split()
            if fields and list(map(str.casefold, fields)) != HEADER:
                rows.append((line, fields[0], " ".join(fields[1:])))
    if not rows:
        raise InputError(f"{source}: no sentences. Write one on each line: 12 the boy sleeps")
    return [_counted(count, text, str(source), f"line {line}") for line, count, text in rows]
