"""All phrases that a lexicon can build, from its words up."""

from collections import defaultdict
from collections.abc import Iterator

from simcomp.errors import InputError
from simcomp.grammars.mcfg.grammar import START
from simcomp.grammars.mcfg.productions import Production
from simcomp.grammars.messages import at_lines, listing
from simcomp.grammars.minimalist.lexicon import CATEGORY, LICENSOR, SELECTORS, Feature, Lexicon
from simcomp.grammars.minimalist.operations import Phrase, Result, adjoin, merge, move, strings

MAX_STEPS = 600_000  # over twice what CCPC's largest lexicon takes


class Shelf:
    """Phrases by the licensees that their movers wait for, since no two may wait for the same."""

    def __init__(self) -> None:
        self._groups = defaultdict[frozenset[Feature], list[Phrase]](list)

    def add(self, phrase: Phrase) -> None:
        """Put a phrase on the shelf."""
        self._groups[phrase.waiting].append(phrase)

    def partners(self, phrase: Phrase) -> Iterator[Phrase]:
        """Those whose movers do not clash with the movers of `phrase`."""
        own = phrase.waiting
        for waiting, phrases in self._groups.items():
            if own.isdisjoint(waiting):
                yield from phrases


class Closure:
    """`rules` has a production for each step that the lexicon allows.

    A pair of phrases is tried when the later of them is taken up.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.rules: dict[object, Production] = {}
        self._phrases: list[Phrase] = []
        self._names: dict[Phrase, str] = {}
        self._lines: dict[Phrase, tuple[int, ...]] = {}  # of an entry that heads the phrase
        self._selectors = defaultdict[str, Shelf](Shelf)  # by the category that they select
        self._complete = defaultdict[str, Shelf](Shelf)  # by their category
        self._adjunctions = defaultdict(list)  # by the category of the adjunct, and of the host
        self._steps = 0
        for how in lexicon.adjunctions:
            for name in {how.adjunct[0].name, how.host[0].name}:
                self._adjunctions[name].append(how)
        for words, features, line in lexicon.entries:
            self._add((Phrase(True, features), (words,)), (), (line,))
        for phrase in self._phrases:  # which grows meanwhile
            self._take_up(phrase)

    def _add(
        self, result: Result | None, parts: tuple[Phrase, ...], lines: tuple[int, ...]
    ) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            self._refuse_size()
        if result is None:
            return
        phrase, components = result
        if (name := self._names.get(phrase)) is None:
            name = self._names[phrase] = str(phrase)
            self._lines[phrase] = lines
            self._phrases.append(phrase)
        children = tuple([self._names[part] for part in parts])
        rule = Production(name, children, components, 1.0, lines)
        self.rules.setdefault(rule.unweighted, rule)

    def _refuse_size(self) -> None:
        licensees = max(self._phrases, key=lambda phrase: len(phrase.movers)).waiting
        lines = [own.line for own in self.lexicon.entries if licensees & set(own.features)]
        cause = f"; {listing(sorted(map(str, licensees)))} can wait at once ({at_lines(lines)})"
        raise InputError(
            f"{self.lexicon.source} allows over {MAX_STEPS:,} kinds of step, which is the limit"
            f"{cause if lines else ''}. Use fewer kinds of movers."
        )

    def _take_up(self, phrase: Phrase) -> None:
        kind, name = phrase.features[0]
        if kind == LICENSOR:
            self._add(move(phrase), (phrase,), self._lines[phrase])
        elif kind in SELECTORS:
            self._selectors[name].add(phrase)
            for selected in self._complete[name].partners(phrase):
                self._add(merge(phrase, selected), (phrase, selected), self._lines[phrase])
        elif kind == CATEGORY:
            self._complete[name].add(phrase)
            for selector in self._selectors[name].partners(phrase):
                self._add(merge(selector, phrase), (selector, phrase), self._lines[selector])
            self._adjoin(phrase, name)
            if name in self.lexicon.starts and len(phrase.features) == 1 and not phrase.movers:
                sentence = sum(strings(phrase, 0), ())
                rule = Production(START, (self._names[phrase],), (sentence,))
                self.rules[rule.unweighted] = rule

    def _adjoin(self, phrase: Phrase, name: str) -> None:
        for how in self._adjunctions[name]:
            pairs = []
            if how.adjunct == phrase.features:
                hosts = self._complete[how.host[0].name].partners(phrase)
                pairs += [(phrase, host) for host in hosts]
            if how.host[0].name == name:
                adjuncts = self._complete[how.adjunct[0].name].partners(phrase)
                pairs += [(own, phrase) for own in adjuncts if own.features == how.adjunct]
            for pair in pairs:
                self._add(adjoin(*pair, how), pair, (how.line,))
