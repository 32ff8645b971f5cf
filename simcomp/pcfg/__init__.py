"""Hale's entropy reduction under a probabilistic context-free grammar."""

from simcomp.pcfg.grammar import Grammar
from simcomp.pcfg.induction import induce_grammar
from simcomp.pcfg.left_recursion import remove_left_recursion
from simcomp.pcfg.notation import parse_grammar, read_grammar
from simcomp.pcfg.parser import Parser
from simcomp.pcfg.rules import Rule, Word
from simcomp.pcfg.treebank import read_trees

__all__ = [
    "Grammar",
    "Parser",
    "Rule",
    "Word",
    "induce_grammar",
    "parse_grammar",
    "read_grammar",
    "read_trees",
    "remove_left_recursion",
]
