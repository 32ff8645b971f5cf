"""Written texts as the words of a network's own language."""

from dataclasses import dataclass

import numpy as np

from simcomp.core.arrays import Ints
from simcomp.core.text import Sentence, Text
from simcomp.errors import InputError, nearest
from simcomp.grammars.tokens import Tokeniser
from simcomp.simulation.language.tree import PrefixTree

MAX_TOKENS = 1_000  # in one text: ten sentences of the greatest length that a language may have


@dataclass(frozen=True)
class Tokens:
    """Some texts as a `tree`, and for each entry of its `paths`, the number of the written `word`.

    Words count from 0 through all the texts.
    """

    tree: PrefixTree
    word: Ints


class Vocabulary:
    """The words that a network has an input for, in the order of those inputs."""

    def __init__(self, words: list[str]) -> None:
        self.words, self._known, self._tokeniser = words, set(words), Tokeniser(words)

    def tokens(self, texts: list[Text]) -> Tokens:
        """Each text is one path through the tree, so the state carries over its sentences."""
        paths, counts = [], list[int]()
        for text in texts:
            by_word = [tokens for sentence in text for tokens in self._split(sentence)]
            paths.append(tuple(token for tokens in by_word for token in tokens))
            counts += map(len, by_word)
            if not 0 < len(paths[-1]) <= MAX_TOKENS:
                raise InputError(f"{text[0].where}: a text must have 1 to {MAX_TOKENS:,} words.")
        return Tokens(PrefixTree.of(paths, self.words), np.arange(len(counts)).repeat(counts))

    def _split(self, sentence: Sentence) -> list[list[str]]:
        if self._known.issuperset(sentence.words):
            return [[word] for word in sentence.words]
        by_word = self._tokeniser.split(sentence.words)
        for position, tokens in enumerate(by_word, 1):
            if unknown := [token for token in tokens if token not in self._known]:
                hint = nearest(unknown[0], self.words) or " Use the language's own words."
                raise InputError(
                    f"{sentence.where}, word {position}: the model does not know "
                    f"'{unknown[0]}'.{hint}"
                )
        return by_word
