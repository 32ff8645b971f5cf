"""Weights for any grammar, from sentences with counts."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np
from scipy.sparse.csgraph import connected_components

from simcomp.core.arrays import Floats, Ints
from simcomp.core.memory import without_collection
from simcomp.errors import InputError, nearest
from simcomp.grammars.chart import shared_start
from simcomp.grammars.counts import Counted
from simcomp.grammars.inside import Edges, edge_uses, inside_weights, to_children
from simcomp.grammars.mcfg.earley import begin, walk
from simcomp.grammars.mcfg.forest import Forest, forest_below
from simcomp.grammars.mcfg.graph import Graph
from simcomp.grammars.mcfg.likeliest import Ranking
from simcomp.grammars.mcfg.nodes import Node
from simcomp.grammars.mcfg.productions import Production, Productions, useful, with_probabilities
from simcomp.grammars.messages import listing

Method = Literal["frequency", "em"]

EM_STEPS = 1000  # seconds for a corpus of dozens of sentences
CONVERGED = 1e-9  # no probability changes by more in a step
UNUSED = 1e-8  # EM only approaches zero: a rule with this share of the least count is dropped
NAMED = 5  # sentences in a remark


def _unknown_words(sentences: list[Counted], words: list[str]) -> dict[int, str]:
    """By its number, what is wrong with each sentence that has a token outside the `words`."""
    known, reasons = set(words), dict[int, str]()
    for number, sentence in enumerate(sentences):
        if unknown := [token for token in sentence.tokens if token not in known]:
            hint = nearest(unknown[0], words) if len(reasons) < NAMED else ""  # which is slow
            reasons[number] = f"'{unknown[0]}' is not in the grammar.{hint}".rstrip(".")
    return reasons


def _parse(given: Productions, sentences: list[Counted], words: list[str]) -> list[Node | str]:
    """For each sentence, the node of its derivations, or why it has none.

    In sorted order, each sentence finds its start among the positions of the one before.
    """
    index = {word: number for number, word in enumerate(words)}
    graph = Graph(given.rules, given.start, words)
    parsed = dict[int, Node | str](_unknown_words(sentences, words))
    positions, held = [begin(graph)], list[int]()
    for tokens, number in sorted((own.tokens, number) for number, own in enumerate(sentences)):
        if number in parsed:
            continue
        before, held = held, [index[token] for token in tokens]
        del positions[shared_start(before, held) + 1 :]
        if walk(graph, positions, held[len(positions) - 1 :]):
            parsed[number] = positions[-1].sentence or "it is unfinished"
        else:
            parsed[number] = f"'{tokens[len(positions) - 1]}' cannot be word {len(positions)}"
    return [parsed[number] for number in range(len(sentences))]


class Corpus(NamedTuple):
    """The derivations of all sentences, each sentence's node among them, and its count."""

    forest: Forest
    roots: Ints
    counts: Floats

    def inside(self, log_weights: Floats, scale: Floats) -> tuple[Edges, Floats]:
        """The weighted edges and the nodes' sums, where node X is measured in units of e^scale[X].

        With a scale near each node's sum, no sentence is too long for floating point.
        """
        _, head, left, right, origin = self.forest
        own = np.append(log_weights, 0)[origin]  # the last is for helpers
        edges = self.forest.weighted(np.exp(own + scale[left] + scale[right] - scale[head]))
        return edges, inside_weights(edges, len(scale))

    def uses(self, edges: Edges, inside: Floats, shares: Floats, rules: int) -> Floats:
        """How often each rule is used, if each sentence's derivations together count its share."""
        seeds = np.bincount(self.roots, shares / inside[self.roots], len(inside)).astype(float)
        uses = edge_uses(edges, inside, seeds)
        return np.bincount(self.forest.origin + 1, uses, rules + 1)[1:].astype(float)  # no helpers


def _endless(corpus: Corpus) -> list[int]:
    """The sentences with infinitely many derivations: those above a cycle."""
    forest, ones = corpus.forest, np.ones(len(corpus.forest.nodes))
    links = to_children(forest.weighted(np.ones(len(forest.head))), ones, ones)
    _, group = connected_components(links, connection="strong")
    above = (np.bincount(group)[group] > 1) | (links.diagonal() > 0)
    while (more := (links @ above > 0) & ~above).any():
        above |= more
    return np.flatnonzero(above[corpus.roots]).tolist()


