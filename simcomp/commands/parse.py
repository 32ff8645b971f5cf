"""Hale's measures for a file of sentences under a PCFG."""

from pathlib import Path
from typing import Any, Literal, Self, cast

import pandas as pd
from pydantic import NonNegativeInt, PositiveInt, model_validator

import simcomp
from simcomp.commands.output import deliver
from simcomp.core.files import read_sentences
from simcomp.core.settings import Settings
from simcomp.core.units import Unit
from simcomp.errors import InputError, nearest
from simcomp.grammars.messages import listing
from simcomp.grammars.model import split
from simcomp.grammars.table import COLUMNS, VALUES
from simcomp.pcfg import Grammar, Parser, induce_grammar, remove_left_recursion
from simcomp.report.page import Page
from simcomp.report.profiles import profile

OUTPUTS = ("words.csv", "categories.csv", "next_words.csv", "derived.pcfg")
ECHOED = 40  # rows of a table that the terminal gets
EXPLAINED = 10  # faults
OVERLAY = (
    "Entropy here is the overlay: simcomp's reconstruction of the figures on Hale's slides, "
    "and not the exact entropy. Surprisal is exact."
)


class ParseSettings(Settings):
    grammar: str | None
    treebank: str | None
    smooth: bool
    remove_left_recursion: bool
    sentences: str | None
    entropy: Literal["exact", "overlay"]
    unit: Unit
    end: bool
    prefix: str | None
    top: PositiveInt
    plots: NonNegativeInt

    @model_validator(mode="after")
    def _one_grammar(self) -> Self:
        if bool(self.grammar) == bool(self.treebank):
            raise ValueError("give either grammar=FILE or treebank=FILE.")
        return self


def _grammar(settings: ParseSettings) -> Grammar:
    if settings.treebank:
        from simcomp.pcfg.treebank import read_trees  # loads NLTK

        return induce_grammar(read_trees(settings.treebank), smooth=settings.smooth)
    return cast("Grammar", simcomp.load_grammar(settings.grammar or "").grammar)


def _explain(parser: Parser, fault: Any) -> str:
    if fault.status == "unknown":
        return f"is not in the grammar.{nearest(fault.word, parser.grammar.words)}"
    options = parser.next_words(fault.sentence.split()[: fault.position - 1], 5)["word"]
    return f"cannot come there. The likeliest words are: {', '.join(options)}"


def _score(parser: Parser, settings: ParseSettings, path: str, page: Page) -> pd.DataFrame:
    table = read_sentences(path)
    own = table.frame()
    if clashes := [name for name in own if name in [*COLUMNS[1:], "unit", "entropy_kind"]]:
        raise InputError(f"{path}: the column '{clashes[0]}' is also an output. Rename it.")
    texts = [split(text, table.where(row)) for row, text in enumerate(own.pop("sentence"))]
    words = parser.score(texts, entropy=settings.entropy, unit=settings.unit, end=settings.end)
    faults = words[words["status"].isin(["unknown", "ungrammatical"])]
    page.heading("Sentences")
    scored = f"Scored {len(texts) - len(faults):,} of {len(texts):,} sentences to the end"
    page.text(f"{scored}, in {settings.unit}.", echo=True)
    if settings.entropy == "overlay":
        page.warning(OVERLAY)
    for fault in faults.head(EXPLAINED).itertuples():
        place = f"{table.where(fault.sentence_number - 1)}, word {fault.position}"
        page.warning(f"{place}: '{fault.word}' {_explain(parser, fault)}")
    if len(faults) > EXPLAINED:
        page.warning(f"The status column of words.csv marks {len(faults) - EXPLAINED:,} more.")
    qualifier = " (overlay)" * (settings.entropy == "overlay")
    for _, rows in words[words["sentence_number"] <= settings.plots].groupby("sentence_number"):
        page.figure(profile(rows, settings.unit, qualifier), rows["sentence"].iloc[0])
    if len(texts) > settings.plots:
        page.text(f"The first {settings.plots} are drawn; plots={len(texts)} draws them all.")
    if len(words) <= ECHOED:
        page.table(words[["position", "word", *VALUES]], echo=True)
    return words.join(own, on=words["sentence_number"] - 1)[[*words, *own]]


def main(config: dict[str, Any], folder: Path) -> None:
    settings = ParseSettings.parse(config)
    given = _grammar(settings)
    grammar = remove_left_recursion(given) if settings.remove_left_recursion else given
    parser, page = Parser(grammar), Page("Entropy reduction")
    entropies = grammar.entropies(settings.unit)
    page.text(
        f"{settings.grammar or settings.treebank}: {len(grammar.rules):,} rules, "
        f"{len(entropies):,} categories and {len(grammar.words):,} words. The entropy of "
        f"{grammar.start} is {entropies[grammar.start]:.3f} {settings.unit}.",
        echo=True,
    )
    if given.rescaled:
        totals = listing(
            f"{name} (summed to {total:.10g})" for name, total in given.rescaled.items()
        )
        page.warning(f"Normalised the weights of {totals}.")
    categories = pd.DataFrame(entropies.items(), columns=["category", "entropy"])
    tables = {"categories": categories.assign(unit=settings.unit)}
    if settings.prefix is not None:
        tables["next_words"] = parser.next_words(settings.prefix, settings.top)
        page.table(tables["next_words"], f"Likeliest words after '{settings.prefix}'", echo=True)
    counts = {"rules": len(grammar.rules), "categories": len(entropies)}
    if settings.sentences:
        words = tables["words"] = _score(parser, settings, settings.sentences, page)
        counts |= {"sentences": int(words["sentence_number"].max()), "words": len(words)}
        counts |= {s: int(words["status"].eq(s).sum()) for s in ("unknown", "ungrammatical")}
    page.heading("Grenander's entropy of each category")
    part = f"The first {ECHOED}; categories.csv has all." * (len(entropies) > ECHOED)
    page.table(tables["categories"].head(ECHOED), part, echo=len(tables) == 1)

    derived = settings.treebank or settings.remove_left_recursion
    texts = {"derived.pcfg": str(grammar)} if derived else {}
    facts: dict[str, Any] = {
        "vocabulary": len(grammar.words),
        **counts,
        "entropy": settings.entropy,
    }
    facts |= {"normalised": given.rescaled, "settings": config}
    deliver(folder, "parse", settings.unit, tables, page, texts, **facts)
