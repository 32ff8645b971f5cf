"""An MCFG in the normal form that the chart reads. Its derivations are the grammar's, one to one.

Three steps lead there. Rules get at most two children. Components that are spoken side by side
become one stretch, for which a category is split by where it is used. Then it is split by which of
its stretches are empty, and those are left out of the rules.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from simcomp.errors import InputError
from simcomp.grammars.mcfg.productions import Production

MAX_RULES = 2_000_000  # about a gigabyte
HELPER = -1  # the origin of a rule that stands for no production

Part = tuple[int, int]  # a child, and one of its components
Recipe = tuple[tuple[Part, ...], ...]
Stretches = tuple[tuple[int, ...], ...]  # the components that are spoken in each
Filled = tuple[bool, ...]  # whether each component has words


class Numbering(dict[Hashable, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: Hashable) -> int:
        self[key] = len(self)
        return self[key]


class NormalRule(NamedTuple):
    """A rule whose symbols are numbers, of which the first are the words.

    `origin` is the number of the production that it stands for.
    """

    head: int
    children: tuple[int, ...]
    recipe: Recipe
    origin: int


class NormalForm(NamedTuple):
    """Rules, and the start symbols of the sentences with words and without, if there are any."""

    rules: list[NormalRule]
    spoken: int | None
    silent: int | None


Binary = dict[int, list[tuple[tuple[int, ...], Recipe, int]]]  # head: children, recipe, origin


def _refuse_size(rules: list[NormalRule]) -> None:
    if len(rules) > MAX_RULES:
        raise InputError(
            f"the grammar needs over {MAX_RULES:,} rules, the limit, once its categories are "
            "split by which components are adjacent or empty. Use fewer components or movers."
        )


def _split_first(recipe: Recipe) -> tuple[Recipe, Recipe]:
    """Recipes for the first child beside a helper, and for the helper of the other children."""
    outer, inner = [], list[tuple[Part, ...]]()
    for row in recipe:
        parts: list[Part] = []
        for is_first, run in groupby(row, key=lambda part: part[0] == 0):
            if is_first:
                parts += run
            else:
                parts.append((1, len(inner)))
                inner.append(tuple((child - 1, component) for child, component in run))
        outer.append(tuple(parts))
    return tuple(outer), tuple(inner)


def _words_as_children(rule: Production, symbols: Numbering) -> tuple[tuple[int, ...], Recipe]:
    """Children are numbered as they first give a piece."""
    children, places, recipe = list[int](), dict[int, int](), []
    for row in rule.components:
        parts = []
        for piece in row:
            if isinstance(piece, str):
                parts.append((len(children), 0))
                children.append(symbols["word", piece])
                continue
            if piece[0] not in places:
                places[piece[0]] = len(children)
                children.append(symbols[rule.children[piece[0]]])
            parts.append((places[piece[0]], piece[1]))
        recipe.append(tuple(parts))
    return tuple(children), tuple(recipe)


def _binarise(productions: Sequence[Production], symbols: Numbering) -> Binary:
    binary: Binary = defaultdict(list)
    for origin, rule in enumerate(productions):
        head, (children, recipe) = symbols[rule.head], _words_as_children(rule, symbols)
        while len(children) > 2:
            outer, recipe = _split_first(recipe)
            helper = symbols[children[1:], recipe]
            binary[head].append(((children[0], helper), outer, origin))
            if helper in binary:  # shared with a rule that ends alike
                break
            head, children, origin = helper, children[1:], HELPER
        else:
            binary[head].append((children, recipe, origin))
    return binary


def _runs(parts: list[Part]) -> list[tuple[int, tuple[int, ...]]]:
    """Each run of a child's consecutive components. Joining any others too, such as a mover and
    the specifier that it lands beside, would split a category in very many ways."""
    runs: list[tuple[int, tuple[int, ...]]] = []
    for before, (child, component) in zip([None, *parts], parts, strict=False):
        if before == (child, component - 1):
            runs[-1] = child, (*runs[-1][1], component)
        else:
            runs.append((child, (component,)))
    return runs


@lru_cache(maxsize=100_000)
def _spoken(recipe: Recipe, stretches: Stretches) -> tuple[Recipe, tuple[Stretches, Stretches]]:
    """A rule's recipe, and its children's stretches, when its head is spoken in `stretches`."""
    rows = [_runs([part for own in stretch for part in recipe[own]]) for stretch in stretches]
    runs = sorted(run for row in rows for run in row)
    left = tuple(run for child, run in runs if child == 0)
    right = tuple(run for child, run in runs if child == 1)
    below = left, right
    joined = tuple(tuple((child, below[child].index(run)) for child, run in row) for row in rows)
    return joined, below


def _join(binary: Binary, start: int, words: int) -> list[NormalRule]:
    """From the top down. The start symbol comes right after the words."""
    whole: Stretches = ((0,),)
    found = [(symbol, whole) for symbol in [*range(words), start]]
    numbers = {key: number for number, key in enumerate(found)}
    rules = []
    for head, (symbol, stretches) in enumerate(found):  # which grows meanwhile
        for children, recipe, origin in binary.get(symbol, ()):
            joined, below = _spoken(recipe, stretches)
            keys = list(zip(children, below, strict=False))
            for key in keys:
                if key not in numbers:
                    numbers[key] = len(found)
                    found.append(key)
            rules.append(NormalRule(head, tuple(numbers[key] for key in keys), joined, origin))
        _refuse_size(rules)
    return rules


@lru_cache(maxsize=100_000)
def _without_empties(recipe: Recipe, children: tuple[Filled, ...]) -> tuple[Recipe, Filled]:
    """A rule's recipe, and which components of its head have words, given those of its children."""
    rows = tuple(tuple((c, own) for c, own in row if children[c][own]) for row in recipe)
    return rows, tuple(map(bool, rows))


def _leave_out_empties(joined: list[NormalRule], words: int) -> NormalForm:
    """From the bottom up. Each combination of children is made when its last member is reached."""
    found: list[tuple[int, Filled]] = [(word, (True,)) for word in range(words)]
    numbers = {key: number for number, key in enumerate(found)}
    rules: list[NormalRule] = []

    def add(rule: NormalRule, *children: int) -> None:
        recipe, filled = _without_empties(rule.recipe, tuple([found[c][1] for c in children]))
        if (key := (rule.head, filled)) not in numbers:
            numbers[key] = len(found)
            found.append(key)
        rules.append(NormalRule(numbers[key], children, recipe, rule.origin))

    users, reached = defaultdict(list), defaultdict[int, list[int]](list)
    for rule in joined:
        for place, child in enumerate(rule.children):
            users[child].append((rule, place))
        if not rule.children:
            add(rule)
    for new, (symbol, _) in enumerate(found):  # which grows meanwhile
        reached[symbol].append(new)
        for rule, place in users[symbol]:
            if len(rule.children) == 1:
                add(rule, new)
                continue
            for sister in reached[rule.children[1 - place]]:
                if place == 0:
                    add(rule, new, sister)
                elif sister != new:
                    add(rule, sister, new)
            _refuse_size(rules)
    return NormalForm(rules, numbers.get((words, (True,))), numbers.get((words, (False,))))


def normalise(productions: Sequence[Production], start: str, words: Sequence[str]) -> NormalForm:
    """The normal form, in which symbol n is `words[n]`.

    The categories among a rule's children keep the order of `in_spoken_order`.
    """
    symbols = Numbering({("word", word): number for number, word in enumerate(words)})
    binary = _binarise(productions, symbols)
    return _leave_out_empties(_join(binary, symbols[start], len(words)), len(words))
