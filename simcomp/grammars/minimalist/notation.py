"""Lexicons as text: as in textbooks, or as the Prolog terms that CCPC has. Nothing is run.

who :: =N D -wh        [who]::[='N','D',-wh].
A >> N                 ['A']>>['N'].
start C                startCategory('C').
"""

import re
from collections.abc import Iterator

from simcomp.core.spelling import composed
from simcomp.errors import InputError
from simcomp.grammars.minimalist.lexicon import CATEGORY, Adjunction, Entry, Lexicon, feature

MAX_ENTRIES = 100_000
MAX_FEATURES = 30  # of one entry
EMPTY = ("ε", "ϵ", "∅", '""', "''", "[]")

QUOTED = r"'(?:[^'\\\n]|\\.|'')*'"
PROLOG_COMMENT = re.compile(rf"({QUOTED})|%[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
PROLOG_TERM = re.compile(rf"(?=\S)(?:{QUOTED}|[^.])*\.?")  # up to a full stop outside quotes
PROLOG_LIST = rf"\[((?:{QUOTED}|[^\]'])*)\]"
PROLOG_STATEMENT = re.compile(rf"{PROLOG_LIST}\s*(::|>>|<<)\s*{PROLOG_LIST}\s*\.")
PROLOG_START = re.compile(rf"startCategory\(\s*({QUOTED}|[^\s)']+)\s*\)\s*\.")
PROLOG_MEMBER = re.compile(rf"(?:{QUOTED}|[^,'])+")
TEXTBOOK_COMMENT = re.compile(r"(?<!\S)(#|//|%(?!\s*start\s+\S+\s*$)).*")
TEXTBOOK_START = re.compile(r"%?\s*start\s*[:\s]\s*(?!:)(.+)", re.IGNORECASE)

Statement = tuple[int, list[str], str, list[str]]  # its line, and two lists around an operator
UNREADABLE = "?"  # as an operator, it stands between what was written and an example


def _unquoted(text: str) -> str:
    def bare(atom: re.Match[str]) -> str:
        return re.sub(r"\\(.)|'(')", r"\1\2", atom[0][1:-1]) if atom[0][0] == "'" else ""

    return re.sub(rf"{QUOTED}|\s", bare, text)


def _members(prolog_list: str) -> list[str]:
    return [_unquoted(member) for member in PROLOG_MEMBER.findall(prolog_list.strip())]


def _prolog(text: str) -> Iterator[Statement]:
    text = PROLOG_COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    line, counted = 1, 0  # the line at that place in the text
    for match in PROLOG_TERM.finditer(text):
        line += text.count("\n", counted, match.start())
        counted, term = match.start(), match[0].strip()
        if statement := PROLOG_STATEMENT.fullmatch(term):
            yield line, _members(statement[1]), statement[2], _members(statement[3])
        elif start := PROLOG_START.fullmatch(term):
            yield line, [], "start", [_unquoted(start[1])]
        elif not term.startswith((":-", "showParse")):  # these are for Prolog itself
            yield line, [term], UNREADABLE, ["[who]::[='N','D',-wh]. with its full stop"]


def _textbook(text: str) -> Iterator[Statement]:
    for number, written in enumerate(text.splitlines(), 1):
        line = TEXTBOOK_COMMENT.sub("", written).strip()
        if len(parts := re.split(r"(::|∷|>>|<<)", line)) == 3:
            left = [word for word in parts[0].split() if word not in EMPTY]
            yield number, left, parts[1].replace("∷", "::"), parts[2].replace(",", " ").split()
        elif start := TEXTBOOK_START.fullmatch(line):
            yield number, [], "start", start[1].replace(",", " ").split()
        elif line:
            yield number, [line], UNREADABLE, ["who :: =N D -wh"]


def _add(lexicon: Lexicon, statement: Statement) -> None:
    line, left, operator, right = statement
    if operator == UNREADABLE:
        raise InputError(f"not an entry: {left[0][:40]!r}. Write it like {right[0]}.")
    if len(lexicon.entries) + len(lexicon.adjunctions) >= MAX_ENTRIES:
        raise InputError(f"the limit is {MAX_ENTRIES:,} entries. Prune some.")
    if max(len(left), len(right)) > MAX_FEATURES:
        raise InputError(f"the limit is {MAX_FEATURES} features or words in an entry. Split it.")
    features = tuple(map(feature, right))
    if operator == "start":
        lexicon.starts.extend(own.name for own in features)
    elif operator == "::":
        if not features:
            raise InputError("an entry needs features, such as :: =N D.")
        lexicon.entries.append(Entry(tuple(" ".join(left).split()), features, line))
    else:
        first = tuple(map(feature, left))
        if not (first and features and first[0].kind == features[0].kind == CATEGORY):
            raise InputError(f"{operator} needs a category on each side, such as A >> N or V << P.")
        adjunct, host = (first, features) if operator == ">>" else (features, first)
        lexicon.adjunctions.append(Adjunction(adjunct, host, operator == ">>", line))


def is_lexicon(text: str) -> bool:
    """Whether a grammar's text has entries such as `word :: features`, and no rules."""
    return bool(re.search("::|∷", text)) and not re.search(r"(?m)^[^%#\n]*(->|→)", text)


def parse_lexicon(text: str, source: str = "lexicon") -> Lexicon:
    """A lexicon in either notation; `source` names its file. By default a sentence is a C or c."""
    lexicon = Lexicon([], [], [], source)
    is_prolog = re.search(r"(?m)^[^%#\n]*\]\s*::\s*\[", text)
    for statement in (_prolog if is_prolog else _textbook)(composed(text)):
        try:
            _add(lexicon, statement)
        except InputError as error:
            raise InputError(f"{source}, line {statement[0]}: {error}") from None
    if not lexicon.entries:
        raise InputError(f"{source}: no entries. Write one on each line, such as who :: =N D -wh.")
    if lexicon.starts:
        return lexicon
    features = {own for entry in lexicon.entries for own in entry.features}
    if not (starts := [name for name in "Cc" if (CATEGORY, name) in features]):
        example = "startCategory(t)." if is_prolog else "start T"
        raise InputError(f"{source}: name the category of a sentence, in a line such as {example}")
    return lexicon._replace(starts=starts[:1])
