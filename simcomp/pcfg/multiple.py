"""A PCFG is an MCFG in which every category has one component."""

from simcomp.core.arrays import Floats
from simcomp.grammars.chart import Prefix
from simcomp.grammars.mcfg.grammar import MCFG
from simcomp.grammars.mcfg.parser import MCFGParser
from simcomp.grammars.mcfg.productions import Production
from simcomp.pcfg.grammar import MAX_CATEGORIES, Grammar
from simcomp.pcfg.parser import Parser
from simcomp.pcfg.rules import Rule, Word


def _rule(production: Production) -> Rule:
    [pieces] = production.components
    body = (Word(p) if isinstance(p, str) else production.children[p[0]] for p in pieces)
    return Rule(production.head, tuple(body), production.weight)


def is_context_free(grammar: MCFG) -> bool:
    """Whether a `Grammar` can have the same derivations, one to one."""
    if any(len(production.components) > 1 for production in grammar.rules):
        return False
    distinct = {(rule.head, rule.body) for rule in map(_rule, grammar.rules)}
    return len(distinct) == len(grammar.rules) and len(grammar.entropies()) <= MAX_CATEGORIES


def as_grammar(grammar: MCFG) -> Grammar:
    """The PCFG of an MCFG that `is_context_free`."""
    return Grammar(map(_rule, grammar.rules), grammar.start)


class ContextFreeParser(MCFGParser):
    """Reads an MCFG that `is_context_free` with the PCFG's chart, which is compiled."""

    def __init__(self, grammar: MCFG, name: str = "grammar") -> None:
        super().__init__(grammar, name)
        self._parser = Parser(as_grammar(grammar))

    def _plan(self, lengths: list[int]) -> None:
        self._parser._plan(lengths)

    def _prefixes(self, words: list[int], end: bool) -> list[Prefix]:
        return self._parser._prefixes(words, end)

    def _following(self, words: list[int]) -> Floats:
        return self._parser._following(words)
