"""What a world and a language are like, before any training."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from simcomp.core.files import read_sentences
from simcomp.errors import InputError
from simcomp.interface.composition import Config
from simcomp.interface.keywords import one_config
from simcomp.report.comprehension import space_facts, vector_facts
from simcomp.runs import overview
from simcomp.runs.materials import Materials
from simcomp.runs.settings import Design
from simcomp.simulation.logic.formula import negation
from simcomp.simulation.logic.grounding import parse_formula
from simcomp.simulation.space.fidelity import conditional, fidelity
from simcomp.simulation.space.space import Space
from simcomp.simulation.world import World


class CheckSettings(Design):
    """The settings of `check`."""

    query: str | None
    queries: str | None


@dataclass(repr=False)
class Diagnosis:
    """What `diagnose` found. A table is empty if there is no world, or no language, to fill it.

    Attributes:
        facts: Counts, the atoms that are `never_true` or `always_true`, how well beliefs keep the
            probabilities, and the error's floor and baseline.
        priors: Each atom's exact probability, and the belief in it.
        beliefs: The same for atoms and for pairs of them.
        queries: Each query's `exact` and `believed` answer.
        sentences: Each sentence's meaning and weight, whether it is `possible`, its
            `comprehension_ceiling`, and whether the space can hold it (`in_space`).
        ambiguous: A row for each `meaning` of each ambiguous `sentence`.
    """

    facts: dict[str, Any]
    priors: pd.DataFrame = field(default_factory=pd.DataFrame)
    beliefs: pd.DataFrame = field(default_factory=pd.DataFrame)
    queries: pd.DataFrame = field(default_factory=pd.DataFrame)
    sentences: pd.DataFrame = field(default_factory=pd.DataFrame)
    ambiguous: pd.DataFrame = field(default_factory=pd.DataFrame)

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {value}" for name, value in self.facts.items())


def diagnose(*overrides: str | Config, **settings: Any) -> Diagnosis:
    """Do what `python -m simcomp.check` does: examine a world and a language, and train nothing.

    It takes settings as `train` does, and `query="P(a | b)"`. It writes no file.
    """
    design = CheckSettings.parse(one_config("check", overrides, settings))
    materials = Materials(design)
    found = Diagnosis(dict(overview.counts(materials)))
    if (world := materials.world) and (space := materials.space):
        found.queries = _queries(design, world, space)
        _examine_world(found, world, space)
    elif design.query or design.queries:
        raise InputError("A query needs a world. Choose one with world=…")
    if design.language.kind != "none":
        _examine_language(found, materials)
    return found


def _queries(settings: CheckSettings, world: World, space: Space) -> pd.DataFrame:
    """A row for each query, first those of `query` and then those in the file `queries`."""
    texts = [text.strip() for text in (settings.query or "").split(";")]
    asked = [(text, f"query '{text}'") for text in texts if text]  # each with its place
    if settings.queries:
        table = read_sentences(settings.queries, column="query")
        lines = enumerate(table.text("query"))
        asked += [(text, table.where(row)) for row, text in lines if not text.startswith("#")]
    rows = []
    for text, where in asked:
        wrapped = re.fullmatch(r"P\s*\((.*)\)", text)
        parts = (wrapped[1] if wrapped else text).split("|", 1)
        formulas = [parse_formula(part, world.scope, where) for part in parts]
        rows.append({"query": text} | conditional(world, space, *formulas))
    return pd.DataFrame(rows)


def _examine_world(found: Diagnosis, world: World, space: Space) -> None:
    atoms = world.scope.atoms
    for kind, formulas in (("never", atoms.values()), ("always", map(negation, atoms.values()))):
        excluded = world.probabilities(world.logic.diagram(formulas)) == 0
        found.facts[f"{kind}_true"] = np.array(list(atoms))[excluded].tolist()
    found.beliefs = beliefs = fidelity(world, space)
    single = beliefs[beliefs["kind"] == "atom"].drop(columns="kind")
    found.priors = single.rename(columns={"formula": "atom", "exact": "probability"})
    found.facts |= vector_facts(beliefs)


def _examine_language(found: Diagnosis, materials: Materials) -> None:
    task, ambiguous = materials.task, materials.language.ambiguous
    found.sentences = overview.sentence_table(materials).join(overview.ceiling_table(materials))
    shortest_first = sorted(ambiguous, key=len)
    readings = [(" ".join(s), str(meaning)) for s in shortest_first for meaning in ambiguous[s]]
    found.ambiguous = pd.DataFrame(readings, columns=["sentence", "meaning"])
    found.facts |= {
        "ambiguous_sentences": len(ambiguous),
        "zero_belief_sentences": int((task.targets.max(axis=1) == 0)[task.situation].sum()),
        **space_facts(found.sentences),
        "held_out": int((task.weights == 0).sum()),
        "error_floor": task.floor,
        "error_baseline": task.baseline,
    }
