"""`python -m simcomp.compare`: which measures predict what people did?"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import pandas as pd
from pydantic import BeforeValidator, model_validator

import simcomp
from simcomp.commands.models import load_model, split_models
from simcomp.commands.output import deliver
from simcomp.core.settings import Names, Settings
from simcomp.core.units import Unit
from simcomp.report.comparison import comparison_page
from simcomp.runs.settings import WandbSettings

TABLES = ("slopes", "pairs", "left_out", "shapes", "words")  # beside comparison.csv
OUTPUTS = ("comparison.csv", *(f"{name}.csv" for name in TABLES))


def _listed(value: Any) -> Any:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


AnyNames = Annotated[list[str], BeforeValidator(_listed)]  # none, one, or a list


class Corpus(Settings):
    """A public corpus and where it is: conf/corpus/."""

    name: Literal["ucl", "natural_stories", "sap"] | None
    path: str | None = None
    outcomes: Names | None = None
    realign: bool | None = None

    def read(self) -> pd.DataFrame:
        """Its table."""
        options = self.model_dump(include={"path", "realign"}, exclude_none=True)
        return getattr(simcomp.human, f"read_{self.name}")(**options)


class CompareSettings(Settings):
    """The keys of conf/compare.yaml, but for those that name models."""

    data: str | None
    corpus: Corpus
    outcomes: Names | None
    predictors: AnyNames
    measures: Names | None
    baseline: AnyNames
    spillover: int
    exclude: AnyNames
    context: str | None
    language: str
    unit: Unit
    columns: dict[str, str | None]
    wandb: WandbSettings

    @model_validator(mode="after")
    def _has_data(self) -> Self:
        if (self.data is None) == (self.corpus.name is None):
            raise ValueError("give either data=FILE, or corpus=NAME with corpus.path=DIR.")
        return self


def main(config: dict[str, Any], folder: Path) -> None:
    """Compare the models that `config` names with its data, and write the results to `folder`."""
    named, others = split_models(config)
    settings = CompareSettings.parse(others)
    facts = []

    def loaded() -> Iterator[simcomp.Model]:
        """Models are slow to load and large, so each waits for its turn to read."""
        for source in named:
            model = load_model(*source)
            facts.append(model.facts)
            yield model

    comparison = simcomp.compare_models(
        settings.data or settings.corpus.read(),
        loaded(),
        outcomes=settings.outcomes or settings.corpus.outcomes or [],
        **settings.model_dump(exclude={"data", "corpus", "outcomes", "wandb"}),
    )
    source = Path(settings.data).name if settings.data else settings.corpus.name
    page = comparison_page(comparison, f"Models against people: {source}")
    tables = {"comparison": comparison.table} | {name: getattr(comparison, name) for name in TABLES}
    unit, caveats = comparison.unit, comparison.caveats
    summary: dict[str, Any] = {"settings": config, "models": facts, "caveats": caveats}
    deliver(folder, "compare", unit, tables, page, config=config, **summary)
