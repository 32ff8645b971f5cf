"""Written texts as the words of a network's own language."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from simcomp.core.arrays import Ints
from simcomp.core.text import Sentence, Text
from simcomp.errors import InputError, nearest
from simcomp.grammars.tokens import Tokeniser
from simcomp.simulation.language.language import MAX_DISCOURSE
from simcomp.simulation.language.tree import PrefixTree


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
        discourses, counts = [], list[int]()
        for text in texts:
            split = [self._split(sentence) for sentence in text]
            counts += (len(tokens) for by_word in split for tokens in by_word)
            discourses.append(tuple(tuple(chain.from_iterable(by_word)) for by_word in split))
            if not 0 < sum(map(len, discourses[-1])) <= MAX_DISCOURSE:
                raise InputError(f"{text[0].where}: a text must have 1 to {MAX_DISCOURSE:,} words.")
        tree = PrefixTree.of_discourses(discourses, self.words)
        return Tokens(tree, np.arange(len(counts)).repeat(counts))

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
