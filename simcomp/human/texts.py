"""The texts that people read, and the word of them that each row of their data is about."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from simcomp.core.arrays import Ints
from simcomp.core.text import Sentences
from simcomp.errors import InputError
from simcomp.human.data import Data
from simcomp.human.spelling import spell_out

FORMS = (
    "Give each row its 'sentence' and 'position', or its 'text' and 'word'. "
    "columns.sentence=NAME and the like name your own columns."
)


class Located(NamedTuple):
    """The texts, and where the data's rows fall in them.

    Attributes:
        sentences: Each `sentence` once, with its `text`, in reading order.
        words: Their words: `text`, `sentence_id`, `sentence`, `position` and `word`.
        word_of_row: For each row of the data, its row in `words`.
        control_of_row: The same for the control word, if the data are differences.
    """

    sentences: Sentences
    words: pd.DataFrame
    word_of_row: Ints
    control_of_row: Ints | None


def locate(data: Data, context: str | None) -> Located:
    """Find the texts in `data`, and each row's word in them.

    Sentences that share a value of the column `context` are one text; without it, each sentence is
    its own. A row whose `word` is not in its place is refused.
    """
    places = _places(data, context)
    rows = np.arange(len(places))
    if "control_sentence" in data.table:
        places = pd.concat([places, _control_places(data, context)], ignore_index=True)
        rows = np.tile(rows, 2)
    by_sentence = places.groupby(["text_number", "order", "sentence"], observed=True)
    number = by_sentence.ngroup().to_numpy()
    first = np.unique(number, return_index=True)[1]
    table = places.iloc[first][["text", "sentence"]].astype(str).reset_index(drop=True)
    sentences = Sentences(table, [data.where(row) for row in rows[first]], data.source)

    words = sentences.words()
    words["text"] = table["text"].to_numpy()[words["sentence_id"] - 1]
    lengths = np.bincount(words["sentence_id"] - 1)
    position = places["position"].to_numpy()
    if (beyond := position > lengths[number]).any():
        row = beyond.argmax()
        raise InputError(
            f"{data.where(rows[row])}: there is no word {position[row]} in "
            f"'{places['sentence'][row]}'. Count the words between spaces, from 1. If that is "
            "the id of a sentence, add columns.text=NAME, with the name of its column."
        )
    word = (lengths.cumsum() - lengths)[number] + position - 1
    own, control = word[: len(data.table)], word[len(data.table) :]
    _refuse_other_words(data, words, own)
    words = words[["text", "sentence_id", "sentence", "position", "word"]]
    return Located(sentences, words, own, control if len(control) else None)


def _places(data: Data, context: str | None) -> pd.DataFrame:
    """Each row's `sentence` and `position`, its `text`, and numbers that sort the sentences."""
    if context:
        data.require(context, "Correct context.")
    if "sentence" in data.table:
        data.require("position", FORMS)
        places = pd.DataFrame({"sentence": data.labels("sentence")})
        places["position"] = data.counts("position")
        if not context:
            text, names = pd.factorize(places["sentence"])
            numbers = pd.Categorical.from_codes(text, [str(n + 1) for n in range(len(names))])
            return places.assign(text=numbers, text_number=text, order=0)
        places["text"] = data.labels(context)
        places["order"] = _order(data, places)
    else:
        ids = [name for name in ("text", context, "sentence_id") if name and name in data.table]
        if not ids or "word" not in data.table:
            raise InputError(f"{data.source} does not say which word a row is about. {FORMS}")
        places = spell_out(data, ids[0]).rename(columns={"sentence_id": "order"})
        places["text"] = data.labels(context or ids[0])
    return places.assign(text_number=pd.factorize(places["text"])[0])


def _order(data: Data, places: pd.DataFrame) -> pd.Series:
    """The order of a text's sentences: by `sentence_id`, or else as every participant has them."""
    if "sentence_id" in data.table:
        order = pd.Series(data.numbers("sentence_id"))
        if order.isna().any():
            raise InputError(f"{data.where(order.isna().argmax())}: 'sentence_id' is empty.")
        same_id = places["sentence"].groupby([places["text"], order], observed=True)
        if (differs := places["sentence"] != same_id.transform("first")).any():
            raise InputError(
                f"{data.where(differs.argmax())}: this text has another sentence with the same "
                "'sentence_id'. Give each version of a text its own id."
            )
        return order
    order = places.groupby(["text", "sentence"], sort=False, observed=True).ngroup()
    readings = [places["text"]]
    if "participant" in data.table:
        readings.append(data.labels("participant", gaps=True).codes)
    if (backwards := order.groupby(readings, observed=True).diff() < 0).any():
        raise InputError(
            f"{data.where(backwards.argmax())}: the order of this text's sentences is unclear. "
            "Number them in a column 'sentence_id'."
        )
    return order


def _control_places(data: Data, context: str | None) -> pd.DataFrame:
    """As `_places`, for the control sentences. Each is a text of its own."""
    data.require("control_position", "It says which word of control_sentence to subtract.")
    if context or "sentence" not in data.table:
        raise InputError("control_sentence needs a 'sentence' column, and no context.")
    sentences = [pd.Series(data.labels(name)) for name in ("sentence", "control_sentence")]
    text = pd.factorize(pd.concat(sentences))[0][len(data.table) :]
    places = {"sentence": sentences[1], "position": data.counts("control_position")}
    return pd.DataFrame(places).assign(text=(text + 1).astype(str), text_number=text, order=0)


def _refuse_other_words(data: Data, words: pd.DataFrame, word_of_row: Ints) -> None:
    if "word" not in data.table:
        return
    written = data.labels("word", gaps=True)
    expected = written.categories.get_indexer(words["word"])[word_of_row]
    if (differs := (written.codes != expected) & ~written.isna()).any():
        row = differs.argmax()
        word = words.iloc[word_of_row[row]]
        raise InputError(
            f"{data.where(row)}: the word is '{written[row]}', but word {word['position']} of "
            f"'{word['sentence']}' is '{word['word']}'. Count from 1, and write each word as the "
            f"sentence does, with its punctuation. Rows that differ: {differs.sum():,}."
        )
