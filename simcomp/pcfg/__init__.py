"""Hale's entropy reduction under a probabilistic context-free grammar.

`simcomp.pcfg.treebank.read_trees` is not imported here, since NLTK takes a second to load.
"""

from simcomp.pcfg.grammar import Grammar
from simcomp.pcfg.induction import induce_grammar
from simcomp.pcfg.left_recursion import remove_left_recursion
from simcomp.pcfg.notation import parse_grammar, read_grammar
from simcomp.pcfg.parser import Parser
from simcomp.pcfg.rules import Rule, Word

__all__ = [
    "Grammar",
    "Parser",
    "Rule",
    "Word",
    "induce_grammar",
    "parse_grammar",
    "read_grammar",
    "remove_left_recursion",
]
