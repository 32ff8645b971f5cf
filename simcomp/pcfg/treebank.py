"""Trees in the Penn Treebank's format."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from simcomp.core.files import read_text
from simcomp.errors import InputError

ROOT = "ROOT"
ROOTS = ("", "TOP", ROOT)
MAX_DEPTH = 200  # several times that of any real sentence, and within Python's own limit
SUFFIXES = (".mrg", ".ptb", ".tree", ".trees", ".penn", ".parse", ".psd")  # read from a folder

# Penn's header, a line after # (which is also a tag), and CorpusSearch's comments.
COMMENT = re.compile(r"^[ \t]*(?:\*x\*.*|#(?!\s*#?\)).*|/~?\*[^/]*\*~?/)", re.MULTILINE)
TAG = r"[^\s()]+(?:(?<=\\)[()][^\s()]*)*"  # it may hold a bracket after a backslash
WORD = r"[^\s()][^ \t\n()]*(?:(?<=\\)[()][^ \t\n()]*)*"  # and this a thin or no-break space too
# A whole leaf such as "(NN rain)", the opening of a phrase, its closing, or a stray word.
TOKEN = re.compile(rf"\(\s*(?:({TAG})\s+({WORD})\s*\)|([^\s()]*))|(\))|[^\s()]+")
TRACE = re.compile(r"\*(?:[A-Za-z?]+\*(?:-\d+)?|-\d+)")  # *pro*, *T*-1, *-2
NO_TEXT = ("-NONE-", "CODE", "METADATA")
MALFORMED = "a node needs a label, then either one word or other nodes"


class Node(list[Any]):
    """As much of an NLTK tree as a grammar needs: a label, and other nodes or one word."""

    __slots__ = ("_label",)

    def __init__(self, label: str, children: list[Any]) -> None:
        self._label = label
        self += children

    def label(self) -> str:
        """The node's category."""
        return self._label


@cache
def _category(label: str) -> str:
    """Without function tags and indices: NP-SBJ-1 is NP, but -LRB- stays."""
    return label if label.startswith("-") else re.sub(r"(?<=.)[-=|].*", "", label)


def _plain(word: str) -> str:
    """A grammar's word holds no space, and its brackets need no backslash."""
    return "_".join(word.split()).replace("\\(", "(").replace("\\)", ")")


def _is_spoken(tag: str, word: str, historical: bool) -> bool:
    """The historical corpora have no -NONE-, and also write what is silent as * or 0."""
    if tag in NO_TEXT or (word[0] == "*" and TRACE.fullmatch(word)):
        return False
    return not (historical and (tag == "ID" or (word in ("*", "0") and tag != "NUM")))


def _trees(path: Path, make: Callable[[str, list[Any]], Any]) -> Iterator[Any]:
    """A node is made when it closes, unless nothing spoken is left in it."""
    text = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), read_text(path))
    historical = path.suffix.lower() == ".psd" or "(ID " in text
    above: list[tuple[str, list[Any]]] = []  # each open node's label, and the sisters before it
    nodes: list[Any] = []
    start, just_opened = 0, False

    def fault(message: str) -> InputError:
        line = text.count("\n", 0, start) + 1
        return InputError(f"{path}, line {line}: {message}. Check the brackets.")

    for token in TOKEN.finditer(text):
        tag, word, opening, closing = token.groups()
        if not above:
            start = token.start()
        if word:
            if _is_spoken(tag, word, historical):
                nodes.append(make(_category(tag), [word if word.isalnum() else _plain(word)]))
        elif opening is not None:
            if len(above) == MAX_DEPTH:
                raise fault(f"this tree is nested over {MAX_DEPTH} deep, which is the limit")
            above.append((opening, nodes))
            nodes = []
        elif not above:
            raise fault(f"'{token[0][:40]}' stands outside any tree")
        elif closing:
            children = nodes
            label, nodes = above.pop()
            if not label and above and children:
                raise fault(MALFORMED)
            if just_opened and (label not in ROOTS or len(above) > 1):  # (()) is a failed parse
                raise fault(MALFORMED)
            if children and label not in NO_TEXT:
                nodes.append(make(_category(label), children))
        else:
            raise fault(MALFORMED)
        just_opened = opening is not None
        if nodes and not above:
            top = nodes.pop()
            yield make(ROOT, list(top) if top.label() in ROOTS else [top])
    if above:
        raise fault("this tree is not closed")


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    visible = path.rglob("[!.]*")
    files = sorted(file for file in visible if file.suffix.lower() in SUFFIXES and file.is_file())
    if not files:
        raise InputError(f"{path}: no file in it ends in {', '.join(SUFFIXES)}. Name a file.")
    return files


def each_tree(
    paths: Iterable[str | Path], make: Callable[[str, list[Any]], Any] = Node
) -> Iterator[Any]:
    """The trees of files or folders, one at a time and as `read_trees` cleans them.

    `make` builds a node from its label and its children.
    """
    for path in paths:
        tree = None
        for file in _files(Path(path).expanduser()):
            for tree in _trees(file, make):
                yield tree
        if tree is None:
            example = "(S (NP (NN rain)) (VP (VBD fell)))"
            raise InputError(f"{path}: no trees. Write them like {example}.")


def read_trees(path: str | Path) -> list[Any]:
    """The trees of a file, or of all the treebank files in a folder, as `nltk.Tree`s.

    Each has the root ROOT. Traces, the phrases that they alone fill, function tags, indices and
    editorial nodes are removed.
    """
    from nltk import Tree  # takes a second to load

    return list(each_tree([path], Tree))
