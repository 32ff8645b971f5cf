"""A model: anything that reads texts and gives a row for each word."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from simcomp.core.measure import Measure
from simcomp.core.text import Sentences, Text, Texts
from simcomp.core.units import Unit, per_nat
from simcomp.errors import InputError


class Model:
    """The contract of a trained network, a grammar and a language model.

    A new kind of model states the attributes below and writes `measure`. It computes its values,
    and never looks them up in stored results. Splitting text into words, contexts, units and the
    user's own columns are the work of `read`, which all models share.

    Attributes:
        name: What reports call it.
        measures: Its columns of numbers.
        notes: Its other columns, such as the tokens that a word was read as.
        outcomes: The names of the measures that an analysis takes if none are named.
        unit: The unit of information that `read` gives if none is named.
    """

    name: str
    measures: Sequence[Measure]
    notes: Sequence[Measure] = ()
    outcomes: Sequence[str]
    unit: Unit

    def measure(self, texts: list[Text]) -> pd.DataFrame:
        """A row for each of the model's own tokens, in order, with its `measures` and `notes`.

        Information is in nats. The index gives the word that a token belongs to, counting from 0
        through all the words of all `texts`. A word may have several tokens, or none.
        """
        raise NotImplementedError

    def read(
        self, texts: Texts | Sentences, unit: Unit | None = None, context: str | None = None
    ) -> pd.DataFrame:
        """A row for each word between spaces, whatever the model's own tokens are.

        Args:
            texts: A sentence, several sentences, a DataFrame with a `sentence` column, or the
                `Path` of a file of either. A table's other columns are carried along.
            unit: `bits` or `nats`. By default, the model's own `unit`.
            context: A column of the table. Rows that share its value are one text, read in order.

        Returns:
            `sentence`, `position` (from 1), `word` as written, the model's `measures` and `notes`,
            `unit`, `sentence_id` (the row of the input, from 1), then the table's own columns.
        """
        unit = unit or self.unit
        per_nat(unit)  # refuses a wrong unit before the work
        given = Sentences.of(texts, [context] if context else [])
        words, own = given.words(), given.table.drop(columns="sentence")
        columns = [*self.measures, *self.notes]
        refuse_clashes(given, ["position", "word", "unit", "sentence_id", *_names(columns)])
        in_texts, as_read = given.in_texts(context)
        values = _by_word(self.measure(in_texts), columns)
        for measure in self.measures:
            if (scale := measure.scale(unit)) != 1:
                values[measure.name] *= scale
        values.index = as_read[values.index]
        row = words.pop("sentence_id").to_numpy() - 1
        table = words.join(values).assign(unit=unit, sentence_id=row + 1)
        return table.join(own.iloc[row].reset_index(drop=True))

    @property
    def description(self) -> str:
        """A line for under a report's title, with what the `name` does not tell."""
        return ""

    def caveats(self, words: pd.DataFrame) -> list[str]:
        """What a user should know about a table that `read` gave, a sentence for each matter."""
        return []

    @property
    def facts(self) -> dict[str, Any]:
        """What identifies this model, for the summary.json of a command that used it."""
        return {}


def refuse_clashes(given: Sentences, outputs: Sequence[str]) -> None:
    """A user's column must not be mistaken for one of the `outputs`, or lost under it."""
    for name in given.table:
        if str(name).casefold() in outputs:
            raise InputError(
                f"{given.source}: the output has its own column '{name}'. Rename yours."
            )


def _names(measures: Sequence[Measure]) -> list[str]:
    return [measure.name for measure in measures]


def _by_word(tokens: pd.DataFrame, measures: Sequence[Measure]) -> pd.DataFrame:
    """A row for each word that has tokens. A sum is empty if any of its parts is."""
    tokens = tokens[_names(measures)]
    if tokens.index.is_unique:
        return tokens
    split = tokens.index.duplicated(keep=False)
    parts, combined = tokens[split].groupby(level=0), {}
    for measure in measures:
        values = parts[measure.name]
        if callable(measure.combine):
            combined[measure.name] = values.agg(list).map(measure.combine)
        else:
            combined[measure.name] = values.agg(measure.combine, skipna=False)
    return pd.concat([tokens[~split], pd.DataFrame(combined).astype(tokens.dtypes)])
