"""Telling words from mistyped categories and stray notation, where words are not quoted."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable

from simcomp.errors import InputError, nearest
from simcomp.pcfg.rules import Rule, Symbol, Word

# NP, VPraced, V[SUBCAT2], S_R, Z0, N′; not I, John or McCoy.
CATEGORY_SHAPE = re.compile(r"[A-Z]([A-Z\d_/^$+-].*|['′]+)|[B-HJ-Z]|.*[\[\]].*")
# well-known, don't, 's, Mr., 3,000, -ed, a full stop or a comma, <unk>; not (Adj), very* or //.
WORD_SHAPE = re.compile(r"(?:['’](?!.*['’]$)|-)?\w+(?:[-'’.]\w+|,\d+)*[-'’.]?|[.,?!]|<unk\S*>")
MEANS_NOTHING = ("eps", "epsilon", "lambda", "λ")  # in some notations, and so not safe as words
# In a shorter name one letter is too much of it to be a slip; a longer one was not typed.
SLIP_LENGTHS = range(3, 50)


def _neighbours(name: str) -> set[str]:
    """Two names are a slip of the finger apart if these sets meet."""
    name = name.casefold()
    if len(name) not in SLIP_LENGTHS:
        return {name}
    return {name} | {name[:i] + name[i + 1 :] for i in range(len(name))}


def _has_word_shape(name: str) -> bool:
    letters = "".join(c for c in name if not unicodedata.category(c).startswith("M"))  # no accents
    return bool(WORD_SHAPE.fullmatch(letters)) and name.casefold() not in MEANS_NOTHING


class _Categories:
    """The categories of a grammar, and the names that could be slips for them."""

    def __init__(self, rules: list[Rule], start: str) -> None:
        self.names = {rule.head for rule in rules}
        self.unused = self.names - {start} - {symbol for rule in rules for symbol in rule.body}
        spelt_out = {rule.head for rule in rules if rule.body == (rule.head.lower(),)}  # TO → to
        self.near = defaultdict(list)
        for category in self.names - spelt_out:
            if len(category) > 1:
                for key in _neighbours(category):
                    self.near[key].append(category)

    def could_mean(self, name: str, rule: Rule) -> bool:
        """Whether a name without rules, in the body of `rule`, was probably meant as a category."""
        if CATEGORY_SHAPE.fullmatch(name):
            return True
        beside_category = not self.names.isdisjoint(rule.body)
        similar = {category for key in _neighbours(name) for category in self.near.get(key, ())}
        for category in similar:
            if name[0].isupper() and category[0].isupper():
                return True
            written_alike = category.islower() or category.casefold() == name.casefold()
            if written_alike and (beside_category or category in self.unused):
                return True
        return False


def resolve_words(rules: list[Rule], start: str | None, where: Callable[[int], str]) -> list[Rule]:
    """The rules with a word for each symbol that has no rules of its own.

    One that looks like a category, or not like a word, is refused. `where` gives the place of
    the rule with a given index.
    """
    categories = _Categories(rules, start or rules[0].head)

    def resolve(symbol: Symbol, row: int) -> Symbol:
        if isinstance(symbol, Word) or symbol in categories.names:
            return symbol
        remedy = f"If it is a word, write {Word(symbol)}."
        if categories.could_mean(symbol, rules[row]):
            raise InputError(
                f"{where(row)}: {symbol} looks like a category but has no rules. {remedy}"
                f"{nearest(symbol, categories.names)}"
            )
        if not _has_word_shape(symbol):
            raise InputError(
                f"{where(row)}: {symbol} is not understood. {remedy} A comment starts with #, "
                "and ε is the empty string."
            )
        return Word(symbol)

    return [
        rule._replace(body=tuple(resolve(symbol, row) for symbol in rule.body))
        for row, rule in enumerate(rules)
    ]
