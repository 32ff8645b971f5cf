"""Trees in the Penn Treebank's format."""

import re
from pathlib import Path

from nltk import Tree

from simcomp.core.files import read_text
from simcomp.errors import InputError

ROOT = "ROOT"
MAX_DEPTH = 200
COMMENT = re.compile(r"^[ \t]*(\*x\*|#(?!\s*#?\))).*", re.MULTILINE)  # but # is a tag


def _clean(tree: Tree) -> Tree | None:
    """Without traces, the phrases that they alone fill, function tags and indices."""
    label = tree.label()
    if label == "-NONE-":
        return None
    if not label or not len(tree) or (len(tree) > 1 and any(isinstance(c, str) for c in tree)):
        raise ValueError("a node needs a label, then either one word or other nodes")
    children = [child if isinstance(child, str) else _clean(child) for child in tree]
    plain = label if label.startswith("-") else re.sub(r"(?<=.)[-=|].*", "", label)
    return Tree(plain, kept) if (kept := [child for child in children if child]) else None


def _rooted(text: str) -> Tree | None:
    tree = Tree.fromstring(text)
    if tree.label() not in ("", "TOP", ROOT):
        tree = Tree(ROOT, [tree])
    tree.set_label(ROOT)
    return _clean(tree)


def read_trees(path: str | Path) -> list[Tree]:
    """The cleaned trees of a file, each under a node called ROOT."""
    text = COMMENT.sub("", read_text(path))
    trees, depth, opened = [], 0, 0
    try:
        for token in re.finditer(r"[()]|[^\s()]+", text):
            opened = opened if depth else token.start()
            if not depth and token[0] != "(":
                raise ValueError(f"'{token[0]}' stands outside any tree")
            depth += (token[0] == "(") - (token[0] == ")")
            if depth > MAX_DEPTH:
                raise ValueError(f"this tree is nested over {MAX_DEPTH} deep, which is the limit")
            if not depth and (tree := _rooted(text[opened : token.end()])):
                trees.append(tree)
        if depth:
            raise ValueError("this tree is not closed")
    except ValueError as error:
        line = text.count("\n", 0, opened) + 1
        raise InputError(f"{path}, line {line}: {error}. Check the brackets.") from None
    if not trees:
        raise InputError(f"{path}: no trees. Write them like (S (NP (NN rain)) (VP (VBD fell))).")
    return trees