# count(rule) = Σ over sentences, Σ over their derivations: the sentence's count · the rule's uses
def _frequencies(corpus: Corpus, sentences: list[Counted], rules: int) -> tuple[Floats, list[str]]:
    if endless := _endless(corpus):
        first = sentences[endless[0]]
        raise InputError(
            f"{first.source}, {first.place}: this sentence has infinitely many derivations, so "
            "they cannot each be counted. Use estimate=em."
        )
    edges, parses = corpus.inside(np.zeros(rules), np.zeros(len(corpus.forest.nodes)))
    numbers = parses[corpus.roots]
    uses = corpus.uses(edges, parses, corpus.counts * numbers, rules)
    pairs = zip(sentences, numbers, strict=True)
    ambiguous = [f"{own.place} ({number:,.6g})" for own, number in pairs if number > 1]
    if not ambiguous:
        return uses, []
    return uses, [
        f"{sentences[0].source}: {len(ambiguous):,} of {len(sentences):,} sentences are "
        f"ambiguous, with this many derivations: {listing(ambiguous, NAMED)}. Each derivation "
        "adds the whole count, as in CCPC; estimate=em shares it among them."
    ]


# count(rule) = Σ over sentences: the count · the rule's expected uses given the sentence; repeat
def _em(corpus: Corpus, rules: Sequence[Production]) -> tuple[Floats, list[str]]:
    _, heads = np.unique([rule.head for rule in rules], return_inverse=True)

    def normalised(counts: Floats) -> Floats:
        totals = np.bincount(heads, counts)[heads]
        return counts / np.where(totals > 0, totals, 1)

    forest = corpus.forest
    occurs = np.isin(np.arange(len(rules)), forest.origin)
    p = normalised(np.where(occurs, [rule.weight for rule in rules], 0))
    with np.errstate(divide="ignore"):
        cheapest = Ranking(forest, -np.log(np.append(p, 1))[forest.origin])
        scale = -np.array([cheapest.cost(node) for node in range(len(forest.nodes))])
        for _ in range(EM_STEPS):
            edges, inside = corpus.inside(np.log(p), scale)
            uses = corpus.uses(edges, inside, corpus.counts, len(rules))
            scale += np.log(inside, where=inside > 0, out=0 * inside)
            uses[uses < UNUSED * corpus.counts.min()] = 0
            before, p = p, normalised(uses)
            if abs(p - before).max() < CONVERGED:
                return uses, []
    change = abs(p - before).max()
    return uses, [f"EM stopped after {EM_STEPS:,} steps, with weights changing by {change:.1g}."]


def _derive(
    given: Productions, sentences: list[Counted], words: list[str]
) -> tuple[Corpus, list[Counted], list[str]]:
    """The corpus of the sentences that have derivations; those sentences; a remark on the rest."""
    kept, roots, failed = [], [], []
    for sentence, result in zip(sentences, _parse(given, sentences, words), strict=True):
        if isinstance(result, Node):
            kept.append(sentence)
            roots.append(result)
        else:
            failed.append(f"{sentence.place} ({result})")
    source, reasons = sentences[0].source, listing(failed, NAMED)
    if not kept:
        raise InputError(f"{given.source} derives none of the sentences in {source}: {reasons}.")
    forest, counts = forest_below(roots), np.array([sentence.times for sentence in kept])
    corpus = Corpus(forest, np.array([forest.nodes[root] for root in roots]), counts)
    if not failed:
        return corpus, kept, []
    remark = (
        f"{source}: {len(failed):,} of {len(sentences):,} sentences have no derivation, and "
        f"were left out: {reasons}."
    )
    return corpus, kept, [remark]


@without_collection()
def estimate(given: Productions, sentences: list[Counted], method: Method) -> Productions:
    """The productions that the sentences use, with probabilities as weights.

    With `frequency`, each derivation of a sentence adds its whole count. `em` shares the count by
    the derivations' probabilities, and starts from the given weights. The remarks name the
    sentences that are ambiguous or have no derivation.
    """
    if method not in get_args(Method):
        raise InputError(f"method={method}: it should be 'frequency' or 'em'.")
    sentences = [sentence for sentence in sentences if sentence.times > 0]
    if not sentences:
        raise InputError("the counts have no sentences. Give lines such as: 12 the boy sleeps")
    words = sorted({word for rule in given.rules for word in rule.words})
    heard = {token for sentence in sentences for token in sentence.tokens}
    usable = [rule for rule in given.rules if rule.weight > 0 and heard.issuperset(rule.words)]
    given = given._replace(rules=useful(usable, given.start))
    corpus, kept, left_out = _derive(given, sentences, words)
    if method == "em":
        uses, more = _em(corpus, given.rules)
    else:
        uses, more = _frequencies(corpus, kept, len(given.rules))
    if not np.isfinite(uses).all():
        raise InputError(f"{given.source}: the counts overflow. Leave out the longest sentences.")
    pairs = zip(given.rules, uses.tolist(), strict=True)
    rules = useful([rule._replace(weight=n) for rule, n in pairs if n > 0], given.start)
    remarks = *given.remarks, *left_out, *more
    return given._replace(rules=with_probabilities(rules), remarks=remarks)
