"""Subject against object relatives under a Minimalist lexicon, beside the PCFG of Hale's slides."""

import argparse
import sys
from pathlib import Path

import pandas as pd

import simcomp
from experiments.hale.figures import readers as readers_figure
from experiments.hale.reading_times import object_cost, read_readers
from experiments.relatives import ccpc as published
from experiments.relatives import english, figures
from experiments.study import publish
from simcomp.errors import InputError
from simcomp.report import Page, draw_tree

Tables = dict[str, pd.DataFrame]
AT_THE_VERB = "the reporter who the photographer sent"


def _english(page: Page, readers: pd.DataFrame | None) -> Tables:
    words = english.read_items()
    tables = {"words": words, "costs": english.costs(words), "shares": english.costs_by_share()}
    reductions = tables["costs"].query("measure == 'entropy_reduction'")
    for cost in reductions.itertuples():
        page.finding(
            f"Under the {cost.grammar}, entropy reduction in the object relative less that in the "
            f"subject relative is {cost.embedded_verb:.2f} bits at the embedded verb, and "
            f"{cost.whole_clause:.2f} over the whole clause."
        )
    page.heading("English")
    page.table(tables["costs"], "Object minus subject relative, in bits", echo=True)
    page.figure(figures.profiles(words), "Each word under each grammar.", name="profiles")
    title = "The same for the lexicon's entropy reduction, by the share of object relatives"
    page.table(tables["shares"], title, echo=True)
    [likeliest] = simcomp.load_grammar("relatives").derivations(AT_THE_VERB, 1).itertuples()
    caption = f"A likeliest derivation after '{AT_THE_VERB}': {likeliest.sentence}."
    page.figure(draw_tree(likeliest.tree, len(AT_THE_VERB.split())), caption, name="tree")

    page.heading("Reading times")
    fits = tables["regression"] = english.fits(words, readers)
    page.table(fits, "Reading time on each measure; alpha is in ms per bit", echo=True)
    if readers is not None:
        lines = fits.query("data == '12 regions' and measure == 'entropy_reduction'")
        lines, own = lines.set_index("grammar"), dict(iter(words.groupby("grammar", sort=False)))
        costs = {name: object_cost(readers, own[name], lines["alpha"][name]) for name in own}
        tables["readers"] = pd.concat(costs, names=["grammar"]).reset_index("grammar")
        title = "Object minus subject relative, with 95% intervals over readers"
        page.table(tables["readers"], title, echo=True)
        figure = readers_figure(readers, own["lexicon"], lines.loc["lexicon"])
        credit = "Times from Grodner & Gibson (2005), Experiment 1; predictions from the lexicon."
        page.figure(figure, credit, name="readers")
    return tables


def _published(page: Page, ccpc: Path) -> Tables:
    sentences, korean = published.hierarchy(ccpc), published.korean(ccpc)
    tables = {"hierarchy": sentences, "trend": published.hierarchy_trend(sentences)}
    page.heading("The accessibility hierarchy")
    title = "Entropy reduction summed over a sentence, in bits: means of four sentences"
    page.table(published.hierarchy_means(sentences), title, echo=True)
    page.table(tables["trend"], "Spearman's correlation with the rank, over sentences", echo=True)
    page.figure(figures.hierarchy(sentences), "Lexicons and counts from CCPC.", name="hierarchy")
    page.heading("Korean")
    columns = ["condition", "word", "entropy", "entropy_reduction"]
    page.table(korean[columns], "Korean relative clauses, in bits", echo=True)
    return tables | {"korean": korean}


def conduct(out: Path, grodner_gibson: Path | None = None, ccpc: Path | None = None) -> None:
    """Write the study to `out`. Either folder of other people's files adds its part."""
    page = Page("Relative clauses under Minimalist Grammars")
    tables = _english(page, read_readers(grodner_gibson) if grodner_gibson else None)
    if ccpc:
        tables |= _published(page, ccpc)
    publish(out, page, tables, "relatives")


if __name__ == "__main__":
    options = argparse.ArgumentParser("python -m experiments.relatives", description=__doc__)
    options.add_argument("--grodner-gibson", type=Path, metavar="DIR", help="with their CSV file")
    options.add_argument("--ccpc", type=Path, metavar="DIR", help="a clone of timhunter/ccpc")
    options.add_argument("--out", type=Path, default=Path("outputs/relatives"), metavar="DIR")
    try:
        conduct(**vars(options.parse_args()))
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
