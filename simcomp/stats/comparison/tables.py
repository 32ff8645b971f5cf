"""Every outcome against every predictor."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import pandas as pd

from simcomp.core.defaults import defaults
from simcomp.core.measure import Measure
from simcomp.errors import InputError
from simcomp.human.alignment import COMPUTED, Aligned
from simcomp.human.data import Source, read_data
from simcomp.stats.columns import names
from simcomp.stats.comparison.caveats import caveats_of, wrap_up
from simcomp.stats.comparison.design import Design, Terms
from simcomp.stats.comparison.outcome import one_outcome

Names = str | Iterable[str]
DEFAULT = defaults("compare")
MAX_SPILLOVER = 10  # studies use up to 3


@dataclass(frozen=True)
class Comparison:
    """The tables of a comparison. docs/comparison.md defines their columns.

    Attributes:
        table: The gain, held-out gain, slope and test of each outcome and predictor.
        slopes: The slope and test at the word itself and at each previous word.
        pairs: The paired permutation test of each two predictors.
        left_out: How many rows each outcome lost, and why.
        shapes: Each effect in tenths of the predictor's values.
        profiles: For each outcome, predictor and word: what `people` did, what the `baseline`
            predicts, and what is `predicted` with the predictor too.
        words: Each word of the texts, with its mean outcomes, baseline and models' measures.
        methods: For each outcome, what was fitted and held out.
        baseline: The baseline's columns.
        spillover: How many previous words count.
        caveats: What a reader of these tables should know, a sentence for each matter.
        unit: The unit of the models' information, if there are models.
        measures: What each predictor and baseline column measures, unless it is the data's own.
    """

    table: pd.DataFrame
    slopes: pd.DataFrame
    pairs: pd.DataFrame
    left_out: pd.DataFrame
    shapes: pd.DataFrame
    profiles: pd.DataFrame
    methods: pd.DataFrame
    words: pd.DataFrame
    baseline: list[str]
    spillover: int
    caveats: list[str]
    unit: str | None
    measures: dict[str, Measure]


def compare(
    data: Source,
    outcomes: Names,
    predictors: Names,
    baseline: Names = DEFAULT["baseline"],
    spillover: int = DEFAULT["spillover"],
    context: str | None = None,
    *,
    exclude: Names = (),
    columns: Mapping[str, str] | None = None,
    language: str = DEFAULT["language"],
) -> pd.DataFrame:
    """How much each predictor adds to a baseline model of each outcome: comparison.csv.

    `simcomp.compare_models` also lets models read the texts, and gives the other tables.

    Args:
        data: A table or its path, with a row for each word, or for each `participant` and word.
            It has `sentence` and `position`, or `text` and `word`.
        outcomes: Its columns that hold what people did.
        predictors: Its columns to add to the baseline, each on its own.
        baseline: Its columns, or any of `length`, `log_frequency`, `position`, `punctuation`,
            `sentence_start` and `sentence_end`, which are computed if it lacks them.
        spillover: How many previous words' values each regression has too.
        context: A column. Sentences that share its value are one text.
        exclude: Columns, as for `baseline`, that are not 0 in the rows to leave out.
        columns: The table's own names, such as `{"participant": "subject"}`.
        language: The language of `log_frequency`.

    Returns:
        A row for each `outcome` and `predictor`: the rows used (`n`), the gain in log-likelihood
        in nats (`delta_loglik`), the gain on held-out sentences (`delta_loglik_cv`, within `cv_low`
        and `cv_high`), the `slope` with its `se` and `se_robust`, and the tests `p` and `p_model`.
    """
    terms = Terms(names(predictors), names(baseline), spillover, names(exclude))
    outcomes = names(outcomes)
    aligned = align(data, outcomes, terms, context, columns, language)
    return compare_aligned(aligned, outcomes, terms).table


def align(
    data: Source,
    outcomes: list[str],
    terms: Terms,
    context: str | None,
    columns: Mapping[str, str] | None,
    language: str,
) -> Aligned:
    """Read `data` and tie its rows to their words, refusing early what no comparison could use."""
    if not outcomes:
        raise InputError("Name what people did, such as outcomes=rt.")
    if terms.spillover not in range(MAX_SPILLOVER + 1):
        raise InputError(f"spillover={terms.spillover}: give a number from 0 to {MAX_SPILLOVER}.")
    named = [*terms.predictors, *terms.exclude]
    if labels := {*outcomes, *named, *terms.baseline} & {"text", "sentence_id", "sentence", "word"}:
        raise InputError(
            f"'{labels.pop()}' says which word a row is about. To use it as a number, copy it to "
            "a column of another name."
        )
    needed = [*outcomes, *(name for name in named if name not in [*COMPUTED, "position"])]
    rows = read_data(data, columns, needed, [*named, *terms.baseline], context)
    aligned = Aligned.of(rows, context, language)
    for name in [*outcomes, *terms.predictors, *terms.exclude, *terms.baseline]:
        if name in rows.table or name in COMPUTED:
            aligned.by_word(name)  # refuses what is no number
    return aligned


def compare_aligned(
    aligned: Aligned, outcomes: list[str], terms: Terms, unit: str | None = None
) -> Comparison:
    """All the tables, for data that any models have read."""
    predictors, baseline, exclude = (
        names(map(aligned.full_name, given))
        for given in (terms.predictors, terms.baseline, terms.exclude)
    )
    terms = Terms(predictors, baseline, int(terms.spillover), exclude)
    if not predictors:
        raise InputError("Nothing to compare. Name a model, or columns as predictors=[…].")
    if both := set(outcomes) & {*predictors, *baseline}:
        raise InputError(f"'{both.pop()}' cannot predict itself. Name it as an outcome only.")

    found = {name: one_outcome(Design(aligned, name, terms)) for name in outcomes}
    tables = {
        kind: pd.concat({name: own[kind] for name, own in found.items()}, names=["outcome"])
        .reset_index("outcome")
        .reset_index(drop=True)
        for kind in found[outcomes[0]]
    }
    shown = names([*outcomes, *baseline, *predictors, *aligned.measured])
    words = aligned.texts.words.assign(
        **{name: aligned.by_word(name) for name in shown if name != "position"}
    )
    caveats = [*aligned.caveats, *caveats_of(tables, words, len(aligned.data.table))]
    if aligned.texts.control_of_row is None:  # a control word has the same punctuation
        caveats += wrap_up(tables, words, baseline)
    return Comparison(
        **tables,
        words=words,
        baseline=baseline,
        spillover=terms.spillover,
        caveats=caveats,
        unit=unit,
        measures=aligned.meanings([*predictors, *baseline]),
    )
