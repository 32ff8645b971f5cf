"""The slides' sentences, and their values beside ours."""

import math

import pandas as pd

import simcomp

ENTROPIES = ("exact", "overlay")
SENTENCES = {
    "garden_path": {"garden path": "the horse raced past the barn fell"},
    "np_z": {
        "NP/Z": "before the woman visited the famous doctor had been drinking quite a lot",
        "NP/S": "the Australian woman saw the famous doctor had been drinking quite a lot",
    },
    "relative_clauses": {
        "no embedding": "the reporter disliked the editor",
        "one embedding": "the reporter who the senator attacked disliked the editor",
        "two embeddings": "the reporter who the senator who John met attacked disliked the editor",
        "four adjectives": "the good good good good reporter disliked the editor",
        "subject": "the reporter who sent the photographer to the editor hoped for a good story",
        "object": "the reporter who the photographer sent to the editor hoped for a good story",
    },
}
# Sentence, word (None for the sum over words), and the bits as printed.
SLIDES = [
    ("garden path", "horse", "1"),
    ("garden path", "fell", "4"),
    ("NP/Z", "had", "8.79"),
    ("NP/S", "had", "3.45"),
    ("no embedding", None, "20.52"),
    ("one embedding", None, "38.37"),
    ("two embeddings", None, "47.08"),
    ("four adjectives", None, "20.52"),
]


def score_sentences() -> pd.DataFrame:
    """The words of all `SENTENCES`, with either kind of entropy."""
    tables = []
    for name, sentences in SENTENCES.items():
        model = simcomp.load_grammar(name)
        for condition, text in sentences.items():
            tables += [model.score(text, entropy=e).assign(condition=condition) for e in ENTROPIES]
    return pd.concat(tables, ignore_index=True).drop(columns="sentence_number")


def compare(quantity: str, printed: str, exact: float, overlay: float) -> dict[str, object]:
    """A row that says which of our two values gives the one `printed` on the slides.

    The slides sometimes round and sometimes truncate, so either counts as agreement.
    """
    scale = 10 ** len(printed.lstrip("< ").partition(".")[2])

    def agrees(value: float) -> bool:
        if printed.startswith("<"):
            return value < float(printed[1:])
        return round(float(printed) * scale) in (round(value * scale), math.floor(value * scale))

    if agrees(exact):
        verdict = "exact"
    elif agrees(overlay):
        verdict = "overlay only"
    else:
        verdict = "neither"
    values = {"slides": printed, "exact": exact, "overlay": overlay}
    return {"quantity": quantity, **values, "reproduced_by": verdict}


def slide_values(words: pd.DataFrame) -> list[dict[str, object]]:
    """What `compare` gives for the choice of a rule, and for each of the `SLIDES`."""
    choice = simcomp.load_grammar("tall_boy").grammar.entropies()["NP"]
    rows = [compare("rule choice: entropy of NP", "0.55", choice, choice)]
    for condition, word, printed in SLIDES:
        own = words[words["condition"] == condition]
        if word:
            own = own[own["word"] == word]
        bits = own.groupby("entropy_kind")["entropy_reduction"].sum()
        where = f"at '{word}'" if word else "summed"
        rows.append(compare(f"{condition}: reduction {where}", printed, *bits[list(ENTROPIES)]))
    return rows
