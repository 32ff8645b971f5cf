"""From text to a syntax tree, with errors that give their place."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from simcomp.core.spelling import composed
from simcomp.errors import InputError

Node = Any  # a lark Tree: `data` names its rule in notation.lark

_DESCRIPTIONS = {
    "HEAD": "a rule",
    "P": "'P('",
    "COUNT": "a count",
    "NAME": "a name",
    "WORD": "a word",
    "QUOTED": "a word",
    "INTEGER": "a whole number",
    "NUMBER": "a number",
    "EQUAL": "'='",
}


@cache
def _parser(start: str) -> Lark:
    notation = Path(__file__).with_name("notation.lark").read_text(encoding="utf-8")
    quoted = start == "world"  # messages quote a world's laws, and so need their extent
    return Lark(notation, parser="lalr", start=start, regex=True, propagate_positions=quoted)


def first_token(node: Node | Token) -> Token | None:
    """The leftmost token under a node, which gives its place. None if it has none."""
    stack: list[Any] = [node]
    while stack:
        item = stack.pop()
        if isinstance(item, Token):
            return item
        stack += reversed(item.children)
    return None


@dataclass(frozen=True)
class Source:
    """A text, and what to call it in messages: a file's name, or a file's name and line.

    The text is kept in Unicode's composed form. Messages give line and column if it is `numbered`.
    """

    text: str
    name: str
    numbered: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", composed(self.text))

    def error(self, at: Node | Token, message: str) -> InputError:
        """An error to raise, with the `message` after the place of `at`."""
        token = first_token(at)
        return self._error(token and token.line, token and token.column, message)

    def _error(self, line: Any, column: Any, message: str) -> InputError:
        place = f", line {line}, column {column}" if self.numbered and line else ""
        return InputError(f"{self.name}{place}: {message}")

    def parse(self, start: str) -> Node:
        """The syntax tree of the text. `start` is world, language or lone (a single formula)."""
        parser = _parser(start)
        try:
            return parser.parse(self.text)
        except UnexpectedInput as error:
            if isinstance(error, UnexpectedToken):
                ended = error.token.type == "$END"
                found = "the text ends" if ended else f"'{error.token}' is out of place"
                expected = error.accepts or error.expected
            else:
                assert isinstance(error, UnexpectedCharacters)
                found, expected = f"'{error.char}' is out of place", error.allowed
            options = {
                _DESCRIPTIONS.get(name) or f"'{parser.get_terminal(name).pattern.value}'"
                for name in expected - {"$END", "<END-OF-FILE>"}
            }
            listed = ", ".join(sorted(options - {"'→'", "'⇒'"}))
            raise self._error(error.line, error.column, f"{found}. Expected {listed}.") from None
