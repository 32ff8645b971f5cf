"""One line of rules, in each notation that a grammar may be written in."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from simcomp.errors import InputError
from simcomp.pcfg.rules import Rule, Symbol, Word

ARROW = r"(?:-{1,3}>|→|⟶|–>|—>|=>)"
ARROW_ALONE = re.compile(ARROW)
DECIMAL = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
NUMBER = rf"{DECIMAL}(?:/0*[1-9]\d*)?"
WEIGHT = rf"\[\s*(?P<weight>{NUMBER})\s*\]"
EMPTY = ("ε", "ϵ")

PLAIN_WORD = re.compile(r"""'[^'\s]+'|"[^"\s]+\"""")
ENDS = r"(?=[\s\[|]|$)"
# Words with no space between them, as in 'a''b'; or one word, which may hold quotes, as 'don't'.
TOUCHING = rf"(?P<words>(?:{PLAIN_WORD.pattern})+){ENDS}"
QUOTED = rf"""(?P<word>'\S+?'|"\S+?"|‘\S+?’|“\S+?”|'[^']+'|"[^"]+"){ENDS}"""
NOTHING = rf"""(?:''|""){ENDS}"""  # `notation` decides what it is
WORDS = rf"(?!{NOTHING})(?:{TOUCHING}|{QUOTED})"

NLTK_RULE = re.compile(rf"(\S+(?=\s+{ARROW}\s)|\S+?)\s*{ARROW}(.*)")
NLTK_TOKEN = re.compile(rf"{WEIGHT}|{WORDS}|(?P<bare>\||\S+?(?=\[\s*[-+.\d]|\s|$))")
SLIDE_RULE = re.compile(rf"({NUMBER})(?::\s*|\s+){NLTK_RULE.pattern}")
SLIDE_TOKEN = re.compile(rf"{WORDS}|#.*|(?P<bare>\S+)")
EARLEYX_RULE = re.compile(rf"(?:{DECIMAL}\s+)?(\S+?)\s*->\s*\[(.*)\]\s*:\s*({NUMBER})\s*(?:#.*)?")


class Dialect(NamedTuple):
    """A notation: how to `read` a line, whether words go unquoted, and its usual start symbol."""

    read: Callable[[str], Iterator[Rule]]
    bare_words: bool = False
    start: str | None = None


def _not_a_rule(line: str, example: str) -> InputError:
    return InputError(f"not a rule: {line[:40]!r}. Write it like {example}.")


def _weight(text: str) -> float:
    numerator, _, denominator = text.partition("/")
    weight = float(numerator) / float(denominator or 1)
    if weight == 0 and re.match(r"[^eE/]*[1-9]", text):
        raise InputError(f"the weight {text} is too small for floating point. Raise it, or put 0.")
    return weight


def _symbols(token: re.Match[str]) -> list[Symbol]:
    if token["words"]:
        return [Word(quoted[1:-1]) for quoted in PLAIN_WORD.findall(token["words"])]
    if quoted := token["word"]:
        if len(quoted.split()) > 1:
            raise InputError(f"the word {quoted} has a space in it. Quote each word by itself.")
        return [Word(quoted[1:-1])]
    bare = token["bare"]
    if bare is None or bare in EMPTY:
        return []
    if ARROW_ALONE.fullmatch(bare):
        raise InputError("two arrows. Write one rule on each line.")
    return [bare]


def _nltk_rules(line: str) -> Iterator[Rule]:
    """NP -> DT N [0.8] | 'John' [0.2]"""
    if not (match := NLTK_RULE.fullmatch(line)):
        raise _not_a_rule(line, "S -> NP VP [1.0]")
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


def _printed_rules(line: str) -> Iterator[Rule]:
    """NLTK prints a word as Python would, with each backslash doubled."""
    for rule in _nltk_rules(line):
        body = [
            Word(re.sub(r"\\([\\'])", r"\1", symbol.text)) if isinstance(symbol, Word) else symbol
            for symbol in rule.body
        ]
        yield rule._replace(body=tuple(body))


def _slide_rules(line: str) -> Iterator[Rule]:
    """0.25 VP → V[SUBCAT2] NP, or with genlm's colon, 0.3: S -> a S a"""
    if not (match := SLIDE_RULE.fullmatch(line)):
        raise _not_a_rule(line, "0.5 S → NP VP")
    body = [symbol for token in SLIDE_TOKEN.finditer(match[3]) for symbol in _symbols(token)]
    if "|" in body:
        raise InputError("give each alternative its own line and weight, or quote the word '|'.")
    yield Rule(match[2], tuple(body), _weight(match[1]))


def _earleyx_rules(line: str) -> Iterator[Rule]:
    """A->[B _c] : 0.5, where _c is the word c. A number before it is a prior, for training."""
    if not (match := EARLEYX_RULE.fullmatch(line)):
        raise _not_a_rule(line, "S->[NP _fell] : 0.5")
    body = [Word(name[1:]) if re.match("_.", name) else name for name in match[2].split()]
    yield Rule(match[1], tuple(body), _weight(match[3]))


PRINTED = Dialect(_printed_rules)


def dialect_of(line: str) -> Dialect:
    """The notation of a grammar whose first rule is `line`."""
    if EARLEYX_RULE.fullmatch(line):
        return Dialect(_earleyx_rules, start="ROOT")
    if re.match(rf"{NUMBER}:", line):  # genlm
        return Dialect(_slide_rules, bare_words=True, start="S")
    if re.match(r"[-+.\d]\S*\s+(?![-=–—→⟶])", line):  # a number, and then no arrow
        return Dialect(_slide_rules, bare_words=True)
    return Dialect(_nltk_rules)
