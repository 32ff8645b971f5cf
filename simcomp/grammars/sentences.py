"""Sentences in a grammar's own tokens."""

from collections.abc import Sequence

from simcomp.errors import InputError

MAX_WORDS = 500  # the longest sentences of newspapers have about half as many

Tokens = str | Sequence[str]  # between spaces, or listed


def split(sentence: Tokens, where: str) -> list[str]:
    """The tokens of a sentence. One with too many is refused; `where` is its place."""
    tokens = sentence.split() if isinstance(sentence, str) else list(sentence)
    if len(tokens) > MAX_WORDS:
        raise InputError(f"{where} has {len(tokens):,} words; the limit is {MAX_WORDS}. Split it.")
    return tokens
