"""Arguments that reach a command as they were typed.

Hydra guesses types (`0.10` becomes 0.1) and rejects `~`, brackets and all but ASCII. So whatever is
not Hydra's own syntax is quoted for it, be it alone, in a list or in a sweep.
"""

import os
import re

from hydra.core.override_parser.types import Quote, QuotedString

from simcomp.core.defaults import defaults
from simcomp.core.paths import CONF

# Keys that take prose or formulas, in which no comma, bracket or `null` is Hydra's.
PROSE_KEY = re.compile(r"sentence|query|infer|prefix|explain|.*\.text")
# Keys that take one folder, even in a sweep.
FOLDER_KEY = re.compile(r"hydra\..*(dir|folder)")
# Keys within groups that take names. Those at the top level are known by their defaults.
NAME_KEY = re.compile(r"(wandb|columns)\..*|.*\.path")

# Hydra's own syntax.
OVERRIDE = re.compile(r"([+~]*)([\w.$/@-]+)=(.+)", re.DOTALL)
OPTIONS_WITH_PATH = ("--config-dir", "-cd", "--config-path", "-cp")
SWEEP = {"-m", "--multirun", "hydra.mode=MULTIRUN"}
QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'""", re.DOTALL)
CALL = re.compile(r"(range|choice|interval|glob|sort|shuffle|tag|int|float|str|bool)\(.*\)")
INTERPOLATION = re.compile(r"\$\{.+\}")
NUMBER = re.compile(r"[-+]?([\d._]+(e[-+]?[\d_]+)?|inf|nan)", re.IGNORECASE)
WORD = re.compile(r"[A-Za-z0-9_./+-]+")
# What a list is made of: an item in quotes, or else one character.
TOKEN = re.compile(rf"(?:^|(?<=[,\[(:]))\s*(?:{QUOTED.pattern})(?=\s*(?:[,\])}}]|$))|.", re.DOTALL)


def literal(text: str) -> str:
    """`text` quoted for Hydra, so that `key=` and this gives the key exactly `text`."""
    return _quoted(re.sub(r"(\\*)\$\{", r"\1\1\\${", text))


def protect(arguments: list[str]) -> list[str]:
    """A command's arguments, quoted so that Hydra passes on each path, name and text as typed.

    A leading `~` becomes the home folder. What is already quoted for Hydra stays as it is.
    """
    sweeping = bool(SWEEP.intersection(arguments))
    protected = []
    for before, argument in zip(["", *arguments], arguments, strict=False):
        option, _, path = argument.partition("=")
        if before in OPTIONS_WITH_PATH:
            argument = _at_home(argument)
        elif option in OPTIONS_WITH_PATH and path:
            argument = f"{option}={_at_home(path)}"
        elif not argument.startswith("-") and (override := OVERRIDE.fullmatch(argument)):
            sign, key, value = override.groups()
            argument = f"{sign}{key}={_value(key, value, sweeping)}"
        protected.append(argument)
    return protected


def _value(key: str, value: str, sweeping: bool) -> str:
    """All that follows `key=`: one element, or in a sweep several."""
    if QUOTED.fullmatch(value):
        return value
    if FOLDER_KEY.fullmatch(key):
        return _name(value)
    if PROSE_KEY.fullmatch(key):
        swept = sweeping and all(map(QUOTED.fullmatch, _split(value)))
        return value if swept else literal(value)
    choices = _items(key, value)
    # Without -m, `seed=0,1` is left to Hydra, which asks for the -m.
    forgot_m = all(map(WORD.fullmatch, value.split(","))) and not NAME_KEY.fullmatch(key)
    if len(choices) > 1 and (sweeping or forgot_m):
        return ",".join(_element(key, choice) for choice in choices)
    return _element(key, value)


def _element(key: str, text: str) -> str:
    """A list, a mapping, something else of Hydra's, or a name."""
    if text == "None":  # as W&B sweeps write it
        return "null"
    if QUOTED.fullmatch(text) or text.lower() in ("null", "true", "false"):
        return text
    if NUMBER.fullmatch(text) and _takes_names(key):
        return literal(text)
    if WORD.fullmatch(text):
        return text
    if _is_path(key, text):
        return literal(_at_home(text))
    if CALL.fullmatch(text):
        return text
    inside = text[1:-1]
    if text.startswith("[") and text.endswith("]"):
        items = _items(key, inside)
        if _balanced(inside) or any(_is_path(key, item) for item in items):  # unlike `[1] and [2]`
            return f"[{','.join(_element(key, item) for item in items)}]"
    if text.startswith("{") and text.endswith("}"):
        pairs = [item.partition(":") for item in _split(inside)]
        if all(WORD.fullmatch(name.strip()) and colon for name, colon, _ in pairs):
            entries = [(name.strip(), value.strip()) for name, _, value in pairs]
            return "{" + ",".join(f"{n}:{_element(f'{key}.{n}', v)}" for n, v in entries) + "}"
    return _name(text)


def _name(text: str) -> str:
    """A path or name, in which only `~` and `${…}` have a meaning."""
    path = _at_home(text)
    return _quoted(path) if INTERPOLATION.search(text) else literal(path)


def _items(key: str, text: str) -> list[str]:
    """The items of a list or a sweep. A path that exists keeps its own commas."""
    pieces, items = _split(text), []
    while pieces:
        longest_first = range(len(pieces), 1, -1)
        paths = (n for n in longest_first if _is_path(key, ",".join(pieces[:n]).strip()))
        taken = next(paths, 1)
        items.append(",".join(pieces[:taken]).strip())
        pieces = pieces[taken:]
    return items


def _split(text: str) -> list[str]:
    """`text` cut at each comma that is outside quotes and outside brackets that pair up."""
    pieces, depth, nested = [""], 0, _balanced(text)
    for token in TOKEN.findall(text):
        if nested:
            depth += _nesting(token)
        if token == "," and depth == 0:
            pieces.append("")
        else:
            pieces[-1] += token
    return pieces if text.strip() else []


def _nesting(token: str) -> int:
    return {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}.get(token, 0)


def _balanced(text: str) -> bool:
    depth = 0
    for token in TOKEN.findall(text):
        depth += _nesting(token)
        if depth < 0:
            return False
    return depth == 0


def _takes_names(key: str) -> bool:
    """Whether `0.10` is a name for this key, and not a number."""
    if "." in key:
        return bool(NAME_KEY.fullmatch(key))
    configs = [defaults(file.stem) for file in CONF.glob("*.yaml")]
    return any(type(config[key]) not in (int, float) for config in configs if key in config)


def _is_path(key: str, text: str) -> bool:
    return os.path.lexists(_at_home(text)) and _takes_names(key)


def _at_home(path: str) -> str:
    return os.path.expanduser(path)  # noqa: PTH111  (pathlib would also tidy the path)


def _quoted(text: str) -> str:
    return QuotedString(text, Quote.double).with_quotes()
