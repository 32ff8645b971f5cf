"""Lists in messages."""

from collections.abc import Iterable


def listing(names: Iterable[str], most: int = 10) -> str:
    """The first `most` of `names` between commas, and how many more there are."""
    names = list(names)
    if len(names) <= most:
        return ", ".join(names)
    return f"{', '.join(names[:most])} and {len(names) - most:,} more"
