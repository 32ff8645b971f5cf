"""`python -m simcomp.read`: a model reads sentences or experimental items."""

from pathlib import Path
from typing import Any, Self

import pandas as pd
from pydantic import model_validator

import simcomp
from simcomp import stats
from simcomp.commands.models import LOADERS, Named, load_model, split_models
from simcomp.commands.output import deliver
from simcomp.core.settings import Names, Settings
from simcomp.core.text import Sentences
from simcomp.core.units import Unit
from simcomp.errors import InputError, nearest
from simcomp.report import comprehension
from simcomp.report.page import Page
from simcomp.report.read_report import SHOWN, network_figures, reading_page, sentence_section
from simcomp.runs.settings import WandbSettings

OUTPUTS = (
    *("words.csv", "inferences.csv", "comprehension.csv"),
    *("items.csv", "conditions.csv", "contrasts.csv"),
)
INFERRED = 100  # sentences up to which every atom is scored unasked


class ReadSettings(Settings):
    """The settings of `read`, apart from its model."""

    sentences: str | None
    sentence: str | None
    unit: Unit | None
    context: str | None
    infer: str | None
    outcomes: Names | None
    factors: Names
    wandb: WandbSettings

    @model_validator(mode="after")
    def _one_input(self) -> Self:
        if (self.sentences is None) == (self.sentence is None):
            raise ValueError("Give either sentences=FILE or sentence='some words'.")
        return self

    @property
    def formulas(self) -> list[str] | None:
        """What `infer` asks for; None for every atom."""
        asked = [text.strip() for text in (self.infer or "").split(";") if text.strip()]
        return None if asked in ([], ["atoms"]) else asked


def main(config: dict[str, Any], folder: Path) -> None:
    """Let the model that `config` names read, and write its tables and a report to `folder`."""
    named, others = split_models(config)
    settings = ReadSettings.parse(others)
    given = _sentences(settings)
    is_experiment = "critical_position" in given.table
    if is_experiment:
        stats.check_items(given, settings.factors, settings.context)
    model = _model(named, settings)
    words = model.read(given, settings.unit, settings.context)
    tables, unit = {"words": words}, settings.unit or model.unit
    outcomes, result = settings.outcomes or model.outcomes, None
    if is_experiment:
        result = stats.experiment(words, outcomes, settings.factors, settings.context)
        tables |= result._asdict()

    source = Path(settings.sentences).name if settings.sentences else "A sentence"
    page = reading_page(model, words, source, outcomes, result)
    first = words[words["sentence_id"] <= SHOWN]
    if named[0][0] == "run":
        tables["comprehension"] = scored = comprehension.by_sentence(words)
        comprehension.reading_section(page, scored, result.items if result else None)
        tables["inferences"] = _network_parts(page, model, given, first, settings)
    else:
        if len(given.table) > SHOWN:
            page.text(f"Below are the first {SHOWN} sentences. words.csv has them all.")
        for _, rows in first.groupby("sentence_id"):
            sentence_section(page, rows, model, outcomes, echo=len(given.table) == 1)
    facts: dict[str, Any] = {"sentences": len(given.table), **model.facts}
    deliver(folder, "read", unit, tables, page, config=config, **facts)


def _sentences(settings: ReadSettings) -> Sentences:
    if settings.sentences is None:
        return Sentences.of(str(settings.sentence))
    columns = [*stats.ITEM_COLUMNS, *settings.factors, *filter(None, [settings.context])]
    return Sentences.of(Path(settings.sentences), columns)


def _model(named: list[Named], settings: ReadSettings) -> simcomp.Model:
    """Runs, however many, read as one model. Of any other kind, one reads at a time."""
    model: simcomp.Model
    if named and all(kind == "run" for kind, _, _ in named):
        model = simcomp.load([source for _, source, _ in named])
    elif len(named) != 1:
        raise InputError(f"Give one of: {', '.join(f'{kind}=…' for kind in LOADERS)}")
    elif settings.infer:
        raise InputError("Only a trained network has beliefs to infer. Leave out infer.")
    else:
        model = load_model(*named[0])
    known = [measure.name for measure in model.measures]
    known += [note.name for note in model.notes if note.name in comprehension.NAMES]
    if unknown := [name for name in settings.outcomes or [] if name not in known]:
        hint = nearest(unknown[0], known) or f" This model has: {', '.join(known)}."
        raise InputError(f"outcomes: there is no measure '{unknown[0]}'.{hint}")
    return model


def _network_parts(
    page: Page, sweep: Any, given: Sentences, first: pd.DataFrame, settings: ReadSettings
) -> pd.DataFrame:
    """Adds the first run's view of the `first` sentences to the page, and gives the inferences."""
    run, formulas = sweep.runs[0], settings.formulas
    if len(sweep.runs) > 1 or len(given.table) > SHOWN:
        page.text(f"Below are the first sentences as run {run.name} reads them.")
    own = first[first["run"] == run.name]
    scores = None
    if run.atoms or settings.infer:
        scores = run.infer(given.head(SHOWN), formulas, settings.context)
    echo = len(given.table) == 1
    for number, rows in own.groupby("sentence_id"):
        course = run.trajectory(given.so_far(number - 1, settings.context), formulas)
        understood = None if scores is None else scores.loc[rows.index]
        drawn = (settings.outcomes or run.outcomes) if echo else []
        sentence_section(page, rows, run, drawn, echo)
        network_figures(page, number, understood, course, run.settling.threshold)
        if echo and formulas and understood is not None:
            page.terminal(understood.drop(columns=["sentence", "position"]))
    by_default = len(given.table) <= INFERRED and all(run.atoms for run in sweep.runs)
    if settings.infer or by_default:
        return sweep.infer(given, formulas, settings.context)
    return pd.DataFrame()
