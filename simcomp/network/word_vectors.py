"""A vector for each word: from the company that it keeps in the language, or from a file."""

from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from simcomp.core.arrays import Floats
from simcomp.core.files import Table, read_lines, read_table
from simcomp.core.files.reading import TABULAR
from simcomp.core.spelling import composed
from simcomp.errors import InputError
from simcomp.simulation.language.tree import PrefixTree

ROUNDING = 1e-12  # so that a pair exactly at chance is not above it


# w[a, b] is the weight of the sentences that have both words. With its row sums R, column sums C
# and total T, bit b of word a is 1 where T·w[a, b] > R[a]·C[b], and where b is a itself.
def from_cooccurrence(tree: PrefixTree, weights: Floats) -> Floats:
    """A row for each word, with a 1 for itself and each word that it meets more than by chance."""
    entries = np.ones(len(tree.paths)), (tree.owners, tree.word[tree.paths])
    has = csr_array(entries, shape=(len(weights), len(tree.vocabulary))).sign()
    counts = (has.T @ has.multiply(weights[:, None])).toarray()
    np.fill_diagonal(counts, 0)
    by_chance = np.outer(counts.sum(axis=1), counts.sum(axis=0))
    bits = counts.sum() * counts > by_chance * (1 + ROUNDING)
    return np.maximum(bits, np.eye(len(bits)))


def read_word_vectors(path: str | Path, vocabulary: list[str]) -> Floats:
    """A row for each word of the `vocabulary`, from a file that may have others too.

    A .csv, .tsv or .xlsx has a column `word`, and numbers in all others. Any other file has lines
    of a word and its numbers, with spaces between, as GloVe and word2vec write them. A word that
    is not there in its own letter case is looked for in any.
    """
    is_table = Path(path).suffix.casefold() in TABULAR
    table = read_table(path, ["word"]) if is_table else _read_lines(Path(path), vocabulary)
    words = list(map(composed, table.text("word")))
    rows: dict[str, list[int]] = {}
    for row, word in enumerate(words):
        rows.setdefault(word.casefold(), []).append(row)
    chosen = []
    for word in vocabulary:
        in_any_case = rows.get(word.casefold(), [])
        found = [row for row in in_any_case if words[row] == word] or in_any_case
        if not found:
            raise InputError(f"{path}: no vector for the word '{word}'. Add a row for it.")
        if len(found) > 1:
            raise InputError(f"{table.where(found[1])}: '{word}' is there twice. Keep one.")
        chosen.append(found[0])
    columns = [table.numbers(name, gaps=False) for name in table.columns if name != "word"]
    if not columns:
        raise InputError(f"{path}: has only words. Give each its numbers, in the same row.")
    return np.column_stack(columns)[chosen]


def _read_lines(path: Path, vocabulary: list[str]) -> Table:
    """Only the lines of the vocabulary's words, since such a file may hold millions."""
    wanted, rows = {word.casefold() for word in vocabulary}, {}
    for number, line in enumerate(read_lines(path), 1):
        if line.strip() and composed(line.split(maxsplit=1)[0]).casefold() in wanted:
            rows[number] = line.split()
    if not rows:
        raise InputError(
            f"{path}: no line starts with a word of the language and a space. Save a table as .csv."
        )
    width = max(map(len, rows.values()))
    for number, cells in rows.items():
        if len(cells) < width:
            raise InputError(
                f"{path}, line {number}: '{cells[0]}' has {len(cells) - 1} numbers, and another "
                f"word {width - 1}. Give each the same number."
            )
    names = ["word", *map(str, range(1, width))]
    return Table(path, dict(zip(names, zip(*rows.values(), strict=True), strict=True)), list(rows))
