"""Text as people write it: sentences of words between spaces, and texts of sentences."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from simcomp.core.arrays import Ints
from simcomp.core.files import read_sentences
from simcomp.core.spelling import composed
from simcomp.errors import InputError, nearest

Texts: TypeAlias = str | Iterable[str] | pd.DataFrame | Path


class Sentence(NamedTuple):
    """The words between spaces, in Unicode's composed form, and their place for a message."""

    words: list[str]
    where: str


Text = list[Sentence]  # read in order, each sentence in the context of those before it


@dataclass(frozen=True)
class Sentences:
    """What a model is given to read: a table with a `sentence` column, and each row's place."""

    table: pd.DataFrame
    places: list[str]
    source: str = "the table"

    @classmethod
    def of(cls, texts: "Texts | Sentences", columns: Iterable[str] = ()) -> "Sentences":
        """From a sentence, several, a table or a file, in whose header `columns` may have any
        letter case."""
        if isinstance(texts, Sentences):
            return texts
        if isinstance(texts, Path):
            file = read_sentences(texts, list(columns))
            table = file.frame()
            return cls(table, [file.where(row) for row in range(len(table))], str(texts))
        if isinstance(texts, pd.DataFrame):
            table = texts.reset_index(drop=True)
        else:
            table = pd.DataFrame({"sentence": [texts] if isinstance(texts, str) else list(texts)})
        return cls(table, [f"sentence {number}" for number in range(1, len(table) + 1)])

    def __post_init__(self) -> None:
        if not len(self.column("sentence")):
            raise InputError("There are no sentences to read.")
        for place, sentence in zip(self.places, self.table["sentence"].tolist(), strict=True):
            if not isinstance(sentence, str) or not sentence.strip():
                raise InputError(f"{place}: {sentence!r} has no words. Give a sentence as text.")

    def column(self, name: str) -> pd.Series:
        """The column of that name, or an error that suggests the nearest."""
        if name not in self.table:
            hint = nearest(name, map(str, self.table.columns)) or " Add one."
            raise InputError(f"{self.source} has no column '{name}'.{hint}")
        return self.table[name]

    def in_texts(self, context: str | None) -> tuple[list[Text], Ints]:
        """The rows that share a value of the column `context` as one text; without it, each row
        as its own. Also, for each word in the order of the texts, its row in `words()`."""
        written = zip(self.table["sentence"].tolist(), self.places, strict=True)
        sentences = [Sentence(composed(sentence).split(), place) for sentence, place in written]
        lengths = [len(sentence.words) for sentence in sentences]
        if context is None:
            return [[sentence] for sentence in sentences], np.arange(sum(lengths))
        column = self.column(context)
        if (empty := column.isna() | column.eq("")).any():
            raise InputError(f"{self.places[empty.argmax()]}: '{context}' is empty. Fill it in.")
        numbers, names = pd.factorize(column)
        texts: list[Text] = [[] for _ in names]
        for number, sentence in zip(numbers, sentences, strict=True):
            texts[number].append(sentence)
        return texts, np.argsort(numbers.repeat(lengths), kind="stable")

    def head(self, count: int) -> "Sentences":
        """The first `count` rows."""
        return Sentences(self.table.head(count), self.places[:count], self.source)

    def so_far(self, row: int, context: str | None) -> str:
        """The sentence in `row`, after the earlier ones of its text."""
        if context is None:
            return self.table["sentence"][row]
        earlier = self.table.head(row + 1)
        return " ".join(earlier.loc[earlier[context] == earlier[context][row], "sentence"])

    def words(self) -> pd.DataFrame:
        """A row for each word as written: `sentence`, `position`, `word` and `sentence_id`."""
        sentences = self.table["sentence"].to_numpy(object)
        split = [sentence.split() for sentence in sentences]
        lengths = np.array([len(words) for words in split])
        row = np.arange(len(split)).repeat(lengths)
        first = (lengths.cumsum() - lengths)[row]
        return pd.DataFrame(
            {
                "sentence": sentences[row],
                "position": np.arange(len(row)) - first + 1,
                "word": [word for words in split for word in words],
                "sentence_id": row + 1,
            }
        )
