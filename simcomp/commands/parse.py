"""`python -m simcomp.parse`: what a grammar says of its own tokens, and why."""

from pathlib import Path
from typing import Any, Literal

import pandas as pd
from pydantic import NonNegativeInt, PositiveInt

from simcomp.commands.models import Named, load_model, split_models
from simcomp.commands.output import deliver
from simcomp.core.settings import Settings
from simcomp.core.text import Sentences
from simcomp.core.units import Unit
from simcomp.errors import InputError
from simcomp.grammars import GrammarModel
from simcomp.pcfg import Parser
from simcomp.report import parse_report as report
from simcomp.report.page import Page
from simcomp.runs.settings import WandbSettings

OUTPUTS = (
    *(f"{name}.csv" for name in ("words", "categories", "next_words", "derivations", "samples")),
    "derived.pcfg",
    "derived.wmcfg",
)


class ParseSettings(Settings):
    """The settings of `parse`, apart from its grammar."""

    remove_left_recursion: bool
    sentences: str | None
    entropy: Literal["exact", "overlay"]
    unit: Unit
    end: bool
    prefix: str | None
    explain: str | None
    top: PositiveInt
    samples: NonNegativeInt
    seed: NonNegativeInt
    plots: NonNegativeInt
    wandb: WandbSettings


def main(config: dict[str, Any], folder: Path) -> None:
    """Ask the grammar that `config` names, and write its answers and a report to `folder`."""
    named, others = split_models(config)
    settings = ParseSettings.parse(others)
    given = Sentences.of(Path(settings.sentences)) if settings.sentences else None
    model = _model(named)
    facts: dict[str, Any] = {"entropy": settings.entropy, "normalised": model.grammar.rescaled}
    if settings.remove_left_recursion:
        model = _without_left_recursion(model)
    grammar, unit, top = model.grammar, settings.unit, settings.top

    page, tables = Page(f"Entropy reduction under {model.name}"), {}
    report.grammar_section(page, model, named[0][1], unit)
    if settings.prefix is not None:
        tables["next_words"] = model.next_words(settings.prefix, top)
        report.next_words_section(page, tables["next_words"], settings.prefix)
    if given is not None:
        words = model.score(given, entropy=settings.entropy, unit=unit, end=settings.end)
        report.words_section(page, model, given, words, settings.plots)
        tables["words"] = words
        facts |= {"sentences": len(given.table), "words": len(words)}
        facts |= {own: int(words["status"].eq(own).sum()) for own in ("unknown", "ungrammatical")}
    if settings.explain is not None:
        derivations = model.explain(settings.explain, top)
        explained = model.score(settings.explain, unit=unit)
        report.explanation_section(page, derivations, explained, settings.plots)
        tables["derivations"] = derivations.astype({"tree": str})
    if settings.samples:
        tables["samples"] = model.sample(settings.samples, settings.seed).astype({"tree": str})
        report.samples_section(page, tables["samples"])
    categories = pd.DataFrame(grammar.entropies(unit).items(), columns=["category", "entropy"])
    report.categories_section(page, categories, unit, echo=not tables)
    tables["categories"] = categories.assign(unit=unit)

    texts = {f"derived{grammar.suffix}": str(grammar)} if model.derived else {}
    facts = model.facts | facts | {"settings": config}
    deliver(folder, "parse", unit, tables, page, texts, config, **facts)


def _model(named: list[Named]) -> GrammarModel:
    if len(named) != 1:
        raise InputError("give either grammar=FILE or treebank=FILE.")
    model = load_model(*named[0])
    assert isinstance(model, GrammarModel)
    return model


def _without_left_recursion(model: GrammarModel) -> Parser:
    if not isinstance(model, Parser):
        raise InputError("remove_left_recursion is for PCFGs alone. Leave it out.")
    return model.without_left_recursion()
