"""Models against people."""

from collections.abc import Mapping

from simcomp.core.units import Unit, per_nat
from simcomp.errors import InputError, nearest
from simcomp.human.alignment import Aligned, Models, by_name
from simcomp.human.data import Source
from simcomp.stats.columns import names
from simcomp.stats.comparison.design import Terms
from simcomp.stats.comparison.tables import DEFAULT, Comparison, Names, align, compare_aligned


def compare_models(
    data: Source,
    models: Models = (),
    *,
    outcomes: Names,
    predictors: Names = (),
    measures: Names | None = None,
    baseline: Names = DEFAULT["baseline"],
    spillover: int = DEFAULT["spillover"],
    context: str | None = None,
    exclude: Names = (),
    columns: Mapping[str, str] | None = None,
    language: str = DEFAULT["language"],
    unit: Unit = DEFAULT["unit"],
) -> Comparison:
    """Let models read what people read, and find how much each measure adds to a baseline.

    This is `python -m simcomp.compare`. The arguments not listed here are those of
    `simcomp.stats.compare`, and `baseline` may also name a model's measure, as MODEL:MEASURE.

    Args:
        data: A table of what people did, or its path.
        models: A model, a list of them, or a dictionary that gives each a name. The seeds of a
            sweep are averaged, and each of its settings is compared as a model of its own.
        predictors: Columns of `data` to compare beside the models.
        measures: The measures to compare, from each model that has them. By default, each
            model's main ones.
        unit: The unit of the models' information, and so of their slopes.

    Returns:
        A `Comparison`. Its `table` is comparison.csv; `simcomp.report.gains` draws it.
    """
    per_nat(unit)  # refuses a wrong unit before the work
    terms = Terms(names(predictors), names(baseline), spillover, names(exclude))
    outcomes = names(outcomes)
    aligned = align(data, outcomes, terms, context, columns, language)
    for name, model in by_name(models):
        aligned.read_with(name, model, unit)
    in_baseline = [aligned.full_name(name) for name in terms.baseline]
    chosen = aligned.main if measures is None else _chosen(aligned, names(measures))
    compared = [name for name in chosen if name not in in_baseline] + terms.predictors
    terms = terms._replace(predictors=compared)
    return compare_aligned(aligned, outcomes, terms, unit if aligned.measured else None)


def _chosen(aligned: Aligned, measures: list[str]) -> list[str]:
    """The models' columns that `measures` names, alone or as MODEL:MEASURE."""
    known = {column: column.rpartition(":")[2] for column in aligned.measured}
    for name in measures:
        if name not in [*known, *known.values()]:
            raise InputError(f"No model has the measure '{name}'.{nearest(name, known.values())}")
    return [column for column, measure in known.items() if {column, measure} & {*measures}]
