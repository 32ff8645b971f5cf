"""Lists and places in messages."""

from collections.abc import Iterable


def listing(names: Iterable[str], most: int = 10) -> str:
    """The first `most` of `names` between commas, and how many more there are."""
    names = list(names)
    if len(names) <= most:
        return ", ".join(names)
    return f"{', '.join(names[:most])} and {len(names) - most:,} more"


def at_lines(numbers: Iterable[int]) -> str:
    """Such as "line 3" or "lines 3, 7"."""
    numbers = sorted(set(numbers))
    return f"{'line' if len(numbers) == 1 else 'lines'} {listing(map(str, numbers))}"


def place(source: str, lines: Iterable[int]) -> str:
    """A file, with the lines at fault if any are known."""
    lines = list(lines)
    return f"{source}, {at_lines(lines)}" if lines else source
