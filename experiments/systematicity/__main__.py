"""The four systematicity tests, on both splits."""

from pathlib import Path

import pandas as pd

import simcomp
from experiments.study import Study, launch
from experiments.systematicity.comparison import compare, read_theirs
from experiments.systematicity.scores import when_trained
from simcomp.errors import InputError
from simcomp.report.page import Page
from simcomp.report.style import BLUE, ORANGE, panels

# Brasoveanu & Dotlačil's SRN, with their own world, sentences and training
PUBLISHED = {"word": 1.65, "sentence": 1.16, "complex event": 1.35, "basic event": 0.66}


def _figure(means: pd.DataFrame):
    figure, ((axes,),) = panels(size=(7, 2.6))
    groups = list(PUBLISHED)
    for split, colour, shift in ((1, BLUE, -0.15), (2, ORANGE, 0.15)):
        own = means[means["split"] == split]
        y = own["group"].map(groups.index) + shift
        axes.plot(own["score"], y, "o", mew=0, alpha=0.6, color=colour, label=f"split {split}")
        axes.plot(own["trained"], y, "o", mfc="none", alpha=0.6, color=colour, label="when trained")
    axes.plot(PUBLISHED.values(), range(4), "k|", ms=18, label="Brasoveanu &\nDotlačil's SRN")
    axes.axvline(0, color="#bbbbbb", lw=1)
    axes.set_yticks(range(4), groups)
    axes.set(xlabel="comprehension of the described event minus its competitors'", ylim=(3.5, -0.5))
    figure.legend(loc="outside right center")
    return figure


def _trained(study: Study, split: int) -> list[simcomp.Run]:
    sweep = study.sweep(f"split{split}", f"holdout=frank{split}")
    if sweep.left_out or any(run.summary["held_out_drawn"] for run in sweep.runs):
        raise InputError(f"Split {split}: a run trained a held-out sentence, or did not converge.")
    return sweep.runs


def conduct(study: Study, theirs: Path | None):
    """Holds four groups of sentences out of training, and scores their comprehension."""
    published = read_theirs(theirs) if theirs else None
    runs = {split: _trained(study, split) for split in (1, 2)}
    rows = []
    for split, other_split in ((1, 2), (2, 1)):
        for seed, (run, other) in enumerate(zip(runs[split], runs[other_split], strict=True)):
            scores = run.table("systematicity")
            rows.append(scores.assign(split=split, seed=seed, trained=when_trained(scores, other)))
    by_run = pd.concat(rows).groupby(["group", "split", "seed"], sort=False)
    means = (
        by_run[["described", "competing", "score", "trained"]]
        .mean()
        .assign(sentences=by_run.size())
    )
    table = means.groupby(["group", "split"], sort=False).agg(
        sentences=("sentences", "first"),
        **{name: (name, "median") for name in ("described", "competing", "score")},
        lowest=("score", "min"),
        highest=("score", "max"),
        when_trained=("trained", "median"),
    )
    page, tables = Page("Systematicity"), {"scores": table.reset_index()}
    page.finding(
        "A held-out sentence's score is the comprehension of the event that it describes, less "
        f"that of its competitors. The median score is above 0 in {table['score'].gt(0).sum()} of "
        f"{len(table)} groups of sentences, and every seed's in {table['lowest'].gt(0).sum()}."
    )
    page.figure(_figure(means.reset_index()), "A dot for each seed.", "scores")
    page.table(tables["scores"], "Medians over seeds", echo=True)
    if published is not None:
        tables |= compare(published, runs[1])
        page.table(tables["agreement"], "Split 1 beside Brasoveanu & Dotlačil's", echo=True)
        page.table(tables["their_sentences"], "Our mean scores on their sentences", echo=True)
    return page, tables


if __name__ == "__main__":
    launch("systematicity", conduct, seeds=6, theirs="Brasoveanu & Dotlačil's test_set1.csv")
