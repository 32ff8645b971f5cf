"""Merge, move and adjoin, on what matters of a phrase for its further derivation.

These are the operations of Stabler's (2001) grammars with head movement. A phrase's strings are
its specifier, head and complement, and one for each mover in it. Each operation gives the result,
and how its strings are made from those of the operands, as the components of an MCFG rule.
"""

from typing import NamedTuple

from simcomp.grammars.mcfg.productions import Component
from simcomp.grammars.minimalist.lexicon import (
    HEAD_LEFT,
    HEAD_RIGHT,
    HOP_LEFT,
    HOP_RIGHT,
    LICENSEE,
    SELECT,
    Adjunction,
    Feature,
    Features,
)

Mover = tuple[Features, Component]  # the features that it has left, and its string


class Phrase(NamedTuple):
    """A category of the MCFG: the features left to the head, and to each mover, in sorted order.

    A `lexical` one has a single component, its head.
    """

    lexical: bool
    features: Features
    movers: tuple[Features, ...] = ()

    @property
    def waiting(self) -> frozenset[Feature]:
        """The licensees that its movers must check next."""
        return frozenset(features[0] for features in self.movers)

    def __str__(self) -> str:
        """Such as ::=N,D for a word, and :+wh,C;-wh for a derived phrase with a mover."""
        chains = [",".join(map(str, features)) for features in (self.features, *self.movers)]
        return ("::" if self.lexical else ":") + ";".join(chains)


Result = tuple[Phrase, tuple[Component, ...]]


def strings(phrase: Phrase, child: int) -> tuple[Component, Component, Component]:
    """The specifier, head and complement of a phrase that is this child of a rule."""
    if phrase.lexical:
        return (), ((child, 0),), ()
    return ((child, 0),), ((child, 1),), ((child, 2),)


def _movers(phrase: Phrase, child: int) -> list[Mover]:
    return [(features, ((child, 3 + n),)) for n, features in enumerate(phrase.movers)]


def _result(features: Features, own: list[Component], movers: list[Mover]) -> Result | None:
    """None if the result is stuck. The Shortest Move Constraint forbids two movers that wait for
    the same licensor."""
    waiting = {left[0] for left, _ in movers}
    if not features or len(waiting) < len(movers) or any(f.kind != LICENSEE for f in waiting):
        return None
    movers = sorted(movers)
    phrase = Phrase(False, features, tuple(left for left, _ in movers))
    return phrase, (*own, *(string for _, string in movers))


def merge(selector: Phrase, selected: Phrase) -> Result | None:
    """A word takes a complement, and a derived phrase a specifier, unless that goes on to move."""
    kind, to_check = selector.features[0].kind, selected.features[1:]
    specifier, head, complement = strings(selector, 0)
    before, lower, after = strings(selected, 1)
    if kind == HEAD_LEFT:
        head, lower = lower + head, ()
    elif kind == HEAD_RIGHT:
        head, lower = head + lower, ()
    elif kind == HOP_RIGHT:
        head, lower = (), lower + head
    elif kind == HOP_LEFT:
        head, lower = (), head + lower
    string, movers = before + lower + after, _movers(selector, 0) + _movers(selected, 1)
    if to_check:
        movers.append((to_check, string))
    elif selector.lexical:
        complement = string
    elif kind == SELECT:
        specifier = string + specifier
    else:
        return None  # no head moves out of a specifier, nor an affix into one
    return _result(selector.features[1:], [specifier, head, complement], movers)


def move(phrase: Phrase) -> Result | None:
    """The mover that the head's licensor attracts becomes a specifier, unless it moves again."""
    specifier, head, complement = strings(phrase, 0)
    wanted, movers = (LICENSEE, phrase.features[0].name), _movers(phrase, 0)
    attracted = [mover for mover in movers if mover[0][0] == wanted]
    if not attracted:
        return None
    [(features, string)] = attracted
    movers.remove((features, string))
    if features[1:]:
        movers.append((features[1:], string))
    else:
        specifier = string + specifier
    return _result(phrase.features[1:], [specifier, head, complement], movers)


def adjoin(adjunct: Phrase, host: Phrase, how: Adjunction) -> Result | None:
    """The host keeps its features, and takes the adjunct at one of its edges."""
    if host.features[: len(how.host)] != how.host:
        return None
    string = sum(strings(adjunct, 0), ())
    specifier, head, complement = strings(host, 1)
    if how.on_left:
        specifier = string + specifier
    else:
        complement = complement + string
    movers = _movers(adjunct, 0) + _movers(host, 1)
    return _result(host.features, [specifier, head, complement], movers)
