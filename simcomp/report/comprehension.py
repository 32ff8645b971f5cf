"""What a network understands, and what its space lets it: for a summary, and for a page."""

from typing import Any

import numpy as np
import pandas as pd

from simcomp.report.page import Page
from simcomp.simulation.understanding import BELIEVED, LIKELY, LOW_CEILING, SCORES
from simcomp.stats.regression import correlations

NAMES = [measure.name for measure in SCORES]
ECHOED, SHOWN = 5, 50  # sentences in the terminal or a summary, and on a page
# The built-in spaces give 0.04 to 0.26 for the built-in worlds. Venhuizen's vectors give 0.48 for
# the restaurant world, which has the same atoms and other probabilities.
MAX_MISFIT = 1 / 3
RARE_EVENTS = (
    "Try space=covering, which holds rare events, or experiment=rare_events to learn them."
)


# misfit = ‖believed − exact‖ / ‖exact‖, which unlike r is defined where all events are as likely
def vector_facts(beliefs: pd.DataFrame) -> dict[str, float]:
    """How well a table of `beliefs` keeps the world's probabilities."""
    pairs, errors = beliefs[beliefs["kind"] == "pair"], beliefs["believed"] - beliefs["exact"]
    return {
        "belief_correlation": float(correlations(pairs, ["exact", "believed"])[0, 1]),
        "belief_error": float(errors.abs().max()),
        "belief_misfit": float(np.linalg.norm(errors) / (np.linalg.norm(beliefs["exact"]) or 1)),
    }


def space_facts(sentences: pd.DataFrame) -> dict[str, int]:
    """How many possible `sentences` the space cannot hold."""
    return {"sentences_not_in_space": int(sentences["in_space"].eq(False).sum())}


def comprehension_facts(tables: dict[str, pd.DataFrame]) -> dict[str, Any]:
    """The entries of a run's summary.json that docs/comprehension.md lists.

    They come from its `tables` named "sentences" and, if it has a world, "beliefs".
    """
    sentences = tables["sentences"]
    judged = _judged(sentences)
    scored = judged.dropna(subset="comprehension")
    weights = scored["weight"] / scored["weight"].sum()
    return {
        "understood": float(judged["understood"].astype(float).mean()),
        **{name: float(scored[name].mean()) for name in NAMES},
        "comprehension_by_weight": float((weights * scored["comprehension"]).sum(min_count=1)),
        **space_facts(sentences),
        "worst_sentences": _worst(sentences)["sentence"].head(ECHOED).tolist(),
        **(vector_facts(tables["beliefs"]) if "beliefs" in tables else {}),
    }


def vector_warning(page: Page, facts: dict[str, Any]) -> None:
    """Say so if the vectors do not fit the world. `facts` may have those of `vector_facts`."""
    if facts.get("belief_misfit", 0) > MAX_MISFIT:
        r = facts["belief_correlation"]
        correlation = "" if pd.isna(r) else f", and correlate with them at r = {r:.2f}"
        page.warning(
            "The vectors do not fit the world: the probabilities that they give miss the exact "
            f"ones by {facts['belief_misfit']:.0%} overall{correlation}. Raise space.dimensions. "
            "If the vectors come from a file, give the world that they were made for, or "
            "world=none."
        )


def space_section(page: Page, sentences: pd.DataFrame) -> None:
    """Name the possible `sentences` that the space cannot hold, with the lowest ceiling first."""
    outside = _in_context(sentences)[sentences["in_space"].eq(False).fillna(False)]
    if outside.empty:
        page.finding("The situation space can hold every possible sentence.")
        return
    page.finding(_not_in_space(len(outside), len(_judged(sentences, "in_space"))))
    page.define(SCORES[1:])
    lowest = outside.sort_values(NAMES[1], kind="stable", na_position="first")
    lowest = lowest.drop_duplicates("sentence")
    note = (
        "An empty cell means that the sentence's vector is all zeros. In sentences.csv, all these "
        "sentences have False in the column in_space."
    )
    _table(page, lowest[["sentence", NAMES[1]]], "Sentences that the space cannot hold", note)


def run_findings(page: Page, sentences: pd.DataFrame, facts: dict[str, Any]) -> None:
    """What share of a run's `sentences` is understood, and what its space is to blame for."""
    vector_warning(page, facts)
    if not (count := len(_judged(sentences))):
        return
    which = "sentences"
    if sentences["possible"].notna().any():
        which = "possible sentences (those that can be true in its world)"
    page.finding(
        f"The network understands {share(facts['understood'])} of the {count:,} {which}. Their "
        f"mean comprehension is {_scored(facts['comprehension'], facts['comprehension_ceiling'])}"
    )
    if outside := facts["sentences_not_in_space"]:
        page.finding(_not_in_space(outside, count))


