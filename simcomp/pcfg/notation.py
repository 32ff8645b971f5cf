"""Grammars as text, in NLTK's notation or in that of Hale's slides."""

import re
from collections.abc import Iterator
from pathlib import Path

from simcomp.core.files import read_text
from simcomp.errors import InputError
from simcomp.pcfg.grammar import MAX_RULES, Grammar
from simcomp.pcfg.lookalikes import resolve_words
from simcomp.pcfg.rules import Rule, Symbol, Word

ARROW = r"(?:-{1,3}>|→|⟶|–>|—>|=>)"
DECIMAL = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
NUMBER = rf"{DECIMAL}(?:/0*[1-9]\d*)?"
QUOTED = r"""(?:'\S+?'|"\S+?"|‘\S+?’|“\S+?”|'[^']+'|"[^"]+")(?=[\s\[|]|$)"""
WEIGHT = rf"\[\s*(?P<weight>{NUMBER})\s*\]"

START = re.compile(r"%\s*start\s+(\S+)\s*(?:#.*)?")
COMMENT = re.compile(rf"#(?!\s*{ARROW}.*\]$)")  # but # is also a Penn tag
NLTK_RULE = re.compile(rf"(\S+(?=\s+{ARROW}\s)|\S+?)\s*{ARROW}(.*)")
SLIDE_RULE = re.compile(rf"({NUMBER})\s+{NLTK_RULE.pattern}")
NLTK_TOKEN = re.compile(rf"{WEIGHT}|(?P<word>{QUOTED})|(?P<bare>\||\S+?(?=\[\s*[-+.\d]|\s|$))")
SLIDE_TOKEN = re.compile(rf"(?P<word>{QUOTED})|#.*|(?P<bare>\S+)")
EMPTY = "ε"


def _joined(parts: list[str]) -> str:
    return " ".join(part.removesuffix("\\") for part in parts)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines, joined where one ends in a backslash or the next starts with a bar."""
    first, parts = 0, list[str]()
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line or COMMENT.match(line):
            continue
        if parts and not (parts[-1].endswith("\\") or line.startswith("|")):
            yield first, _joined(parts)
            parts = []
        first = first if parts else number
        parts.append(line)
    if parts:
        yield first, _joined(parts)


def _weight(text: str) -> float:
    numerator, _, denominator = text.partition("/")
    return float(numerator) / float(denominator or 1)


def _symbols(token: re.Match[str]) -> list[Symbol]:
    if quoted := token["word"]:
        if len(quoted.split()) > 1:
            raise InputError(f"the word {quoted} has a space in it. Quote each word by itself.")
        return [Word(quoted[1:-1])]
    if re.fullmatch(ARROW, token["bare"] or ""):
        raise InputError("two arrows. Write one rule on each line.")
    return [token["bare"]] if token["bare"] not in (None, EMPTY) else []


def _nltk_rules(line: str) -> Iterator[Rule]:
    """NP -> DT N [0.8] | 'John' [0.2]"""
    if not (match := NLTK_RULE.fullmatch(line)):
        raise InputError(f"not a rule: {line[:40]!r}. Write it like S -> NP VP [1.0].")
    body: list[Symbol] | None = []  # None between a weight and the next bar
    for token in NLTK_TOKEN.finditer(match[2]):
        if body is None:
            if token[0].startswith("#"):
                return
            if token[0] != "|":
                raise InputError(f"{token[0]} follows a weight. Put | between alternatives.")
            body = []
        elif token["weight"]:
            yield Rule(match[1], tuple(body), _weight(token["weight"]))
            body = None
        elif token[0] == "|":
            break
        else:
            body += _symbols(token)
    if body is not None:
        raise InputError("each alternative needs a weight at its end, written like [0.5].")


def _slide_rules(line: str) -> Iterator[Rule]:
    """0.25 VP → V[SUBCAT2] NP"""
    if not (match := SLIDE_RULE.fullmatch(line)):
        raise InputError(f"not a rule: {line[:40]!r}. Write it like 0.5 S → NP VP.")
    body = [symbol for token in SLIDE_TOKEN.finditer(match[3]) for symbol in _symbols(token)]
    if "|" in body:
        raise InputError("give each alternative its own line and weight, or quote the word '|'.")
    yield Rule(match[2], tuple(body), _weight(match[1]))


def parse_grammar(text: str, source: str = "grammar") -> Grammar:
    """The first rule decides the notation: in the slides', its weight comes first."""
    rules: list[Rule] = []
    lines: list[int] = []
    start, slides = None, False
    for number, line in _lines(text):
        if directive := START.fullmatch(line):
            start = directive[1]
            continue
        slides = slides if rules else bool(re.match(r"[-+.\d]\S*\s+(?![-=–—→⟶])", line))
        try:
            rules += _slide_rules(line) if slides else _nltk_rules(line)
        except InputError as error:
            raise InputError(f"{source}, line {number}: {error}") from None
        lines += [number] * (len(rules) - len(lines))
        if len(rules) > MAX_RULES:
            raise InputError(f"{source}: the limit is {MAX_RULES:,} rules. Prune some.")
    if slides:
        rules = resolve_words(rules, lambda row: f"{source}, line {lines[row]}")
    try:
        return Grammar(rules, start)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def read_grammar(path: str | Path) -> Grammar:
    return parse_grammar(read_text(path), str(path))
