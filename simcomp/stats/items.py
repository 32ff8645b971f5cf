"""A table of items as an experiment: checked before it is read, and analysed afterwards."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from simcomp.core.defaults import defaults
from simcomp.core.text import Sentences
from simcomp.errors import InputError
from simcomp.stats.columns import is_empty, is_gap, names, require
from simcomp.stats.design import fixed_effects
from simcomp.stats.factorial import condition_means, contrasts

ITEM_COLUMNS = ["item", "condition", "critical_position"]


class Experiment(NamedTuple):
    """The tables of a factorial experiment. `read` writes each as NAME.csv.

    Attributes:
        items: A row for each run and sentence, at its critical word.
        conditions: What `condition_means` gives, for each `outcome`.
        contrasts: What `contrasts` gives, for each `outcome`.
    """

    items: pd.DataFrame
    conditions: pd.DataFrame
    contrasts: pd.DataFrame


def check_items(
    sentences: Sentences, factors: str | Sequence[str] | None = None, context: str | None = None
) -> None:
    """Raise an `InputError` that names the line, unless `experiment` can analyse these items.

    A row whose `critical_position` is empty or NA is a filler, and needs no item, condition or
    factor. It may share a condition with the items only if it is the context of one: that is, if
    the two have the same value in the column `context`.
    """
    factors = names(factors or defaults("read")["factors"])
    table, places = sentences.table, sentences.places
    require(table, [*ITEM_COLUMNS, *factors], f"{sentences.source}: items need")
    filler = is_gap(table["critical_position"])
    if filler.all():
        raise InputError(f"{sentences.source}: 'critical_position' is empty. Fill it in.")
    for name in ["item", "condition", *factors]:
        if (missing := is_empty(table[name]) & ~filler).any():
            raise InputError(
                f"{places[missing.argmax()]}: '{name}' is empty. Fill it in or, if this is a "
                "filler, leave critical_position empty."
            )
    forgotten = filler & table["condition"].isin(table["condition"][~filler])
    if context:
        forgotten &= ~sentences.column(context).isin(table[context][~filler])
    if forgotten.any():
        raise InputError(
            f"{places[forgotten.argmax()]}: 'critical_position' is empty. Fill it in or, if this "
            "is a filler, give it a condition of its own. If it is a context, add context=COLUMN."
        )
    positions, lengths = _critical_positions(table), table["sentence"].str.split().str.len()
    names_a_word = positions.between(1, lengths) & (positions % 1 == 0)
    if (outside := ~filler & ~names_a_word).any():
        row = outside.argmax()
        raise InputError(f"{places[row]}: critical_position must be from 1 to {lengths[row]}.")
    fixed_effects(table[~filler], factors)  # refuses factors that are not crossed


def experiment(
    words: pd.DataFrame,
    outcomes: str | Sequence[str] | None = None,
    factors: str | Sequence[str] | None = None,
    context: str | None = None,
) -> Experiment:
    """Condition means and contrasts at the critical words, with the runs as participants.

    Fillers are left out, and a sentence that several lists repeat counts once. Runs with different
    settings are different populations, and are analysed apart.

    Args:
        words: What a model's `read` gave for a table with the columns `item`, `condition` and
            `critical_position`.
        outcomes: The measures to analyse. By default, all of the model's.
        factors: The columns to cross. By default, `condition`.
        context: What `read` was given for it.
    """
    factors = names(factors or defaults("read")["factors"])
    require(words, ["sentence", "position", "word", "sentence_id"], "A table of words needs")
    outcomes = names(outcomes or _measures(words))
    require(words, outcomes, "The outcomes need")
    sentences = words.drop_duplicates("sentence_id").reset_index(drop=True)
    places = [f"sentence {n}" for n in sentences["sentence_id"]]
    check_items(Sentences(sentences, places), factors, context)

    items = words[words["position"] == _critical_positions(words)]
    items = items.assign(critical_position=items["position"]).reset_index(drop=True)
    items = items[~_repeats(items, outcomes, factors)].reset_index(drop=True)
    means, tests = [], []
    for label, trials in _populations(items):
        for outcome in outcomes:
            means.append(condition_means(trials, outcome).assign(outcome=outcome, **label))
            tests.append(contrasts(trials, outcome, factors).assign(outcome=outcome, **label))
    return Experiment(items, *(pd.concat(parts, ignore_index=True) for parts in (means, tests)))


def _critical_positions(table: pd.DataFrame) -> pd.Series:
    """As numbers, whether they came as text or not. A filler has none."""
    return pd.to_numeric(table["critical_position"].astype(object), errors="coerce").astype(float)


def _measures(words: pd.DataFrame) -> list[str]:
    """`read` puts a model's measures between these two columns."""
    found = list(words.loc[:, "word":"sentence_id"].select_dtypes("float"))
    if not found:
        raise InputError("The table has no measures where `read` puts them. Name the outcomes.")
    return found


def _repeats(items: pd.DataFrame, outcomes: list[str], factors: list[str]) -> pd.Series:
    """The rows that say again what a run gave for a sentence. Another context makes a new row."""
    keys = [name for name in {"run", "item", "condition", "sentence", *factors} if name in items]
    first = items.groupby(keys, dropna=False)[outcomes].transform("first")
    same = np.isclose(items[outcomes].astype(float), first.astype(float), equal_nan=True)
    return items.duplicated(keys) & same.all(axis=1)


def _populations(items: pd.DataFrame) -> list[tuple[dict[str, str], pd.DataFrame]]:
    """The trials of each setting, with the column that names it. A lone model has no setting."""
    if "run" not in items or "setting" not in items:
        return [({}, items)]
    settings = items.groupby("setting", sort=False, dropna=False)
    return [({"setting": setting}, trials) for setting, trials in settings]
