"""What a chart must do, and how sentences that start alike share one."""

from collections.abc import Sequence
from typing import Any, Protocol

from simcomp.core.arrays import Floats


class Prefix(Protocol):
    """What is known after a word, in nats."""

    @property
    def surprisal(self) -> float:
        """−ln P(the word | those before it)."""

    @property
    def entropy(self) -> float:
        """That of the complete derivation, given the words so far."""


class PrefixChart(Protocol):
    """A stack of words, each given by its place in the grammar's vocabulary.

    `columns[j]` is the `Prefix` of the first j words. Deleting columns goes back to a shorter one.
    """

    columns: list[Any]

    def push(self, word: int) -> Prefix | None:
        """Read a word, unless it cannot come next."""

    def end(self) -> Prefix | None:
        """The sentence's stopping here, if it can."""

    def next_words(self) -> Floats:
        """The probability of each word's coming next, and lastly of the end."""


def shared_start(first: Sequence[int], second: Sequence[int]) -> int:
    """For how many words two sentences start alike."""
    shared = 0
    while shared < min(len(first), len(second)) and first[shared] == second[shared]:
        shared += 1
    return shared


def advance(
    chart: PrefixChart, held: Sequence[int], words: Sequence[int], end: bool
) -> list[Prefix]:
    """Take a chart from the words that it `held` to `words`, keeping the start that they share.

    Gives the prefixes from the empty one to the last that is possible, and then, with `end`, the
    sentence's stopping if that is possible too.
    """
    del chart.columns[shared_start(held, words) + 1 :]
    for word in words[len(chart.columns) - 1 :]:
        if chart.push(word) is None:
            return chart.columns.copy()
    if end and (stopping := chart.end()) is not None:
        return [*chart.columns, stopping]
    return chart.columns.copy()
