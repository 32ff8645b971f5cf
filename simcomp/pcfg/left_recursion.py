"""Turning left recursion into right recursion, as on Hale's slides."""

from itertools import count

import numpy as np
from scipy.sparse.csgraph import connected_components

from simcomp.grammars.linear import matrix
from simcomp.pcfg.grammar import Grammar
from simcomp.pcfg.rules import Rule, Word, branching_of, by_head


# With q = Σ r over the rules A → Aα [r]:
#   A → β [p]   gives   A → β [p]          and   A → βZ [p·q/(1−q)]
#   A → Aα [r]  gives   Z → α [r(1−q)/q]   and   Z → αZ [r]
def remove_left_recursion(grammar: Grammar) -> Grammar:
    """The grammar without rules A → Aα. Derivations map one to one, so no exact value changes."""
    groups = by_head(grammar.rules)
    fresh = (name for n in count() if (name := f"Z{n}") not in groups)
    rules, added = [], []
    for head, own in groups.items():
        recursive = [rule for rule in own if rule.body[:1] == (head,)]
        others = [rule for rule in own if rule.body[:1] != (head,)]
        rules += others
        if recursive:
            z = next(fresh)
            odds = sum(r.weight for r in recursive) / sum(r.weight for r in others)  # q/(1−q)
            rules += [Rule(head, (*body, z), p * odds) for _, body, p in others]
            added += [Rule(z, body[1:], r / odds) for _, body, r in recursive]
            added += [Rule(z, (*body[1:], z), r) for _, body, r in recursive]
    return Grammar(rules + added, grammar.start)


def left_recursive(grammar: Grammar) -> list[str]:
    """The categories that can start with themselves, at any depth and behind empty sisters."""
    wordless = [r for r in grammar.rules if not any(isinstance(s, Word) for s in r.body)]
    nullable = branching_of(wordless).grounded()
    index = {name: number for number, name in enumerate(grammar.entropies())}
    edges = []
    for head, body, _ in grammar.rules:
        for symbol in body:
            if isinstance(symbol, str):
                edges.append((index[head], index[symbol]))
            if symbol not in nullable:
                break
    parent, child = np.array(edges, int).reshape(-1, 2).T
    corners = matrix(parent, child, np.ones(len(edges)), len(index))
    _, group = connected_components(corners, connection="strong")
    cyclic = set(parent[group[parent] == group[child]])
    return [name for name, number in index.items() if number in cyclic]
