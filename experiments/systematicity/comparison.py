"""Our held-out sentences and competitors beside those of Brasoveanu & Dotlačil (2026)."""

import re
from pathlib import Path

import pandas as pd

import simcomp
from experiments.systematicity.scores import rescore
from simcomp.core.files import read_table

ATOMS = {
    "play_game": "play({},{})",
    "play_toy": "play({},{})",
    "location": "place({},{})",
    "play_manner": "manner(play({}),{})",
    "win_manner": "manner(win,{})",
    "win": "win({})",
    "lose": "lose({})",
}
NAMES = {"hide_n_seek": "hide_and_seek", "with_ease": "easily", "with_difficulty": "difficultly"}


def read_theirs(path: Path) -> pd.DataFrame:
    def ours(events: str) -> set[str]:
        parts = (event.split() for event in re.findall(r"\(([^()]*)\)", events))
        return {ATOMS[head].format(*(NAMES.get(a, a) for a in rest)) for head, *rest in parts}

    table = read_table(path, ["sentence", "test_group", "competing_events"]).frame()
    return pd.DataFrame(
        {
            "sentence": table["sentence"].str.replace("hide-and-seek", "hide_and_seek"),
            "group": table["test_group"].str.lower().str.replace("_", " "),
            "theirs": table["competing_events"].map(ours),
        }
    ).drop_duplicates(["group", "sentence"])


def compare(theirs: pd.DataFrame, runs: list[simcomp.Run]) -> dict[str, pd.DataFrame]:
    """`runs` were trained on split 1."""
    both = theirs.merge(runs[0].table("sentences"), how="left", on="sentence")
    both = both.merge(runs[0].table("systematicity"), how="left", on=["group", "sentence"])
    ours = both["competitors"].fillna("").map(lambda text: set(text.split(" | ")) - {""})
    both["only theirs"], both["only ours"] = both["theirs"] - ours, ours - both["theirs"]
    scored = both["score"].notna()
    checks = {
        "their sentences": True,
        "in our language": both["meaning"].notna(),
        "held out by us": [
            g in str(h) for g, h in zip(both["group"], both["held_out"], strict=True)
        ],
        "scored by us": scored,
        "same competitors": scored & (both["theirs"] == ours),
        "we have more": scored & both["only ours"].map(bool),
        "they have more": scored & both["only theirs"].map(bool),
    }
    agreement = both[["group"]].assign(**checks).groupby("group").sum().reset_index()
    rows, rivals = (
        both[scored],
        {"our competitors": ours[scored], "their competitors": both["theirs"][scored]},
    )
    scores = {
        name: sum(rescore(run, rows, sets) for run in runs) / len(runs)
        for name, sets in rivals.items()
    }
    rescored = rows[["group"]].assign(**scores).groupby("group").mean()
    differences = both[["group", "sentence", "possible", "only theirs", "only ours"]]
    listed = differences.map(lambda cell: " ".join(sorted(cell)) if isinstance(cell, set) else cell)
    return {
        "agreement": agreement,
        "their_sentences": rescored.reset_index(),
        "differences": listed,
    }
