"""The parts of the report of `parse`."""

import math

import pandas as pd

from simcomp.core.text import Sentences
from simcomp.core.units import Unit, per_nat
from simcomp.grammars.caveats import faults_in, stand_ins
from simcomp.grammars.model import GrammarModel
from simcomp.grammars.table import VALUES
from simcomp.grammars.trees import Tree
from simcomp.report.page import Page

ECHOED = 40  # rows of a table that the terminal gets
LISTED = 1000  # rows of a table that the page gets
LARGEST_TREE = 400  # nodes; a figure of more could not be read
TREE_KEY = (
    "Derivations that differ only in their words share a tree. Words that have been heard are "
    "bold, and those that are expected are italic. A category with nothing below it is empty. "
    "Where words move, a raised number gives a word's place in the sentence."
)
LEXICON_KEY = (
    "A label lists the features that are still to be checked: after :: those of an entry, after : "
    "those of a phrase, and after each ; those of a mover inside it."
)
OVERLAY = (
    "Entropy here is the overlay: simcomp's reconstruction of the figures on Hale's slides, "
    "and not the exact entropy. Surprisal is exact."
)


def _table(page: Page, table: pd.DataFrame, title: str, file: str, echo: bool = True) -> None:
    """The page and the terminal each get the first rows, and are told which `file` has them all."""

    def titled(most: int) -> str:
        if len(table) <= most:
            return title
        return f"{title}: the first {most:,} of {len(table):,} rows; {file}.csv has all"

    shown = table.head(LISTED)
    if "probability" in table:  # three digits, however small it is
        shown = shown.assign(probability=[f"{p:#.3g}" for p in shown["probability"]])
    page.table(shown, titled(LISTED), name=file, data=table)
    if echo:
        page.terminal(shown.head(ECHOED), titled(ECHOED))


def grammar_section(page: Page, model: GrammarModel, source: str, unit: Unit) -> None:
    """The size and entropy of the grammar that `source` names, and the remarks on its files."""
    grammar, facts = model.grammar, model.facts
    saved = f" It is saved as derived{grammar.suffix}." if model.derived else ""
    page.finding(
        f"{source}: {facts['rules']:,} rules, {facts['categories']:,} categories and "
        f"{facts['vocabulary']:,} words. The entropy of {grammar.start} is "
        f"{grammar.entropies(unit)[grammar.start]:.3f} {unit}.{saved}"
    )
    for remark in model.remarks:
        page.warning(remark)


def words_section(
    page: Page, model: GrammarModel, given: Sentences, words: pd.DataFrame, plots: int
) -> None:
    """The table `words` that `model.score` gave, its faults, and the first `plots` profiles."""
    unit, is_overlay = words["unit"].iloc[0], words["entropy_kind"].iloc[0] == "overlay"
    total, unfinished = len(given.table), len(faults_in(words))
    page.heading("Sentences")
    scored = f"Scored {total - unfinished:,} of {total:,} sentences to the end"
    page.finding(f"{scored}, in {unit}.")
    page.define(model.measures, unit)
    if is_overlay:
        page.warning(OVERLAY)
    for caveat in stand_ins(words):
        page.warning(caveat)
    faults = model.faults(words)
    for number, position, reason in faults.itertuples(index=False):
        page.warning(f"{given.places[number - 1]}, word {position}: {reason}")
    if unfinished > len(faults):
        page.warning(f"The status column of words.csv marks {unfinished - len(faults):,} more.")
    if plots:
        _profiles(page, words[words["sentence_number"] <= plots], unit, is_overlay)
    if total > plots:
        page.text(f"Sentences drawn: {plots:,} of {total:,}. plots={total} draws them all.")
    shown = words[["sentence_number", "position", "word", *VALUES]]
    _table(page, shown.rename(columns={"sentence_number": "sentence"}), "Each word", "words")


def _profiles(page: Page, words: pd.DataFrame, unit: str, is_overlay: bool) -> None:
    from simcomp.report.profiles import profile  # matplotlib is slow to load, and may not be needed

    for number, rows in words.groupby("sentence_number"):
        figure = profile(rows, unit, " (overlay)" if is_overlay else "")
        page.figure(figure, f"Sentence {number}. {rows['sentence'].iloc[0]}")


def next_words_section(page: Page, options: pd.DataFrame, prefix: str) -> None:
    """The `options` that `model.next_words` gave for a prefix."""
    page.heading("Next words")
    title = f"Likeliest words after '{prefix}'" if prefix else "Likeliest first words"
    _table(page, options, title, "next_words")


def explanation_section(
    page: Page, derivations: pd.DataFrame, words: pd.DataFrame, plots: int
) -> None:
    """What `model.explain` gave for the `words` that `model.score` gave, with `plots` trees."""
    if len(words):
        last = words.iloc[-1]
        page.heading(f"What '{last['word']}' does")
        before = last["entropy"] + last["entropy_drop"]
        kept = math.exp(-last["surprisal"] / per_nat(last["unit"]))
        page.finding(
            f"'{last['word']}' keeps derivations that had {100 * kept:.3g}% of the probability, "
            f"and removes the rest. The entropy goes from {before:.3f} to {last['entropy']:.3f} "
            f"{last['unit']}."
        )
    else:
        page.heading("Derivations")
    table = derivations.assign(number=pd.factorize(derivations["tree"].map(_shape))[0] + 1)
    for prefix, rows in table.groupby("prefix", sort=False):
        columns = ["rank", "probability", "sentence", "removed", "number"]
        if len(prefix.split()) == len(words):  # no word has followed
            columns.remove("removed")
        shown = rows[columns].rename(columns={"number": "tree"})
        when = f"after '{prefix}'" if prefix else "before any word"
        share = rows["probability"].sum()
        title = f"Likeliest derivations {when} ({100 * share:.3g}% of the probability)"
        _table(page, shown, title, "derivations")
    _trees(page, table, plots)


def _shape(tree: Tree) -> tuple[object, ...]:
    """What derivations share that differ only in their words."""
    return tuple((node.position or node.label, len(node.children)) for node in tree.nodes())


def _trees(page: Page, table: pd.DataFrame, plots: int) -> None:
    """Draw the likeliest tree of each shape, taken in turn from before the word and after it."""
    from simcomp.report.trees import draw_tree  # matplotlib is slow to load

    distinct = table.sort_values("rank", kind="stable").drop_duplicates("number")
    page.heading("Trees")
    page.text(TREE_KEY)
    if any(node.label.startswith("::") for node in table["tree"].iloc[0].nodes()):
        page.text(LEXICON_KEY)
    for row in distinct.head(plots).sort_values("number").itertuples():
        caption = f"Tree {row.number}. {row.sentence}{' (removed)' if row.removed else ''}"
        if (size := len(list(row.tree.nodes()))) > LARGEST_TREE:
            page.text(f"{caption}. Its {size:,} nodes are too many to draw; see derivations.csv.")
        else:
            heard = len(row.prefix.split())
            page.figure(draw_tree(row.tree, heard), caption)
    if len(distinct) > plots:
        page.text(f"Trees drawn: {plots} of {len(distinct)}. plots={len(distinct)} draws them all.")


def samples_section(page: Page, samples: pd.DataFrame) -> None:
    """What `model.sample` gave."""
    page.heading("Samples")
    _table(page, samples.drop(columns="tree"), "Sentences drawn at random", "samples")


def categories_section(page: Page, categories: pd.DataFrame, unit: Unit, echo: bool) -> None:
    """Grenander's entropy of each category."""
    page.heading("Categories")
    title = f"Grenander's entropy of each category, in {unit}"
    _table(page, categories, title, "categories", echo)
