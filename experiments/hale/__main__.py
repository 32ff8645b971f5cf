"""Reproduce Hale's four phenomena and his reading-time regression."""

import argparse
import sys
from pathlib import Path

import pandas as pd

from experiments.hale import figures
from experiments.hale.phenomena import ENTROPIES, compare, score_sentences, slide_values
from experiments.hale.reading_times import (
    MAIN_VERB_REGION,
    fit_line,
    object_cost,
    read_readers,
    region_means,
    with_times,
)
from experiments.study import publish
from simcomp.errors import InputError
from simcomp.report import Page

SLIDE_LINE = {"alpha": "7.38", "beta": "377", "adjusted_r2": "0.49", "p": "< 0.01"}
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


def reproduce(out: Path, grodner_gibson: Path | None = None) -> None:
    readers = read_readers(grodner_gibson) if grodner_gibson else None
    words = score_sentences()
    regions = {
        method: region_means(own) for method, own in with_times(words).groupby("entropy_kind")
    }
    lines = {method: fit_line(regions[method]) for method in ENTROPIES}
    values = slide_values(words) + [
        compare(f"regression: {name}", printed, *(lines[method][name] for method in ENTROPIES))
        for name, printed in SLIDE_LINE.items()
    ]
    tables = {"words": words, "values": pd.DataFrame(values)}
    page = Page("Hale's entropy reduction")
    verdicts = tables["values"]["reproduced_by"].value_counts()
    page.finding(
        f"Of {verdicts.sum()} values on Hale's slides, the exact computation gives "
        f"{verdicts.get('exact', 0)}, the overlay alone {verdicts.get('overlay only', 0)}, and "
        f"neither {verdicts.get('neither', 0)}."
    )
    page.table(tables["values"], "The slides' values beside ours", echo=True)
    page.text("The overlay is our reconstruction; the slides do not define it.", echo=True)
    for name, (heading, grid) in PANELS.items():
        page.heading(heading)
        page.figure(figures.profiles(words, grid), name=name)

    page.heading("Reading times")
    means, line = regions["exact"], lines["exact"]
    credit = "Twelve region means from Grodner, Watson & Gibson (2000)."
    page.figure(figures.regression(means, line), credit, name="regression")
    fits = {"12 regions": line}
    fits["without 'hoped for'"] = fit_line(means[means["region"] != MAIN_VERB_REGION])
    if readers is not None:
        exact = words[words["entropy_kind"] == "exact"]
        by_word = readers.groupby(["condition", "position"], as_index=False)["rt_ms"].mean()
        fits["Grodner & Gibson, by word"] = fit_line(by_word.merge(exact))
        credit = (
            "Times from Grodner & Gibson (2005), Experiment 1; predictions from the line above."
        )
        page.figure(figures.readers(readers, exact, line), credit, name="readers")
        tables["readers"] = object_cost(readers, exact, line["alpha"])
        title = "Object minus subject relative, with 95% intervals over readers"
        page.table(tables["readers"], title, echo=True)
    tables["regression"] = pd.DataFrame([{"data": name, **fit} for name, fit in fits.items()])
    page.table(tables["regression"], "Reading time on exact entropy reduction", echo=True)

    publish(out, page, tables, "hale")


if __name__ == "__main__":
    options = argparse.ArgumentParser("python -m experiments.hale", description=__doc__)
    options.add_argument("--grodner-gibson", type=Path, metavar="DIR", help="with their CSV file")
    options.add_argument("--out", type=Path, default=Path("outputs/hale"), metavar="DIR")
    try:
        reproduce(**vars(options.parse_args()))
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
