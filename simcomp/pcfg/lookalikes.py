"""Telling words from mistyped categories where words are not quoted."""

import re
from collections.abc import Callable

from simcomp.errors import InputError, nearest
from simcomp.pcfg.rules import Rule, Word

# NP, VPraced, V[SUBCAT2], S_R, Z0, N′; not I, John or McCoy.
CATEGORY_SHAPE = re.compile(r"[A-Z]([A-Z\d_/^$+-].*|['′]+)|[B-HJ-Z]|.*[\[\]].*")


def _neighbours(name: str) -> set[str]:
    """Two names are a slip of the finger apart if these sets meet."""
    name = name.casefold()
    return {name} | {name[:i] + name[i + 1 :] for i in range(len(name)) if 2 < len(name) < 50}


def resolve_words(rules: list[Rule], where: Callable[[int], str]) -> list[Rule]:
    """Make a word of each symbol without rules, unless it looks like a category.

    It does if it has a category's shape, or is nearly the name of one and also is capitalised
    like it, stands beside a category, or would otherwise leave that one unused.
    """
    heads = {rule.head for rule in rules}
    unused = heads - {rules[0].head} - {symbol for rule in rules for symbol in rule.body}
    spelt_out = {rule.head for rule in rules if rule.body == (rule.head.lower(),)}  # TO → to
    near: dict[str, list[str]] = {}
    for head in heads - spelt_out:
        for key in _neighbours(head) if len(head) > 1 else ():
            near.setdefault(key, []).append(head)

    def mistyped(name: str, rule: Rule) -> bool:
        return bool(CATEGORY_SHAPE.fullmatch(name)) or any(
            (name[0].isupper() and head[0].isupper())
            or (
                (head.islower() or head.casefold() == name.casefold())
                and (head in unused or not heads.isdisjoint(rule.body))
            )
            for key in _neighbours(name)
            for head in near.get(key, ())
        )

    resolved = []
    for row, rule in enumerate(rules):
        bare = {s: Word(s) for s in rule.body if isinstance(s, str) and s not in heads}
        for name in bare:
            if mistyped(name, rule):
                raise InputError(
                    f"{where(row)}: {name} looks like a category but has no rules. If it is a "
                    f"word, write {Word(name)}.{nearest(name, heads)}"
                )
        body = tuple(bare.get(s, s) if isinstance(s, str) else s for s in rule.body)
        resolved.append(rule._replace(body=body))
    return resolved
