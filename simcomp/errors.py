"""The error that users see without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the file, the place and the remedy."""


def nearest(name: str, known: Iterable[str]) -> str:
    """A suffix for an error message: the known name that `name` was probably meant to be."""
    by_case = {option.casefold(): option for option in known}
    matches = get_close_matches(name.casefold(), by_case, n=1, cutoff=0.5)
    return f" Did you mean '{by_case[matches[0]]}'?" if matches else ""
