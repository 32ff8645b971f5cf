"""`python -m simcomp.check`: what a world and a language are like, before any training."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from simcomp.commands.output import deliver
from simcomp.core.files import read_sentences
from simcomp.errors import InputError
from simcomp.report import sections
from simcomp.report.figures import believed_against_exact
from simcomp.report.page import Page
from simcomp.runs import overview
from simcomp.runs.materials import Materials
from simcomp.runs.settings import Design
from simcomp.simulation.logic.formula import negation
from simcomp.simulation.logic.grounding import parse_formula
from simcomp.simulation.space.fidelity import conditional, fidelity
from simcomp.simulation.space.space import Space
from simcomp.simulation.world import World
from simcomp.stats.regression import correlations

EXAMPLES = 5
ECHOED = 50  # priors


class CheckSettings(Design):
    query: str | None
    queries: str | None


def _queries(settings: CheckSettings, world: World, space: Space) -> pd.DataFrame:
    asked = [(text.strip(), "") for text in (settings.query or "").split(";") if text.strip()]
    if settings.queries:
        table = read_sentences(settings.queries, column="query")
        lines = enumerate(table.text("query"))
        asked += [(text, table.where(row)) for row, text in lines if not text.startswith("#")]
    rows = []
    for text, where in asked:
        wrapped = re.fullmatch(r"P\s*\((.*)\)", text)
        parts = (wrapped[1] if wrapped else text).split("|", 1)
        formulas = [parse_formula(part, world.scope, where or f"query '{text}'") for part in parts]
        rows.append({"query": text} | conditional(world, space, *formulas))
    return pd.DataFrame(rows)


def _world(page: Page, world: World, beliefs: pd.DataFrame, echo: bool) -> dict[str, Any]:
    atoms = world.scope.atoms
    facts: dict[str, Any] = {}
    for kind, formulas in (("never", atoms.values()), ("always", map(negation, atoms.values()))):
        excluded = world.probabilities(world.logic.diagram(formulas)) == 0
        facts[f"{kind}_true"] = names = np.array(list(atoms))[excluded].tolist()
        more = f", and {len(names) - ECHOED:,} more" if len(names) > ECHOED else ""
        page.text(
            f"{kind.capitalize()} true: {', '.join(names[:ECHOED]) or 'no atom'}{more}.", echo=True
        )
    pairs = beliefs[beliefs["kind"] == "pair"]
    facts["belief_correlation"] = r = correlations(pairs, ["exact", "believed"])[0, 1]
    facts["belief_error"] = worst = (beliefs["exact"] - beliefs["believed"]).abs().max()
    page.text(
        f"Over {len(pairs):,} pairs of atoms, beliefs and exact probabilities correlate at "
        f"r = {r:.4f}. The largest difference is {worst:.3f}.",
        echo=True,
    )
    page.figure(believed_against_exact(beliefs), "Atoms, and conjunctions of two atoms.")
    page.table(_priors(beliefs), "Priors", echo=echo and len(atoms) <= ECHOED)
    return facts


def _priors(beliefs: pd.DataFrame) -> pd.DataFrame:
    atoms = beliefs[beliefs["kind"] == "atom"].drop(columns="kind")
    return atoms.rename(columns={"formula": "atom", "exact": "probability"})


def _language(page: Page, materials: Materials, sentences: pd.DataFrame) -> dict[str, Any]:
    task, ambiguous = materials.task, materials.language.ambiguous
    if materials.possible is not None:
        impossible = sentences.loc[~materials.possible, ["sentence"]]
        page.text(f"\n{len(impossible):,} sentences are impossible in this world.", echo=True)
        shortest = impossible.sort_values("sentence", key=lambda s: s.str.count(" "), kind="stable")
        for example in shortest["sentence"].head(EXAMPLES):
            page.text(f"  {example}", echo=True)
    page.text(f"{len(ambiguous):,} sentences are ambiguous.", echo=True)
    for words in sorted(ambiguous, key=len)[:EXAMPLES]:
        page.text(
            f"  {' '.join(words)}: {'; or '.join(map(str, ambiguous[words][:EXAMPLES]))}", echo=True
        )
    if blank := int((task.targets.max(axis=1) == 0)[task.situation].sum()):
        page.text(f"{blank:,} sentences have a belief of exactly 0.", echo=True)
    if held := int((task.weights == 0).sum()):
        page.text(f"{held:,} sentences are held out.", echo=True)
    page.text(
        f"Squared error at the last word: {task.baseline:,.1f} for the best constant output (the "
        f"baseline), {task.floor:,.1f} for an ideal learner (the floor).",
        echo=True,
    )
    return {
        "ambiguous_sentences": len(ambiguous),
        "error_floor": task.floor,
        "error_baseline": task.baseline,
    }


def main(config: dict[str, Any], folder: Path) -> None:
    settings = CheckSettings.parse(config)
    materials, page = Materials(settings), Page("simcomp check")
    facts: dict[str, Any] = overview.counts(materials)
    tables, asking = {}, bool(settings.query or settings.queries)
    sections.counts(page, facts)
    if (world := materials.world) and (space := materials.space):
        tables = {"queries": _queries(settings, world, space), "beliefs": fidelity(world, space)}
        tables["priors"] = _priors(tables["beliefs"])
        page.heading("World")
        facts |= _world(page, world, tables["beliefs"], echo=not asking)
    elif asking:
        raise InputError("A query needs a world. Choose one with world=…")
    if settings.language.kind != "none":
        page.heading("Language")
        tables["sentences"] = overview.sentence_table(materials)
        facts |= _language(page, materials, tables["sentences"])
    if len(answers := tables.get("queries", pd.DataFrame())):
        page.heading("Queries")
        digits = answers.map(lambda cell: cell if isinstance(cell, str) else f"{cell:.6g}")
        page.table(digits.replace("nan", "undefined"), echo=True)
    deliver(folder, "check", None, tables, page, **facts)
