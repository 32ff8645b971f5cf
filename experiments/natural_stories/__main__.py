"""Regress the reading times of Natural Stories on surprisal and entropy reduction."""

import argparse
import sys
from pathlib import Path

from experiments.natural_stories.corpus import read_parses, read_zones
from experiments.natural_stories.effects import alignment, draw_effects, effects, regressions
from experiments.natural_stories.scoring import coverage, join_zones, score_held_out
from experiments.study import publish
from simcomp.errors import InputError
from simcomp.report.page import Page


def study(corpus: Path, out: Path) -> None:
    sentences, times = read_parses(corpus), read_zones(corpus)
    if len({sentence.story for sentence in sentences}) < 2:
        raise InputError(f"{corpus}: holding a story out takes trees from at least two.")
    tokens = score_held_out(sentences)
    zones = join_zones(tokens, times)
    regression = regressions(zones)
    tables = {"tokens": tokens, "zones": zones, "regression": regression}
    tables |= {"coverage": coverage(tokens), "alignment": alignment(zones)}
    tables["effects"] = effects(zones, regression)

    page = Page("Entropy reduction in Natural Stories")
    page.text(
        "Trees and reading times: Futrell et al., Natural Stories (CC BY-NC-SA 4.0). Each story "
        "is scored, in bits, under a smoothed grammar from the others."
    )
    page.table(tables["coverage"], "Coverage", echo=True)
    page.heading("Alignment")
    page.text(
        "rt_listed is the time as the corpus lists it. rt_shifted gives the time listed at zone z "
        "to the word at z + 1, whose length predicts that time although it is not yet on screen."
    )
    page.table(tables["alignment"], "Listed time on word length (ms per letter)", echo=True)
    page.heading("Effects")
    caption = "Slopes in the full model, with 95% intervals that treat words as independent."
    page.figure(draw_effects(tables["effects"]), caption, name="effects")
    page.table(tables["effects"], "Slopes in the full model (ms per bit)", echo=True)
    page.table(regression, "Stepwise regressions")

    publish(out, page, tables, "natural-stories")


if __name__ == "__main__":
    options = argparse.ArgumentParser("python -m experiments.natural_stories", description=__doc__)
    options.add_argument("corpus", type=Path, help="a folder with the trees, times and frequencies")
    options.add_argument("--out", type=Path, default=Path("outputs/natural_stories"), metavar="DIR")
    try:
        study(**vars(options.parse_args()))
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
