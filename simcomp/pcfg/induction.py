"""Estimating a grammar from trees."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Literal, get_args

from simcomp.core.defaults import defaults
from simcomp.errors import InputError
from simcomp.pcfg.grammar import Grammar
from simcomp.pcfg.rules import Rule, Word
from simcomp.pcfg.smoothing import Counts, Leaves, markovise, new_counts, open_lexicon

Parents = Literal["none", "phrases", "tags"]
DEFAULTS = defaults("treebank")


def _count(trees: Iterable[Any], parents: Parents) -> tuple[str | None, Counts, Leaves]:
    """The root, and how often each phrase has each list of children, and each tag each word."""
    root, phrases = None, new_counts()
    leaves: Leaves = Counter()

    def visit(node: Any, parent: str | None) -> str:
        category = label = node.label()
        is_tag = isinstance(node[0], str)
        if parent and (parents == "tags" or (parents == "phrases" and not is_tag)):
            category = f"{label}^{parent}"
        if is_tag:
            leaves[category, label, node[0]] += 1
        else:
            rules = phrases[category]  # before its children's, so that the root's come first
            rules[tuple([visit(child, label) for child in node])] += 1
        return category

    for tree in trees:
        top = visit(tree, None)
        root = root or top
    return root, phrases, leaves


def induce_grammar(
    trees: Iterable[Any],
    *,
    smooth: bool = DEFAULTS["smooth"],
    parents: Parents = DEFAULTS["parents"],
) -> Grammar:
    """The grammar whose weights are the relative frequencies of the rules in some trees.

    Args:
        trees: NLTK trees with a common root, such as `read_trees` gives.
        smooth: Also allow unknown words, unseen tags for rare words, and sequences of children
            that no tree shows.
        parents: Which categories are told apart by their parent's, as NP^S is from NP^VP:
            `none`, `phrases`, or `tags` as well as phrases.
    """
    if parents not in get_args(Parents):
        raise InputError(f"parents={parents}: it should be 'none', 'phrases' or 'tags'.")
    if not isinstance(smooth, bool):
        raise InputError(f"smooth={smooth}: it should be true or false.")
    root, counts, leaves = _count(trees, parents)
    if smooth and leaves:
        counts = markovise(counts)
        leaves = open_lexicon(counts, leaves)
    for (category, _, word), count in leaves.items():
        counts[category][(Word(word),)] += count
    rules = []
    for head, bodies in counts.items():
        total = sum(bodies.values())
        rules += [Rule(head, body, count / total) for body, count in bodies.items()]
    return Grammar(rules, root)
