"""Classes that stand in for words which a grammar has not seen."""

from collections.abc import Container

from simcomp.grammars.tokens import UNKNOWN, UNKNOWN_MARK

# The first that fits counts, so "ss" stands before "s" and "ly" before "y".
SUFFIXES = ("ing", "ed", "ly", "ion", "er", "est", "ity", "al", "ive", "ous", "ss", "s", "y")


def word_class(word: str) -> str:
    """A word's class by its shape and ending, such as <unk-cap>, <unk-dash-ed> or <unk-num>."""
    if any(map(str.isdigit, word)):
        return "<unk-num>"
    if not any(map(str.isalpha, word)):
        return UNKNOWN_MARK
    features = []
    if word[0].isupper():
        features.append("cap")
    elif "-" in word:
        features.append("dash")
    for suffix in SUFFIXES:
        if word.endswith(suffix) and len(word) > len(suffix) + 1:
            features.append(suffix)
            break
    return f"<unk-{'-'.join(features) or 'plain'}>"


def read_as(word: str, vocabulary: Container[str]) -> str | None:
    """The word itself, or else the closest class that the vocabulary has, or else None."""
    if word in vocabulary:
        return word
    return next((token for token in (word_class(word), UNKNOWN) if token in vocabulary), None)
