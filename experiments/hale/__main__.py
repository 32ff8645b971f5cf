"""python -m experiments.hale"""

from pathlib import Path

import pandas as pd

from experiments.hale import figures
from experiments.hale.phenomena import ENTROPIES, compare, score_sentences, slide_values
from experiments.hale.reading_times import (
    READERS_FILE,
    REGIONS,
    fit_line,
    object_cost,
    read_readers,
    region_means,
    sets_of_times,
)
from experiments.study import Tables, launch_without_runs
from simcomp.report import Page

METHODS = {"exact": "exact", "overlay": "overlay (our reconstruction)"}
SLIDE_LINE = {"alpha": "7.38", "beta": "377", "adjusted_r2": "0.49", "p": "< 0.01"}
# Each figure's heading, and its rows of panels, as pairs of a condition and a kind of entropy.
PANELS = {
    "garden-path": ("Main verb or reduced relative", [[("garden path", m) for m in ENTROPIES]]),
    "np-z": ("NP/Z against NP/S", [[(c, m) for m in ENTROPIES] for c in ("NP/Z", "NP/S")]),
    "embedding": (
        "Centre-embedding",
        [
            [("no embedding", "exact"), ("one embedding", "exact")],
            [("four adjectives", "exact"), ("two embeddings", "exact")],
        ],
    ),
    "relatives": ("Subject and object relatives", [[("subject", "exact"), ("object", "exact")]]),
}


def _slides(page: Page, words: pd.DataFrame) -> pd.DataFrame:
    lines = [fit_line(region_means(words[words["entropy_kind"] == kind])) for kind in ENTROPIES]
    rows = slide_values(words)
    for name, printed in SLIDE_LINE.items():
        rows.append(compare(f"regression: {name}", printed, *(line[name] for line in lines)))
    values = pd.DataFrame(rows)
    verdicts = values["reproduced_by"].value_counts()
    page.finding(
        f"Of {verdicts.sum()} values on Hale's slides, the exact computation gives "
        f"{verdicts.get('exact', 0)}, the overlay alone {verdicts.get('overlay only', 0)}, and "
        f"neither {verdicts.get('neither', 0)}."
    )
    page.table(values, "The slides' values beside ours", echo=True)
    page.text("The overlay is our reconstruction; the slides do not define it.", echo=True)
    return values


def _phenomena(page: Page, words: pd.DataFrame) -> None:
    sentences = words.groupby(["condition", "entropy_kind"])
    for name, (heading, grid) in PANELS.items():
        rows = [
            {f"{own}, {METHODS[kind]}": sentences.get_group((own, kind)) for own, kind in row}
            for row in grid
        ]
        page.heading(heading)
        page.figure(figures.profiles(rows), name=name)


def _reading_times(page: Page, words: pd.DataFrame, readers: pd.DataFrame | None) -> Tables:
    times = sets_of_times(words, readers)
    fits = {name: fit_line(means) for name, means in times.items()}
    line, tables = fits[REGIONS], {}
    page.heading("Reading times")
    credit = "Twelve region means from Grodner, Watson & Gibson (2000)."
    page.figure(figures.regression(times[REGIONS], line), credit, name="regression")
    if readers is not None:
        credit = (
            "Times from Grodner & Gibson (2005), Experiment 1; predictions from the line above."
        )
        page.figure(figures.readers(readers, words, line), credit, name="readers")
        tables["readers"] = object_cost(readers, words, line["alpha"])
        title = "Object minus subject relative, with 95% intervals over readers"
        page.table(tables["readers"], title, echo=True)
    tables["regression"] = pd.DataFrame([{"data": name, **fit} for name, fit in fits.items()])
    page.table(tables["regression"], "Reading time on exact entropy reduction", echo=True)
    return tables


def conduct(grodner_gibson: Path | None = None) -> tuple[Page, Tables]:
    """Reproduce Hale's four phenomena and his reading-time regression."""
    readers = read_readers(grodner_gibson) if grodner_gibson else None
    page, words = Page("Hale's entropy reduction"), score_sentences()
    tables = {"words": words, "values": _slides(page, words)}
    _phenomena(page, words)
    return page, tables | _reading_times(page, words[words["entropy_kind"] == "exact"], readers)


if __name__ == "__main__":
    launch_without_runs("hale", conduct, grodner_gibson=f"a folder with {READERS_FILE}")
