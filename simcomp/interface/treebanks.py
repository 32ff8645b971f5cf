"""Opening a treebank as a model."""

from collections.abc import Sequence
from pathlib import Path

from simcomp.core.memory import without_collection
from simcomp.pcfg import Parser
from simcomp.pcfg.induction import DEFAULTS, Parents, grammar_of
from simcomp.pcfg.treebank import each_tree


@without_collection()
def load_treebank(
    path: str | Path | Sequence[str | Path],
    smooth: bool = DEFAULTS["smooth"],
    parents: Parents = DEFAULTS["parents"],
) -> Parser:
    """The model of a PCFG estimated from trees. `str(model.grammar)` is that grammar's file.

    Args:
        path: A file of trees in the Penn Treebank's format, a folder of such files, or a list of
            either, whose trees are pooled.
        smooth: Also allow unknown words, unseen tags for rare words, and sequences of children
            that no tree shows.
        parents: Which categories are told apart by their parent's, as NP^S is from NP^VP:
            `none`, `phrases`, or `tags` as well as phrases.
    """
    paths = [path] if isinstance(path, str | Path) else path
    grammar = grammar_of(each_tree(paths), smooth, parents)
    parser = Parser(grammar, "+".join(Path(path).resolve().stem for path in paths))
    parser.derived = "treebank"
    return parser
