"""People's rows and models' values, joined word by word."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath

import numpy as np
import pandas as pd

from simcomp.core.arrays import Bools, Floats, Ints
from simcomp.core.measure import Measure
from simcomp.core.model import Model
from simcomp.core.text import Sentences
from simcomp.core.units import Unit
from simcomp.errors import InputError
from simcomp.human.baseline import PROPERTIES, word_property
from simcomp.human.data import Data
from simcomp.human.spelling import UNKNOWN
from simcomp.human.texts import Located, locate

Models = Model | Iterable[Model] | Mapping[str, Model]
COMPUTED = [measure.name for measure in PROPERTIES]


@dataclass
class Aligned:
    """A table of human data whose every row is tied to a word of the texts that were read.

    Attributes:
        data: The table.
        texts: The texts, and each row's word.
        language: The language of `log_frequency`.
        measured: What models gave for each word, in columns called MODEL:MEASURE.
        measures: What each of those columns measures.
        main: Those of the columns that hold their model's main measures.
        caveats: What the models say of their own reading.
    """

    data: Data
    texts: Located
    language: str
    measured: dict[str, Floats] = field(default_factory=dict)
    measures: dict[str, Measure] = field(default_factory=dict)
    main: list[str] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    _numbers: dict[str, Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, data: Data, context: str | None, language: str) -> "Aligned":
        """Tie `data` to its texts; see `locate`."""
        return cls(data, locate(data, context), language)

    @cached_property
    def participant(self) -> Ints | None:
        """Each row's participant as a number, −1 if the cell is empty; None without the column."""
        if "participant" not in self.data.table:
            return None
        return self.data.labels("participant", gaps=True).codes.astype(np.int64)

    def read_with(self, name: str, model: Model, unit: Unit) -> None:
        """Let `model` read the texts, and keep its measures as NAME:MEASURE.

        The runs of a sweep are averaged, for each of its settings: NAME[SETTING]:MEASURE.
        """
        table = model.read(self._to_read(), unit, "text")
        self.caveats += [f"{name}: {caveat}" for caveat in model.caveats(table)]
        measures = [measure.name for measure in model.measures]
        several = "setting" in table and table["setting"].nunique() > 1
        for setting, own in table.groupby("setting", sort=False) if several else [("", table)]:
            means = own.groupby(["sentence_id", "position"])[measures].mean(skipna=False)
            prefix = f"{name}[{setting}]" if several else name
            for measure in model.measures:
                column = f"{prefix}:{measure.name}"
                self.measured[column] = means[measure.name].to_numpy(float, na_value=np.nan)
                self.measures[column] = measure
            self.main += [f"{prefix}:{measure}" for measure in model.outcomes]

    def _to_read(self) -> Sentences:
        words = self.texts.words
        if (unknown := words["word"].eq(UNKNOWN)).any():
            word = words[unknown].iloc[0]
            raise InputError(
                f"{self.data.source}: no row has word {word['position']} of '{word['sentence']}', "
                "so no model can read that text. Add a row for the word, with an empty outcome."
            )
        return self.texts.sentences

    def meanings(self, names: Iterable[str]) -> dict[str, Measure]:
        """The measure in each of these columns, unless it is one of the table's own."""
        known = {measure.name: measure for measure in PROPERTIES} | self.measures
        return {name: known[name] for name in names if name in known and not self._is_own(name)}

    def full_name(self, name: str) -> str:
        """The column that `name` means. A measure that only one model has needs no MODEL: first."""
        if name in self.measured or name in self.data.table or name in [*COMPUTED, "position"]:
            return name
        owners = [column for column in self.measured if column.endswith(f":{name}")]
        if len(owners) > 1:
            raise InputError(f"Several models have '{name}'. Write one of: {', '.join(owners)}.")
        if not owners:
            self.data.require(name, others=[*self.measured, *COMPUTED])
        return owners[0]

    def values(self, name: str, back: int = 0) -> Floats:
        """For each row, the column `name` at the word that stands `back` words earlier in its text.

        It is NaN before the text's start. If the rows have control words, what the control has is
        subtracted, except from the table's own columns, which are differences already.
        """
        own = self.texts.word_of_row
        if self._is_own(name):
            if back == 0:
                return self._own(name)
            if self.participant is not None and self._varies_within_words(name):
                return self._participants_previous(name, back)
            return self._previous(self.by_word(name), own, back)
        values = self._previous(self.by_word(name), own, back)
        if self.texts.control_of_row is None:
            return values
        return values - self._previous(self.by_word(name), self.texts.control_of_row, back)

    def is_marked(self, name: str) -> Bools:
        """For each row, whether the column `name` is not 0 at its word or at its control word."""
        if self._is_own(name):
            return np.nan_to_num(self._own(name)) != 0
        marked = np.nan_to_num(self.by_word(name)) != 0
        own, control = self.texts.word_of_row, self.texts.control_of_row
        return marked[own] if control is None else marked[own] | marked[control]

    def shared_means(self, outcome: str) -> Ints | None:
        """If `outcome` holds condition means, a number for each row that tells which; else None.

        It does if every sentence of a `condition` repeats the same values: one for the critical
        word, or one for each region. Such rows are a single observation.
        """
        if "condition" not in self.data.table or self.participant is not None:
            return None
        sentence = self.texts.words["sentence_id"].to_numpy()[self.texts.word_of_row]
        condition = self.data.labels("condition", gaps=True).codes
        values = self.values(outcome)
        rows = pd.DataFrame({"condition": condition, "value": values, "sentence": sentence})
        by_mean = rows.groupby(["condition", "value"])
        sharing = by_mean["sentence"].nunique()
        in_condition = rows.dropna().groupby("condition")["sentence"].nunique()
        if sharing.gt(1).any() and sharing.eq(in_condition, level="condition").all():
            return by_mean.ngroup().fillna(-1).to_numpy(np.int64)
        return None

    def by_word(self, name: str) -> Floats:
        """A value for each word of the texts. For a column of the data, the mean of its rows."""
        words = self.texts.words
        if name in self.measured:
            return self.measured[name]
        if name == "position":
            return words["position"].to_numpy(float)
        if self._is_own(name):
            means = pd.Series(self._own(name)).groupby(self.texts.word_of_row).mean()
            return means.reindex(words.index).to_numpy()
        if name not in self._numbers:
            self._numbers[name] = word_property(name, words, self.language).to_numpy()
        return self._numbers[name]

    def _is_own(self, name: str) -> bool:
        """Whether it is the table's column. Its `position` is not: that may count within a text."""
        return name in self.data.table and name not in self.measured and name != "position"

    def _own(self, name: str) -> Floats:
        if name not in self._numbers:
            self._numbers[name] = self.data.numbers(name)
        return self._numbers[name]

    @cached_property
    def words_before(self) -> Ints:
        """For each word, how many stand before it in its text."""
        return self.texts.words.groupby("text").cumcount().to_numpy()

    def _previous(self, by_word: Floats, words: Ints, back: int) -> Floats:
        """The value `back` words before each of `words`, or NaN before the start of its text."""
        earlier = by_word[np.maximum(words - back, 0)]
        return np.where(self.words_before[words] >= back, earlier, np.nan)

    def _varies_within_words(self, name: str) -> bool:
        by_word = pd.Series(self._own(name)).groupby(self.texts.word_of_row)
        return bool((by_word.max() > by_word.min()).any())

    def _participants_previous(self, name: str, back: int) -> Floats:
        """A column such as `trial` differs among readers, so each has their own previous value."""
        assert self.participant is not None
        words = self.texts.word_of_row
        reading = self.participant * len(self.texts.words) + words
        means = pd.Series(self._own(name)).groupby(reading).mean()
        return np.where(self.words_before[words] >= back, means.reindex(reading - back), np.nan)


def by_name(models: Models) -> Iterator[tuple[str, Model]]:
    """Each model under a short name: the last part of its own, numbered if it comes again."""
    if isinstance(models, Mapping):
        yield from models.items()
        return
    seen = Counter[str]()
    for model in [models] if isinstance(models, Model | str) else models:
        if not isinstance(model, Model):
            raise InputError(f"{model!r} is no model. Load it first, as with simcomp.load_lm.")
        name = PurePath(model.name).name
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}-{seen[name]}", model
