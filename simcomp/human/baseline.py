"""What can be said of a word without a model: its length, frequency and punctuation."""

import unicodedata

import numpy as np
import pandas as pd

from simcomp.core.measure import Measure
from simcomp.errors import InputError
from simcomp.human.spelling import UNKNOWN

PROPERTIES = [
    Measure("length", "Length", "The word's characters, with its punctuation."),
    Measure(
        "log_frequency",
        "Log frequency",
        "log10 of the word's occurrences in a billion words, from wordfreq; 0 if it is not listed.",
    ),
    Measure("punctuation", "Punctuation", "1 if the word begins or ends with punctuation."),
    Measure("sentence_start", "Sentence start", "1 for the first word of a sentence."),
    Measure("sentence_end", "Sentence end", "1 for the last word of a sentence."),
]


def word_property(name: str, words: pd.DataFrame, language: str) -> pd.Series:
    """One of `PROPERTIES`, for a table of all the words of some sentences, in order."""
    written = words["word"]
    if name == "sentence_start":
        return words["position"].eq(1).astype(float)
    if name == "sentence_end":
        return words["position"].shift(-1, fill_value=1).eq(1).astype(float)
    distinct = [word for word in written.unique() if word != UNKNOWN]
    if name == "length":
        values = [float(len(word)) for word in distinct]
    elif name == "punctuation":
        values = [float(has_punctuation(word)) for word in distinct]
    else:
        values = _log_frequencies(distinct, language)
    return written.map(pd.Series(values, distinct, np.float64))


def word_types(words: pd.Series) -> pd.Series:
    """Each word without capitals or the punctuation around it, so that `The` is `the`."""
    return words.str.casefold().str.replace(r"^\W+|\W+$", "", regex=True)


def has_punctuation(word: str) -> bool:
    """Whether it begins or ends with punctuation."""
    return any(unicodedata.category(edge).startswith("P") for edge in (word[0], word[-1]))


def _log_frequencies(words: list[str], language: str) -> list[float]:
    import wordfreq  # slow to load, and not every baseline needs it

    remedy = "Or give the table its own column 'log_frequency'."
    if language not in (known := wordfreq.available_languages()):
        raise InputError(f"language={language}: use one of {', '.join(sorted(known))}. {remedy}")
    try:
        return [wordfreq.zipf_frequency(word, language) for word in words]
    except ImportError:
        raise InputError(
            f"language={language} needs: pip install 'wordfreq[cjk]'. {remedy}"
        ) from None
