"""A Minimalist lexicon: words with features, and what may adjoin to what."""

import re
from typing import NamedTuple

from simcomp.errors import InputError

# A feature's kind is how it is written, with x for its name.
CATEGORY, SELECT, LICENSOR, LICENSEE = "x", "=x", "+x", "-x"
HEAD_LEFT, HEAD_RIGHT, HOP_RIGHT, HOP_LEFT = "=>x", "x<=", "x==>", "<==x"
SELECTORS = (HEAD_LEFT, HEAD_RIGHT, HOP_RIGHT, HOP_LEFT, SELECT)
KINDS = (*SELECTORS, LICENSOR, LICENSEE, CATEGORY)
NAME = re.compile(r"""[^\s=<>+\-,;:|#\[\]()"'][^\s=<>,;:|\[\]()"]*""")


class Feature(NamedTuple):
    """One of the `KINDS`, with its name."""

    kind: str
    name: str

    def __str__(self) -> str:
        return self.kind.replace("x", self.name)


Features = tuple[Feature, ...]


class Entry(NamedTuple):
    """`words`, of which an empty head has none, with `features` that are checked in order."""

    words: tuple[str, ...]
    features: Features
    line: int


class Adjunction(NamedTuple):
    """A phrase with just the features `adjunct` joins one whose features start with `host`."""

    adjunct: Features
    host: Features
    on_left: bool
    line: int


class Lexicon(NamedTuple):
    """Entries and adjunctions, the categories of whole sentences, and the file's name."""

    entries: list[Entry]
    adjunctions: list[Adjunction]
    starts: list[str]
    source: str


def feature(text: str) -> Feature:
    """The feature that is written so, such as =D or -wh."""
    text = text.replace("−", "-").replace("–", "-")
    for kind in KINDS:
        before, after = kind.split("x")
        name = text[len(before) : len(text) - len(after)]
        if text.startswith(before) and text.endswith(after) and NAME.fullmatch(name):
            return Feature(kind, name)
    raise InputError(f"'{text[:40]}' is no feature. The kinds are: {', '.join(KINDS)}.")
