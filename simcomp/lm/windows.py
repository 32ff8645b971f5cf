"""Overlapping windows, for a text that is longer than a model can see at once."""

from collections.abc import Iterator
from typing import NamedTuple

from simcomp.core.arrays import Ints


class Window(NamedTuple):
    """A stretch of a text. The model makes a prediction after each of its pieces.

    Attributes:
        pieces: The beginning token, then the stretch.
        overlap: How many of these are only context, as the window before predicted from them.
        following: The piece after the stretch.
    """

    pieces: tuple[int, ...]
    overlap: int
    following: int


def least_context(size: int) -> int:
    """How many pieces before it every piece is sure to be predicted from, if the text has them."""
    return size - size // 2


def windows(pieces: Ints, begin: int, size: int) -> Iterator[Window]:
    """Windows of at most `size` pieces, each half a window after the last.

    Between them they predict each of the text's `pieces` once, and then what follows the text.
    Where a window starts does not depend on the text's length, so later words change no value.
    """
    text = pieces.tolist()
    start, overlap = 0, 0
    while (stop := start + size - 1) < len(text):
        yield Window((begin, *text[start:stop]), overlap, text[stop])
        start, overlap = start + size // 2, least_context(size)
    yield Window((begin, *text[start:]), overlap, begin)  # nothing follows; any piece will do
