"""Splitting words as people write them into a grammar's own tokens.

Treebanks differ in their quotes, dashes, hyphens and abbreviations, so the grammar's vocabulary
decides: a word is cut only as long as the grammar does not know it.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from simcomp.core.spelling import composed
from simcomp.grammars.marks import (
    ABBREVIATION,
    ADDRESS,
    CLITIC,
    FIRST_MARK,
    FUSED,
    HYPHEN,
    INNER_MARK,
    LAST_MARK,
    SLASH,
    is_compound,
    spellings,
)

UNKNOWN = "<unk>"  # a grammar with this word is open: it reads words that it has not seen
UNKNOWN_MARK = "<unk-mark>"
LONGEST = 100  # characters; anything longer is no word, and is left whole
# Compounds such as "well-known" are 6% of the vocabulary of the Penn Treebank's sample, which
# keeps them whole, and about 0.5% of GUM's and CRAFT's, which split them.
FEW_COMPOUNDS = 0.02


class Tokeniser:
    """Splits written words as a grammar with the given vocabulary has them.

    >>> Tokeniser(["he", "did", "n't", "."]).split(["He", "didn’t."])
    [['he'], ['did', "n't", '.']]
    """

    def __init__(self, vocabulary: Iterable[str]) -> None:
        self._known = {composed(word): word for word in vocabulary}
        self._open = UNKNOWN in self._known
        cases = Counter(word.casefold() for word in self._known)
        self._any_case = {
            word.casefold(): own
            for word, own in self._known.items()
            if cases[word.casefold()] == 1 or word.islower()
        }
        self._inner = [INNER_MARK]
        compounds = sum(is_compound(word) for word in self._known if "-" in word)
        if "-" in self._known and compounds <= FEW_COMPOUNDS * len(self._known):
            self._inner.append(HYPHEN)
        if "/" in self._known:
            self._inner.append(SLASH)

    def split(self, words: Sequence[str]) -> list[list[str]]:
        """The tokens of each word of one sentence, spelt as in the vocabulary.

        A token that the grammar lacks is given as written. Punctuation that it lacks, and has no
        class for, gives no token. Where a word is not known as written, its letter case is
        ignored; an open grammar does so only for the first word, since it takes others for names.
        """
        words = [composed(word) for word in words]
        first = next((n for n, word in enumerate(words) if any(map(str.isalnum, word))), 0)
        last = len(words) - 1
        tokens, in_quotes = [], False
        for n, word in enumerate(words):
            any_case = n == first or not self._open
            opening = '"' in word and not in_quotes
            tokens.append(list(self._tokens(word, opening, any_case, final=n == last)))
            if word.count('"') % 2:
                in_quotes = not in_quotes
        return tokens

    def _find(self, text: str, opening: bool, any_case: bool) -> str | None:
        """The grammar's spelling of a token, if it has one."""
        forms = spellings(text, opening)
        found = [self._known.get(form) for form in forms]
        if any_case:
            found += [self._any_case.get(form.casefold()) for form in forms]
        return next(filter(None, found), None)

    def _tokens(self, text: str, opening: bool, any_case: bool, final: bool) -> Iterator[str]:
        """`opening` says which way a straight quote faces; `final`, that the sentence ends here."""
        known = self._find(text, opening, any_case)
        if known and not (final and self._ends_in_full_stop(text)):
            yield known
        elif len(text) <= LONGEST and (parts := self._cut(text, opening)):
            for part, faces_right in parts:
                yield from self._tokens(part, faces_right, any_case, final)
        elif UNKNOWN_MARK in self._known or not _is_punctuation(text):
            yield text

    def _ends_in_full_stop(self, text: str) -> bool:
        """A last word such as "no." is no abbreviation, even if the grammar has that too."""
        return text.endswith(".") and text[:-1].isalnum() and {text[:-1], "."} <= self._known.keys()

    def _cut(self, text: str, opening: bool) -> list[tuple[str, bool]]:
        """One cut, from the outside in: the parts, and whether each opens; or no parts."""
        if (match := LAST_MARK.fullmatch(text)) and match[1]:
            return [(match[1], opening), (match[2], False)]
        if (match := FIRST_MARK.fullmatch(text)) and match[2]:
            return [(match[1], True), (match[2], opening)]
        if text.endswith(".") and text.strip(".") and not self._is_abbreviation(text):
            return [(text[:-1], opening), (".", False)]
        if ADDRESS.match(text):
            return []
        for pattern in self._inner:
            if match := pattern.search(text):
                parts = text[: match.start()], match[0], text[match.end() :]
                if parts[0] and parts[2]:
                    return [(part, False) for part in parts]
        match = CLITIC.fullmatch(text) or FUSED.fullmatch(text)
        if match and self._find(match[2], opening=False, any_case=True):
            return [(match[1], False), (match[2], False)]
        return []

    def _is_abbreviation(self, text: str) -> bool:
        return self._open and bool(ABBREVIATION.fullmatch(text)) and text[:-1] not in self._known


def _is_punctuation(text: str) -> bool:
    """Not so the signs that are read aloud, such as % and &."""
    marks = text.replace("`", "'")
    return all(unicodedata.category(mark)[0] == "P" and mark not in "%&#@§" for mark in marks)
