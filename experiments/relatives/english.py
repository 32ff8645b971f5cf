"""Our lexicon for English relative clauses, beside the PCFG of Hale's slides."""

import pandas as pd

import simcomp
from experiments.hale.phenomena import SENTENCES
from experiments.hale.reading_times import EMBEDDED_VERB, MAIN_VERB, fit_line, sets_of_times
from simcomp.core.paths import CONF

GRAMMARS = {"lexicon": "relatives", "PCFG": "relative_clauses"}
CONDITIONS = ["subject", "object"]
MEASURES = ["entropy_reduction", "surprisal"]
ITEMS = pd.DataFrame(
    [(name, SENTENCES["relative_clauses"][name]) for name in CONDITIONS],
    columns=["condition", "sentence"],
)
AFTER_WHO = 4
CLAUSE = range(3, 10)  # the positions from "who" to "editor"
OBJECT_SHARES = [0.02, 0.13, 0.5, 0.87]  # 0.13 is that of the built-in counts


def read_items() -> pd.DataFrame:
    """The words of both relative clauses, under each of the `GRAMMARS`."""
    return pd.concat(
        simcomp.load_grammar(source).read(ITEMS).assign(grammar=name)
        for name, source in GRAMMARS.items()
    )


def object_minus_subject(words: pd.DataFrame, measure: str) -> dict[str, float]:
    """For one grammar's words, how much more a measure is in the object relative."""
    subject, object_ = (
        words[words["condition"] == name].set_index("position")[measure] for name in CONDITIONS
    )
    return {
        "after_who": object_[AFTER_WHO] - subject[AFTER_WHO],
        "embedded_verb": object_[EMBEDDED_VERB["object"]] - subject[EMBEDDED_VERB["subject"]],
        "main_verb": object_[MAIN_VERB["object"]] - subject[MAIN_VERB["subject"]],
        "whole_clause": object_[CLAUSE].sum() - subject[CLAUSE].sum(),
    }


def costs(words: pd.DataFrame) -> pd.DataFrame:
    """`object_minus_subject` for each grammar and measure."""
    return pd.DataFrame(
        {"grammar": name, "measure": measure, **object_minus_subject(own, measure)}
        for measure in MEASURES
        for name, own in words.groupby("grammar", sort=False)
    )


def costs_by_share() -> pd.DataFrame:
    """The lexicon's cost in entropy reduction, if object relatives were rarer or more common."""
    counted = simcomp.grammars.read_counts(CONF / "grammars" / "relatives.train")
    rows = []
    for share in OBJECT_SHARES:
        counts = {}
        for tokens, times, *_ in counted:
            if "who" in tokens:
                is_object = tokens[tokens.index("who") + 1] in ("the", "a", "John")
                times = 100 * (share if is_object else 1 - share)  # a pair sums to 100
            counts[" ".join(tokens)] = times
        words = simcomp.load_grammar("relatives", counts).read(ITEMS)
        rows.append({"object_share": share, **object_minus_subject(words, "entropy_reduction")})
    return pd.DataFrame(rows)


def fits(words: pd.DataFrame, readers: pd.DataFrame | None) -> pd.DataFrame:
    """The line of reading time on each measure of each grammar, for each set of times."""
    rows = []
    for name, own in words.groupby("grammar", sort=False):
        for data, means in sets_of_times(own, readers).items():
            for measure in MEASURES:
                labels = {"data": data, "measure": measure, "grammar": name}
                rows.append(labels | fit_line(means, measure))
    return pd.DataFrame(rows).sort_values(["data", "measure"], kind="stable", ignore_index=True)