def worst_section(page: Page, sentences: pd.DataFrame) -> None:
    """The `sentences` of a run that are understood worst."""
    if _judged(sentences).empty:
        return
    page.define(SCORES)
    page.heading("Comprehension")
    page.text(
        f"A sentence implies the facts (atoms) to which its vector gives a probability over "
        f"{LIKELY}. It is understood if, after its last word, the network gives each of those "
        f"{BELIEVED} or more. If it implies none, its comprehension must reach half its ceiling: "
        "the score of an output equal to that vector."
    )
    worst = _worst(sentences)[["sentence", *NAMES, "understood", "missed"]]
    note = "The column missed has the implied facts that fail. sentences.csv has every sentence."
    _table(page, worst, "The sentences that are understood worst", note)


def by_sentence(words: pd.DataFrame) -> pd.DataFrame:
    """From what a run's `read` gave: a row for each sentence that has a meaning, and each run."""
    keys = ["run", "sentence_id"] if "run" in words else ["sentence_id"]
    last = words.drop_duplicates(keys, keep="last")
    columns = ["sentence", *NAMES, "possible", *words.loc[:, "sentence_id":]]
    return last.loc[last[NAMES[1]].notna(), columns].reset_index(drop=True)


def reading_section(page: Page, read: pd.DataFrame, items: pd.DataFrame | None) -> None:
    """The comprehension of the sentences `read`, as `by_sentence` gives them, and that of any
    `items` of an experiment by condition."""
    if read.empty:
        return
    score, ceiling = read[NAMES].mean()
    count = read["sentence_id"].nunique()
    what = "Comprehension is" if count == 1 else f"Over {count:,} sentences, comprehension averages"
    page.finding(f"{what} {_scored(score, ceiling)}")
    low = read[read[NAMES[1]].lt(LOW_CEILING) & read["possible"].fillna(True)]
    if len(low) or items is not None:
        page.heading("Comprehension")
    if len(low):
        page.warning(
            f"Sentences with a ceiling under {LOW_CEILING}, which no network could understand in "
            f"this space: {low['sentence_id'].nunique():,}. {RARE_EVENTS}"
        )
    if items is not None:
        keys = ["setting", "condition"] if items["setting"].nunique() > 1 else ["condition"]
        groups = items.groupby(keys, sort=False)
        means = groups[NAMES].mean().assign(scored=groups[NAMES[1]].count(), trials=groups.size())
        note = (
            "Means over the sentences with a critical word. A sentence is not scored if it is not "
            "in the language, or if its vector is all zeros."
        )
        title = "Comprehension by condition"
        page.table(means.reset_index(), title, echo=True, note=note)


def share(value: float) -> str:
    """`value` as a percentage, rounded down, so that 100% means all. NaN gives "none"."""
    return "none" if pd.isna(value) else f"{np.floor(value * 1000 + 1e-9) / 1000:.1%}"


def _judged(sentences: pd.DataFrame, column: str = "understood") -> pd.DataFrame:
    """The `sentences` that have a value in `column`, which are the possible ones."""
    return sentences[sentences[column].notna()]


def _in_context(sentences: pd.DataFrame) -> pd.DataFrame:
    """With each sentence after the earlier ones of its discourse."""
    if "discourse" not in sentences:
        return sentences
    so_far: dict[int, str] = {}
    texts = []
    for number, text in zip(sentences["discourse"], sentences["sentence"], strict=True):
        so_far[number] = f"{so_far[number]} / {text}" if number in so_far else text
        texts.append(so_far[number])
    return sentences.assign(sentence=texts)


def _worst(sentences: pd.DataFrame) -> pd.DataFrame:
    judged = _judged(_in_context(sentences))
    ranked = judged.sort_values(["understood", "comprehension"], kind="stable")
    return ranked.drop_duplicates("sentence")  # discourses share their first sentences


def _scored(score: float, ceiling: float) -> str:
    return (
        f"{score:z.2f}, where 0 is no change in belief and 1 is certainty. An output equal to the "
        f"sentence's own vector would score {ceiling:z.2f} (the ceiling)."
    )


def _not_in_space(outside: int, possible: int) -> str:
    return (
        f"The situation space cannot hold {outside:,} of the {possible:,} possible sentences: "
        f"their vectors are so faint that even an output equal to them scores under {LOW_CEILING} "
        f"for comprehension. {RARE_EVENTS}"
    )


def _table(page: Page, rows: pd.DataFrame, title: str, note: str) -> None:
    page.table(rows.head(SHOWN), title, note=note)
    page.terminal(rows.head(ECHOED).filter(["sentence", *NAMES]), title)
