"""Many runs as one study: grouped by the settings that differ, summarised over seeds."""

import zlib
from collections import Counter
from typing import Any

import pandas as pd

from simcomp.errors import InputError

TOTAL = "total"  # stands for all predictors together
KEYS = ["subset", "outcome", "predictor"]
KINDS = ["kind", "rule", "_target_"]  # the keys that say what a part is
STATISTICS = ["coefficient", "r2_added", "share"]
MAX_NAMED = 2  # settings; among more, a label names only the unusual values


def differing(configs: list[dict[str, Any]]) -> pd.DataFrame:
    """A row for each run's flat config, and a column for each setting with several values, as text.

    A run whose kind of part lacks a setting, as a subset space lacks `epochs`, takes the usual
    value. One that merely leaves it out has the value `unset`.
    """
    texts = [{key: _text(value) for key, value in config.items()} for config in configs]
    table = pd.DataFrame(texts, index=range(len(configs)))
    for key, column in table.items():
        part = key.partition(".")[0]
        kinds = table.reindex(columns=[f"{part}.{name}" for name in KINDS])
        kind = kinds.astype(object).fillna("").sum(axis=1)  # their texts, joined
        applies = kind.isin(kind[column.notna()])  # some run of this kind has the setting
        table[key] = column.mask(column.isna() & applies, "unset").fillna(_usual(column))
    return table.loc[:, table.nunique() > 1]


def labels(settings: pd.DataFrame) -> list[str]:
    """The name of each run's group, such as `model.hidden=40`, from what `differing` gave."""
    unnamed = {}
    if settings.shape[1] > MAX_NAMED:
        unnamed = {key: _usual(column) for key, column in settings.items()}
    found = []
    for _, run in settings.iterrows():
        named = [f"{key}={value}" for key, value in run.items() if value != unnamed.get(key)]
        found.append(" ".join(named) or "base")
    return found


def with_totals(regression: pd.DataFrame) -> pd.DataFrame:
    """The stepwise tables with one more row for each fit: the predictor `total`, with its R²."""
    if regression["predictor"].eq(TOTAL).any():
        raise InputError(f"'{TOTAL}' stands for all predictors together. Rename that column.")
    keys = [key for key in ("setting", "run", "seed", "subset", "outcome") if key in regression]
    fits = regression.groupby(keys, sort=False, dropna=False)
    totals = fits["r2_added"].sum(min_count=1).reset_index()
    totals = totals.assign(predictor=TOTAL, share=totals["r2_added"])
    return pd.concat([regression, totals], ignore_index=True)


def pool(regression: pd.DataFrame) -> pd.DataFrame:
    """The medians over runs of their stepwise tables, which a column `run` tells apart.

    Gives a row for each predictor and for the `total`, within each `setting`, `subset` and
    `outcome` that the tables have. `runs` counts the runs with a fit. The columns that end in
    `_low` and `_high` hold the least and the greatest value, and are empty if there is only one.
    """
    keys = [key for key in ("setting", *KEYS) if key in regression]
    groups = with_totals(regression).groupby(keys, sort=False)
    pooled = _median_and_range(groups, STATISTICS, counted="r2_added")
    return pooled.assign(step=groups["step"].median().to_numpy())


def effects(regression: pd.DataFrame, settings: pd.DataFrame) -> pd.DataFrame:
    """What each value of a setting does to the variance shares, against the setting's usual value.

    Runs are compared in pairs that have the same seed and differ in that setting alone.
    `settings` is what `differing` gave, indexed by run. Gives the medians over pairs, as `pool`.
    """
    shares, changes = with_totals(regression).join(settings, on="run"), []
    for key in settings:
        base, others = _usual(settings[key]), settings.columns.drop(key)
        at_base = shares[key] == base
        pairs = shares[~at_base].merge(
            shares[at_base], on=[*others, "seed", *KEYS], suffixes=("", "_base")
        )
        change = f"{key}: {base} → " + pairs[key].astype(str)
        gain = pairs["share"] - pairs["share_base"]
        changes.append(pairs[KEYS].assign(change=change, share=gain))
    if all(pairs.empty for pairs in changes):
        return pd.DataFrame()
    groups = pd.concat(changes).groupby(["change", *KEYS], sort=False)
    return _median_and_range(groups, ["share"], counted="share")


def _median_and_range(groups: Any, columns: list[str], counted: str) -> pd.DataFrame:
    found = {"runs": groups[counted].count()}
    for name in columns:
        values = groups[name]
        several = values.count() > 1
        found[name] = values.median()
        found[f"{name}_low"] = values.min().where(several)
        found[f"{name}_high"] = values.max().where(several)
    return pd.DataFrame(found).reset_index()


def _text(value: object) -> str:
    """A text of several lines, such as a world, is named by its checksum."""
    text = "null" if value is None else str(value)
    return f"text-{zlib.crc32(text.encode()):08x}" if "\n" in text else text


def _usual(values: pd.Series) -> str:
    """The commonest value; of several, the first."""
    return Counter(values.dropna()).most_common(1)[0][0]
