"""Grammars as text: lines, comments and the start symbol. `dialects` reads each rule."""

import re
from collections.abc import Iterator
from pathlib import Path

from simcomp.core.files import read_text
from simcomp.errors import InputError
from simcomp.pcfg.dialects import ARROW, PRINTED, Dialect, dialect_of
from simcomp.pcfg.grammar import MAX_RULES, Grammar
from simcomp.pcfg.lookalikes import resolve_words
from simcomp.pcfg.rules import Rule

START = re.compile(r"%\s*start\s+(\S+)\s*(?:#.*)?")
NLTK_HEADER = re.compile(r"Grammar with \d+ productions \(start state = (\S+)\)")
GENLM_FRAME = ("Grammar {", "}")
COMMENT = re.compile(rf"#(?!(?:\^\S+)?\s*{ARROW}.*(?:\]|\]\s*:\s*\S+)$)")  # but # is a Penn tag too
BRACKETED_COMMENT = re.compile(r"(?<!\S)\(\*(?:(?!\(\*).)*?\*\)", re.DOTALL)
# Penn's tag for a closing quote is ''. Without rules, it is the empty string.
EMPTY_STRINGS = ("''", '""', "‘’", "“”")


def _joined(parts: list[str]) -> str:
    return " ".join(part.removesuffix("\\") for part in parts)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines, joined where one ends in a backslash or the next starts with a bar."""
    if "(*" in text:
        text = BRACKETED_COMMENT.sub(lambda comment: " " + "\n" * comment[0].count("\n"), text)
    first, parts = 0, list[str]()
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line or COMMENT.match(line) or line in GENLM_FRAME:
            continue
        if parts and not (parts[-1].endswith("\\") or line.startswith("|")):
            yield first, _joined(parts)
            parts = []
        if not parts:
            first = number
        parts.append(line)
    if parts:
        yield first, _joined(parts)


def _without_empty_strings(rules: list[Rule], heads: set[str]) -> list[Rule]:
    empty = set(EMPTY_STRINGS) - heads
    return [
        rule
        if empty.isdisjoint(rule.body)
        else rule._replace(body=tuple(symbol for symbol in rule.body if symbol not in empty))
        for rule in rules
    ]


def parse_grammar(text: str, source: str = "grammar") -> Grammar:
    """The grammar written in `text`, in the notation of NLTK, Hale's slides, genlm or Earleyx.

    The first rule decides which. Messages call the text `source`.
    """
    rules: list[Rule] = []
    lines: list[int] = []  # of each rule
    start: str | None = None
    dialect: Dialect | None = None
    for number, line in _lines(text):
        if directive := START.fullmatch(line):
            start = directive[1]
        elif header := NLTK_HEADER.fullmatch(line):
            start, dialect = header[1], PRINTED
        else:
            dialect = dialect or dialect_of(line)
            try:
                own = list(dialect.read(line))
            except InputError as error:
                raise InputError(f"{source}, line {number}: {error}") from None
            rules += own
            lines += [number] * len(own)
        if len(rules) > MAX_RULES:
            raise InputError(f"{source}: the limit is {MAX_RULES:,} rules. Prune some.")
    heads = {rule.head for rule in rules}
    rules = _without_empty_strings(rules, heads)
    if dialect and not start and dialect.start in heads:
        start = dialect.start
    if dialect and dialect.bare_words:
        rules = resolve_words(rules, start, lambda row: f"{source}, line {lines[row]}")
    try:
        return Grammar(rules, start)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def read_grammar(path: str | Path) -> Grammar:
    """The grammar in a file, as `parse_grammar` reads it."""
    return parse_grammar(read_text(path), str(path))
