"""Estimating a grammar from trees."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Literal, get_args

from simcomp.core.defaults import defaults
from simcomp.core.memory import without_collection
from simcomp.errors import InputError
from simcomp.pcfg.grammar import Grammar
from simcomp.pcfg.rules import Rule, Word
from simcomp.pcfg.smoothing import Counts, Leaves, markovise, new_counts, open_lexicon
from simcomp.pcfg.treebank import Node, from_nltk

Parents = Literal["none", "phrases", "tags"]
DEFAULTS = defaults("treebank")


def _count(trees: Iterable[Node], parents: Parents) -> tuple[str | None, Counts, Leaves]:
    """The root, and how often each phrase has each list of children, and each tag each word."""
    root, phrases = None, new_counts()
    leaves: Leaves = Counter()
    tagged: list[tuple[str, str, str]] = []  # the leaves of one tree
    mark_phrases, mark_tags = parents != "none", parents == "tags"

    def visit(category: str, label: str, children: list[Node]) -> None:
        rules = phrases[category]  # before its children's, so that the root's come first
        body = []
        for child, below in children:
            if isinstance(below, str):
                marked = f"{child}^{label}" if mark_tags else child
                tagged.append((marked, child, below))
            else:
                marked = f"{child}^{label}" if mark_phrases else child
                visit(marked, child, below)
            body.append(marked)
        rules[tuple(body)] += 1

    for label, below in trees:
        root = root or label
        if isinstance(below, str):
            tagged.append((label, label, below))
        else:
            visit(label, label, below)
        leaves.update(tagged)
        tagged.clear()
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
    return grammar_of(map(from_nltk, trees), smooth, parents)


@without_collection()
def grammar_of(trees: Iterable[Node], smooth: bool, parents: Parents) -> Grammar:
    """`induce_grammar` for the trees that `each_tree` gives."""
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
