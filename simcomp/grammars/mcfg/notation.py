"""MCFGs as text, in CCPC's notation. A rule without brackets is context-free.

1 / 3 A --> B C [0,0;1,0][0,1;1,1]    (* a comment *)
2 / 3 B --> "word"
"""

import re
from collections.abc import Iterator

from simcomp.core.spelling import composed
from simcomp.errors import InputError
from simcomp.grammars.mcfg.grammar import MAX_RULES, START, refuse_malformed
from simcomp.grammars.mcfg.productions import (
    Component,
    Piece,
    Production,
    Productions,
    context_free,
)

NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
ARROW = r"(?:--?>|→)"
QUOTED = r""""[^"\n]*"|'[^'\n]*'|“[^”\n]*”|‘[^’\n]*’"""
PIECE = re.compile(rf"(\d{{1,9}})\s*,\s*(\d{{1,9}})|({QUOTED})")
BRACKET = rf"\[\s*(?:(?:\d+\s*,\s*\d+|{QUOTED})\s*(?:;\s*|(?=\])))*\]"

# A quoted word comes first in the pattern, since a comment cannot start inside one.
COMMENT = re.compile(rf"(?<![^\s\[;|])({QUOTED})|\(\*(?:(?!\(\*).)*?\*\)|(?<!\S)#[^\n]*", re.DOTALL)
DIRECTIVE = re.compile(r"%\s*start\s+(\S+)")
RULE = re.compile(
    rf"(?:(?P<count>-?{NUMBER})(?:\s*/\s*(?P<total>{NUMBER}))?\s+)?"
    rf"(?P<head>\S+(?=\s+{ARROW})|\S+?)\s*{ARROW}(?P<body>.*)"
)
TOKEN = re.compile(
    rf"(?P<bracket>{BRACKET})|(?P<word>{QUOTED})|(?P<name>\||\S+?(?=\[\s*\d+\s*,|[\s|]|$))"
)
WEIGHT = re.compile(
    rf"^-?{NUMBER}(?:[:/]|\s+(?!{ARROW})\S)"  # before the head
    rf"|\[ *[-+]?{NUMBER}(?:/\d+)? *\]"  # in NLTK's brackets
    rf"|: *{NUMBER}$"  # after Earleyx's colon
)
RECIPE = re.compile(r"\s\[ *\d+ *, *\d+ *[;\]]")
EMPTY = "ε"


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines without comments. One that starts with a bar goes on from the one before."""
    bare = COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    head = ""
    for number, line in enumerate(map(str.strip, bare.splitlines()), 1):
        if line.startswith("|") and head:
            line = f"{head} -> {line[1:]}"
        if match := RULE.fullmatch(line):
            head = match["head"]
        if line:
            yield number, line


def _component(bracket: str) -> Component:
    pieces: list[Piece] = []
    for child, component, quoted in PIECE.findall(bracket):
        pieces += quoted[1:-1].split() if quoted else [(int(child), int(component))]
    return tuple(pieces)


def _production(head: str, tokens: list[re.Match[str]], weight: float) -> Production:
    components = tuple(_component(token[0]) for token in tokens if token["bracket"])
    body: list[tuple[str, bool]] = []
    for token in tokens:
        name = token["name"]
        if token["word"]:
            body += [(word, True) for word in token[0][1:-1].split()]
        elif name and (name[0] in "[\"'“‘" or re.fullmatch(ARROW, name)):
            raise InputError(f"cannot read {name[:40]}. Write a rule like A --> B C [0,0;1,0].")
        elif name and name != EMPTY:
            body.append((name, False))
    if not components:
        return context_free(head, body, weight)
    if any(is_word for _, is_word in body):
        raise InputError('a word stands among the children. Put it in a bracket: [0,0;"word"].')
    return Production(head, tuple(name for name, _ in body), components, weight)


def _productions(rule: re.Match[str]) -> list[Production]:
    alternatives: list[list[re.Match[str]]] = [[]]
    for token in TOKEN.finditer(rule["body"]):
        if token[0] == "|":
            alternatives.append([])
        else:
            alternatives[-1].append(token)
    if rule["count"] and len(alternatives) > 1:
        raise InputError("give each alternative its own line and weight.")
    if float(rule["total"] or 1) == 0:
        raise InputError("the weight divides by zero. Correct it.")
    weight = float(rule["count"] or 1) / float(rule["total"] or 1)
    return [_production(rule["head"], tokens, weight) for tokens in alternatives]


def has_weights(text: str) -> bool:
    """Whether any rule of a grammar has a weight: before its head, as [0.5], or after a colon."""
    return any(WEIGHT.search(re.sub(QUOTED, "word", line)) for _, line in _lines(text))


def has_components(text: str) -> bool:
    """Whether any rule of a grammar has brackets such as [0,0;1,0]."""
    return any(RECIPE.search(line) for _, line in _lines(text))


def parse_productions(text: str, source: str = "grammar") -> Productions:
    """The rules of an MCFG or a CFG, with weights on all or on none; `source` names the file.

    The start symbol is that of a line `%start NAME`; or else, in CCPC's notation, S; or else
    the head of the first rule.
    """
    rules: list[Production] = []
    start, weighted = None, None
    for number, line in _lines(composed(text)):
        try:
            if directive := DIRECTIVE.fullmatch(line):
                start = directive[1]
                continue
            if not (rule := RULE.fullmatch(line)):
                raise InputError(f"not a rule: {line[:40]!r}. Write it like A --> B C [0,0;1,0].")
            if rules and weighted != bool(rule["count"]):
                raise InputError("only some rules have a weight. Give one to all, or to none.")
            weighted = bool(rule["count"])
            rules += [own._replace(lines=(number,)) for own in _productions(rule)]
            if len(rules) > MAX_RULES:
                raise InputError(f"the limit is {MAX_RULES:,} rules. Prune some.")
        except InputError as error:
            raise InputError(f"{source}, line {number}: {error}") from None
    if not weighted:  # a rule that is listed twice is still one rule
        rules = list({rule.unweighted: rule for rule in rules}.values())
    if not rules:
        raise InputError(f"{source}: no rules. Write one on each line: A --> B C [0,0;1,0].")
    if not start and any(rule.head == START for rule in rules):
        start = START if "-->" in text or has_components(text) else None
    given = Productions(rules, start or rules[0].head, source)
    refuse_malformed(given)
    return given
