"""Sentences for a table that has none: only a text's id and its words in order."""

import re

import numpy as np
import pandas as pd

from simcomp.core.arrays import Ints
from simcomp.errors import InputError
from simcomp.human.data import PARTICIPANT_LIKE, Data

UNKNOWN = "\N{REPLACEMENT CHARACTER}"  # stands for a word that no row has
FULL_STOP = re.compile(r".*[.!?。]['\"’”»)\]]*")
# A title, letters with stops as in U.S., or an initial. "I." is likelier to end a sentence.
ABBREVIATION = re.compile(r"\W*(Mr|Mrs|Ms|Dr|Prof|St|vs|([^\W\d]\.)+[^\W\d]|[A-HJ-Z])\.")


def ends_sentence(word: str, following: str) -> bool:
    """Whether `word` has a full stop, ! or ?, is no abbreviation, and no small letter follows."""
    stops = FULL_STOP.fullmatch(word) and not ABBREVIATION.fullmatch(word)
    return bool(stops) and not following.lstrip("'\"‘“«([")[:1].islower()


def spell_out(data: Data, text: str) -> pd.DataFrame:
    """Each row's `sentence`, `position` in it and `sentence_id`.

    Args:
        data: Has `word`, and may have each word's `position` in its text. With a `sentence_id`
            column, positions count within that sentence, and punctuation splits nothing.
        text: The column that tells the texts apart.
    """
    # A stretch is what the positions count within: a text, or one of its numbered sentences.
    stretches = pd.DataFrame({"text": pd.factorize(data.labels(text))[0]})
    numbered = "sentence_id" in data.table
    if numbered:
        stretches["sentence_id"] = data.numbers("sentence_id")
    stretch = stretches.groupby(list(stretches), dropna=False).ngroup().to_numpy()
    position = data.counts("position") if "position" in data.table else _in_order(data, stretch)
    words, place = _words(data, stretch, position)

    ends = np.zeros(len(words), bool)
    ends[place[pd.Series(position).groupby(stretch).idxmax()]] = True  # each stretch's last word
    if not numbered:
        ends[:-1] |= np.array(list(map(ends_sentence, words[:-1], words[1:])), bool)
    number = pd.Series(ends.cumsum() - ends + 1)
    by_sentence = pd.Series(words).groupby(number)
    columns = {
        "sentence": number.map(by_sentence.agg(" ".join)),
        "position": by_sentence.cumcount() + 1,
        "sentence_id": number,
    }
    return pd.DataFrame(columns).iloc[place].reset_index(drop=True)


def _in_order(data: Data, stretch: Ints) -> Ints:
    """Positions from the order of each participant's rows."""
    keys = [stretch]
    if "participant" in data.table:
        keys.append(data.labels("participant").codes)
    elif likely := [name for name in data.table if str(name).casefold() in PARTICIPANT_LIKE]:
        raise InputError(
            f"{data.source}: '{likely[0]}' seems to tell readers apart. Add "
            f"columns.participant={likely[0]}, or give each word's 'position'."
        )
    return pd.Series(stretch).groupby(keys).cumcount().to_numpy() + 1


def _words(data: Data, stretch: Ints, position: Ints) -> tuple[list[str], Ints]:
    """The words of all stretches of text in turn, and the place of each row among them."""
    written = data.labels("word")
    lengths = pd.Series(position).groupby(stretch).max().to_numpy()
    place = (lengths.cumsum() - lengths)[stretch] + position - 1
    places, first, same_place = np.unique(place, return_index=True, return_inverse=True)
    if lengths.sum() > 2 * len(places):
        raise InputError(
            f"{data.source}: most positions have no row, so the texts cannot be put together. "
            "Add a 'sentence' column, or count 'position' from 1 in each text."
        )
    if (differs := written.codes != written.codes[first][same_place]).any():
        row = differs.argmax()
        other = first[same_place[row]]
        raise InputError(
            f"{data.where(row)}: word {position[row]} of this text is '{written[row]}', but "
            f"'{written[other]}' at {data.where(other)}. Give each word its own 'position' in "
            "its text, and each version of a text its own id."
        )
    if (spaced := np.asarray(written.categories.str.contains(" "))[written.codes]).any():
        row = spaced.argmax()
        raise InputError(f"{data.where(row)}: '{written[row]}' is not one word. Give each a row.")
    words = np.full(lengths.sum(), UNKNOWN, object)
    words[places] = np.asarray(written[first])
    return words.tolist(), place
