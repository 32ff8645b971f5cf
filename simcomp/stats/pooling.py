"""Many runs as one study: grouped by the settings that differ, summarised over seeds."""

import zlib
from collections import Counter
from typing import Any

import pandas as pd

TOTAL = "total"
KEYS = ["subset", "outcome", "predictor"]
KINDS = ["kind", "rule", "_target_"]  # the keys that say what a part is
STATISTICS = ["coefficient", "r2_added", "share"]
INTERVAL = {"low": 0.025, "high": 0.975}  # of the seeds


def _text(value: object) -> str:
    text = "null" if value is None else str(value)
    return f"text-{zlib.crc32(text.encode()):08x}" if "\n" in text else text


def differing(configs: list[dict[str, Any]]) -> pd.DataFrame:
    """A row for each run and a column for each setting with several values, as text.

    A run whose kind of part lacks a setting, as a subset space lacks `epochs`, takes the usual
    value. One that merely leaves it out has the value `unset`.
    """
    texts = [{key: _text(value) for key, value in config.items()} for config in configs]
    table = pd.DataFrame(texts, index=range(len(configs)))
    for key, column in table.items():
        kinds = [f"{key.partition('.')[0]}.{name}" for name in KINDS]
        kind = table.reindex(columns=kinds).astype(object).fillna("").sum(axis=1)
        applies = kind.isin(kind[column.notna()])
        table[key] = column.mask(column.isna() & applies, "unset").fillna(usual(column))
    return table.loc[:, table.nunique() > 1]


def usual(values: pd.Series) -> str:
    return Counter(values.dropna()).most_common(1)[0][0]


def labels(settings: pd.DataFrame) -> list[str]:
    """Each run's group. Among many settings, only the unusual values are named."""
    skipped = {k: usual(column) for k, column in settings.items()} if settings.shape[1] > 2 else {}
    rows = (settings.iloc[n].items() for n in range(len(settings)))
    return [
        " ".join(f"{key}={value}" for key, value in row if skipped.get(key) != value) or "base"
        for row in rows
    ]


def with_totals(regression: pd.DataFrame) -> pd.DataFrame:
    fits = regression.groupby(
        ["setting", "run", "seed", "subset", "outcome"], sort=False, dropna=False
    )
    totals = fits["r2_added"].sum(min_count=1).reset_index()
    totals = totals.assign(predictor=TOTAL, share=totals["r2_added"])
    return pd.concat([regression, totals], ignore_index=True)


def _summarise(groups: Any, columns: list[str]) -> pd.DataFrame:
    parts = [groups[columns].median(), groups.size().rename("runs")]
    parts += [groups[columns].quantile(q).add_suffix(f"_{end}") for end, q in INTERVAL.items()]
    ordered = [name + end for name in columns for end in ("", "_low", "_high")]
    return pd.concat(parts, axis=1)[["runs", *ordered]].reset_index()


def pool(regression: pd.DataFrame) -> pd.DataFrame:
    """Medians, with the range that holds 95% of the seeds. `regression` has a `setting` column."""
    groups = with_totals(regression).groupby(["setting", *KEYS], sort=False)
    return _summarise(groups, STATISTICS).assign(step=groups["step"].median().to_numpy())


def effects(regression: pd.DataFrame, settings: pd.DataFrame) -> pd.DataFrame:
    """What each value of a setting does to the variance shares, against the setting's usual value.

    Runs are compared in pairs that have the same seed and differ in that setting alone.
    `settings` is indexed by run.
    """
    shares = with_totals(regression).join(settings, on="run")
    changes = []
    for key in settings:
        base, same = usual(settings[key]), [*settings.columns.drop(key), "seed", *KEYS]
        pairs = shares[shares[key] != base].merge(shares[shares[key] == base], on=same)
        change = f"{key}: {base} → " + pairs[f"{key}_x"].astype(str)
        changes.append(pairs[KEYS].assign(change=change, share=pairs["share_x"] - pairs["share_y"]))
    if not sum(map(len, changes)):
        return pd.DataFrame()
    return _summarise(pd.concat(changes).groupby(["change", *KEYS], sort=False), ["share"])
