"""The trees of Natural Stories, as a small real treebank."""

from pathlib import Path

from nltk import Tree

from simcomp.pcfg import read_trees


def read_parses(folder: Path) -> list[Tree]:
    """The trees in the folder's all-parses-aligned.txt.penn, without the /story.zone of a leaf."""
    trees = read_trees(folder / "all-parses-aligned.txt.penn")
    for tree in trees:
        for place in tree.treepositions("leaves"):
            tree[place] = tree[place].rpartition("/")[0]
    return trees
