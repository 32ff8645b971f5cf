"""The corpus's files. A zone is what readers saw at once: a word with its punctuation."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from nltk import Tree

from simcomp.core.files import read_table, read_text
from simcomp.errors import InputError
from simcomp.pcfg.treebank import read_trees

LEAF = re.compile(r"(.+)/(\d+)\.(\d+)(?:\.\w+)?")  # word/story.zone[.part]
COUNT = re.compile(r"^(\d+)\.(\d+)\.(whole|word)\t.*?\t.*?\t(\d+)", re.MULTILINE)


class Sentence(NamedTuple):
    story: int
    zones: list[int]  # of each leaf
    tree: Tree


def read_parses(folder: Path) -> list[Sentence]:
    path, sentences = folder / "all-parses-aligned.txt.penn", []
    for tree in read_trees(path):
        zones = []
        for place in tree.treepositions("leaves"):
            if not (leaf := LEAF.fullmatch(tree[place])):
                raise InputError(f"{path}: the leaf '{tree[place]}' should read word/story.zone.")
            tree[place], story = leaf[1], int(leaf[2])
            zones.append(int(leaf[3]))
        sentences.append(Sentence(story, zones, tree))
    return sentences


def read_zones(folder: Path) -> pd.DataFrame:
    """Each zone's text, length, log frequency and listed reading time."""
    numeric = ["item", "zone", "meanItemRT"]
    times = read_table(folder / "processed_wordinfo.tsv", ["word", *numeric]).frame(numeric)
    zones = times[["word", *numeric]].rename(columns={"item": "story", "meanItemRT": "rt_listed"})
    zones = zones.astype({"story": int, "zone": int}).sort_values(["story", "zone"])
    # The count of the bare word, or of the whole zone where the file has no other ("Mr.").
    found = sorted(COUNT.findall(read_text(folder / "freqs-1.tsv")))
    if not found:
        raise InputError(f"{folder / 'freqs-1.tsv'}: no counts. Use the corpus's own file.")
    counts = {(int(story), int(zone)): int(count) for story, zone, _, count in found}
    count = [counts.get(key, np.nan) for key in zip(zones["story"], zones["zone"], strict=True)]
    return zones.assign(length=zones["word"].str.len(), log_frequency=np.log1p(count))
