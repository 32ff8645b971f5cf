"""Estimating a grammar from trees."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from simcomp.pcfg.grammar import Grammar
from simcomp.pcfg.rules import Rule, Symbol, Word
from simcomp.pcfg.unknown import UNKNOWN, word_class

if TYPE_CHECKING:
    from nltk import Tree

RARE = 2  # a word seen this often or less is evidence about unseen words
SMOOTHING = 0.5  # the count that a context or a rare word shares out among what it has not had

Counts = defaultdict[str, defaultdict[tuple[Symbol, ...], float]]


def _counts() -> Counts:
    return defaultdict(lambda: defaultdict(float))


def _markovise(phrases: Counts) -> Counts:
    """Choose each child, and whether it is the last, given its parent and the sister before it.

    VP → V NP PP becomes VP → V VP<V>, VP<V> → NP VP<NP> and VP<NP> → PP. Each VP<…> backs off
    to all the later children of VPs.
    """
    chain, later, parent = _counts(), _counts(), {}
    for head, bodies in phrases.items():
        for body, count in bodies.items():
            states = [head, *(f"{head}<{child}>" for child in body[:-1])]
            for i, child in enumerate(body):
                step = (child, *states[i + 1 : i + 2])
                chain[states[i]][step] += count
                if i:
                    later[head][step] += count
                    parent[states[i]] = head
    for state, head in parent.items():
        total = sum(later[head].values())
        for step, count in later[head].items():
            chain[state][step] += SMOOTHING * count / total
    return chain


def _open_lexicon(counts: Counts, tagged: Counter[tuple[str, str]]) -> None:
    """Rare words also count for their class, and may take any tag that their class has."""
    seen = Counter(word for _, word in tagged.elements())
    most = max(RARE, min(seen.values()))
    tags: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (tag, word), count in tagged.items():
        if seen[word] <= most:
            tags[word_class(word)][tag] += count
            counts[tag][(Word(word_class(word)),)] += count / seen[word]
            counts[tag][(Word(UNKNOWN),)] += count / len(seen)
    for word in (word for word, count in seen.items() if count <= most):
        total = (own := tags[word_class(word)]).total()
        for tag, count in own.items():
            counts[tag][(Word(word),)] += SMOOTHING * count / total


def induce_grammar(trees: Iterable["Tree"], *, smooth: bool = True) -> Grammar:
    """Relative frequencies of the rules in trees with a common root. A smooth grammar also has
    classes for unknown words, and sequences of children that no tree shows."""
    counts, tagged = _counts(), Counter[tuple[str, str]]()
    for tree in trees:
        for node in tree.subtrees():
            if isinstance(node[0], str):
                tagged[node.label(), node[0]] += 1
            else:
                counts[node.label()][tuple(child.label() for child in node)] += 1
    counts = _markovise(counts) if smooth else counts
    for (tag, word), count in tagged.items():
        counts[tag][(Word(word),)] += count
    if smooth and tagged:
        _open_lexicon(counts, tagged)
    totals = {head: sum(own.values()) for head, own in counts.items()}
    return Grammar(
        Rule(head, body, count / totals[head])
        for head, own in counts.items()
        for body, count in own.items()
    )
