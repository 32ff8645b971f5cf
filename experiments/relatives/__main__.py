"""python -m experiments.relatives"""

from pathlib import Path

import pandas as pd

import simcomp
from experiments.hale.figures import readers as readers_figure
from experiments.hale.reading_times import READERS_FILE, REGIONS, object_cost, read_readers
from experiments.relatives import ccpc as published
from experiments.relatives import english, figures
from experiments.study import Tables, launch_without_runs
from simcomp.report import Page, draw_tree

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
        lines = fits[fits["data"].eq(REGIONS) & fits["measure"].eq("entropy_reduction")]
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


def conduct(grodner_gibson: Path | None = None, ccpc: Path | None = None) -> tuple[Page, Tables]:
    """Subject against object relatives under a Minimalist lexicon, beside Hale's PCFG."""
    page = Page("Relative clauses under Minimalist Grammars")
    tables = _english(page, read_readers(grodner_gibson) if grodner_gibson else None)
    if ccpc:
        tables |= _published(page, ccpc)
    return page, tables


if __name__ == "__main__":
    launch_without_runs(
        "relatives",
        conduct,
        grodner_gibson=f"a folder with {READERS_FILE}",
        ccpc="a clone of timhunter/ccpc",
    )
