"""Classes that stand in for words which a grammar has not seen."""

from collections.abc import Container

UNKNOWN = "<unk>"
SUFFIXES = ("ing", "ed", "ly", "ion", "er", "est", "ity", "al", "ive", "ous", "ss", "s", "y")


def word_class(word: str) -> str:
    """By shape and ending: <unk-cap>, <unk-ing>, <unk-dash-ed>, <unk-num>, <unk-plain>."""
    if any(map(str.isdigit, word)):
        return "<unk-num>"
    if not any(map(str.isalpha, word)):
        return "<unk-mark>"
    shape = ["cap"] if word[0].isupper() else ["dash"] if "-" in word else []
    ending = [end for end in SUFFIXES if word.endswith(end) and len(word) > len(end) + 1]
    return f"<unk-{'-'.join(shape + ending[:1]) or 'plain'}>"


def read_as(word: str, vocabulary: Container[str]) -> str | None:
    """The word itself, or else the closest class that the vocabulary has."""
    if word in vocabulary:
        return word
    return next((token for token in (word_class(word), UNKNOWN) if token in vocabulary), None)
