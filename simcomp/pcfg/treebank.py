"""Trees in the Penn Treebank's format."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from simcomp.core.files import read_text
from simcomp.errors import InputError

ROOT = "ROOT"
ROOTS = ("", "TOP", ROOT)
MAX_DEPTH = 200  # several times that of any real sentence, and within Python's own limit
SUFFIXES = (".mrg", ".ptb", ".tree", ".trees", ".penn", ".parse", ".psd")  # read from a folder

# Penn's header, a line after # (which is also a tag), and CorpusSearch's comments.
COMMENT = re.compile(r"^[ \t]*(?:\*x\*.*|#(?!\s*#?\)).*|/~?\*[^/]*\*~?/)", re.MULTILINE)
# A leaf such as "(NN rain)", or a phrase's opening such as "(NP "; a closing; or a stray word.
# A bracket after a backslash belongs to its word.
TOKEN = re.compile(r"\([^()]*+(?:(?<=\\)[()][^()]*+)*+\)?|\)|[^\s()]+")
SPACE = re.compile(r"[ \t\n]")  # but a word may hold a thin or no-break space
TRACE = re.compile(r"\*(?:[A-Za-z?]+\*(?:-\d+)?|-\d+)")  # *pro*, *T*-1, *-2
NO_TEXT = ("-NONE-", "CODE", "METADATA")
MALFORMED = "a node needs a label, then either one word or other nodes"

# A category with its children, or a tag with its word. NLTK's trees take far longer to make.
Node = tuple[str, "list[Node] | str"]
Kind = Literal["leaf", "silent", "opening", "closing", "empty", "stray", "malformed"]
Meaning = tuple[Kind, Any]  # of a token: with a leaf's Node, a phrase's label, or a stray text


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


def _meaning(token: str, historical: bool) -> Meaning:
    if token == ")":
        return "closing", token
    if not token.startswith("("):
        return "stray", token
    inside = token[1:].rstrip()
    is_closed = inside.endswith(")")
    label, *words = inside.removesuffix(")").strip().split(maxsplit=1) or [""]
    if not words:
        return "empty" if is_closed else "opening", label
    if not is_closed or SPACE.search(words[0]):
        return "malformed", None
    if not _is_spoken(label, words[0], historical):
        return "silent", None
    return "leaf", (_category(label), _plain(words[0]))


def _trees(path: Path, meanings: Mapping[bool, Callable[[str], Meaning]]) -> Iterator[Node]:
    """A phrase is made when it closes, unless nothing spoken is left in it."""
    text = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), read_text(path))
    historical = path.suffix.lower() == ".psd" or "(ID " in text
    above: list[tuple[str, list[Node]]] = []  # each open phrase's label, and the sisters before it
    nodes: list[Node] = []
    first = 0  # the number of the tree's first token

    def fault(message: str) -> InputError:
        start = next(islice(TOKEN.finditer(text), first, None)).start()
        line = text.count("\n", 0, start) + 1
        return InputError(f"{path}, line {line}: {message}. Check the brackets.")

    for number, (kind, value) in enumerate(map(meanings[historical], TOKEN.findall(text))):
        if not above:
            first = number
        if kind == "leaf":
            nodes.append(value)
        elif kind == "opening":
            if len(above) == MAX_DEPTH:
                raise fault(f"this tree is nested over {MAX_DEPTH} deep, which is the limit")
            above.append((value, nodes))
            nodes = []
        elif kind == "closing" and above:
            children = nodes
            label, nodes = above.pop()
            if children and above and not label:
                raise fault(MALFORMED)
            if children and label not in NO_TEXT:
                nodes.append((_category(label), children))
        elif kind == "empty":  # a parser that fails writes (())
            if value not in ROOTS or len(above) > 1:
                raise fault(MALFORMED)
        elif kind in ("closing", "stray") and not above:
            raise fault(f"'{value[:40]}' stands outside any tree")
        elif kind != "silent":
            raise fault(MALFORMED)
        if not above and nodes:
            label, below = top = nodes.pop()
            yield ROOT, below if label in ROOTS else [top]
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


def each_tree(paths: Iterable[str | Path]) -> Iterator[Node]:
    """The trees of files or folders, one at a time and as `read_trees` cleans them."""
    # Most tokens occur again, in any of the files.
    meanings = {flag: cache(partial(_meaning, historical=flag)) for flag in (False, True)}
    for path in paths:
        tree = None
        for file in _files(Path(path).expanduser()):
            for tree in _trees(file, meanings):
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

    def as_nltk(node: Node) -> Any:
        label, below = node
        return Tree(label, [below] if isinstance(below, str) else list(map(as_nltk, below)))

    return list(map(as_nltk, each_tree([path])))


def from_nltk(tree: Any) -> Node:
    """The same tree as a `Node`."""
    return tree.label(), tree[0] if isinstance(tree[0], str) else list(map(from_nltk, tree))
