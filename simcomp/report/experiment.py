"""The report of a factorial experiment: condition means, contrasts, and the profile."""

import pandas as pd

from simcomp.report.display import p_text
from simcomp.report.experiment_figures import condition_plot, draw_profile_means, profile_means
from simcomp.report.labels import label, unit_of
from simcomp.report.page import Page
from simcomp.report.sections import in_words
from simcomp.stats.items import Experiment

ALPHA = 0.05  # the findings name the contrasts whose p is below this
MAX_NAMED = 4  # contrasts in one finding
MAX_SETTINGS = 3  # with findings of their own; the top of a page has no room for more
MEANS = "low and high bound the 95% confidence interval, which is over n runs or items."
CONTRASTS = (
    "Each level of a factor is tested against the first level. se is the standard error, df the "
    "degrees of freedom (Satterthwaite's), and n the number of values used. p is not corrected for "
    "the number of tests."
)


def experiment_sections(page: Page, result: Experiment, words: pd.DataFrame | None = None) -> None:
    """Add an experiment's findings, figures and tables to `page`, for each setting.

    Args:
        page: Where they go.
        result: What `stats.experiment` gave.
        words: The table that it was given, for the word-by-word profile by condition.
    """
    settings = result.conditions["setting"].unique() if "setting" in result.conditions else []
    if len(settings) < 2:
        _findings(page, result, "")
        _sections(page, result, words, "")
        return
    for number, setting in enumerate(settings):
        own = Experiment(*(table[table["setting"] == setting] for table in result))
        if number < MAX_SETTINGS:
            _findings(page, own, f" ({setting})")
        rows = None if words is None else words[words["setting"] == setting]
        _sections(page, own, rows, f": {setting}")
    if len(settings) > MAX_SETTINGS:
        page.finding(f"These are {MAX_SETTINGS} of {len(settings)} settings. All are below.")


def _findings(page: Page, result: Experiment, setting: str) -> None:
    for outcome, means in result.conditions.groupby("outcome", sort=False):
        subject = f"{label(outcome, unit_of(result.items))} at the critical word{setting}"
        means = means.dropna(subset="mean").sort_values("mean", kind="stable")
        if means.empty:
            page.finding(f"{subject} is undefined in every condition.")
            continue
        low, high = (f"{row['mean']:z,.3f}" for _, row in means.iloc[[0, -1]].iterrows())
        if low == high:
            said = f"{subject} is {low} in every condition that has a value."
        else:
            lowest, highest = means["condition"].iloc[[0, -1]]
            said = f"{subject} is highest in '{highest}' ({high}) and lowest in '{lowest}' ({low})."
        contrasts = result.contrasts[result.contrasts["outcome"] == outcome].iloc[1:]
        page.finding(f"{said} {_tested(contrasts)}".strip())


def _tested(contrasts: pd.DataFrame) -> str:
    """The `contrasts`, which do not include the intercept, in a sentence."""
    if contrasts.empty:
        return ""
    if contrasts["p"].isna().all():
        return "The differences could not be tested."
    clear = contrasts[contrasts["p"] < ALPHA]
    if clear.empty:
        return f"No contrast has p < {ALPHA}."
    terms = [
        f"{row.term} ({row.estimate:+z,.3f}, {p_text(row.p)})"
        for row in clear.head(MAX_NAMED).itertuples()
    ]
    if len(clear) > MAX_NAMED:
        terms.append(f"and {len(clear) - MAX_NAMED} more")
    return f"Contrasts with p < {ALPHA}: {'; '.join(terms)}."


def _sections(page: Page, result: Experiment, words: pd.DataFrame | None, setting: str) -> None:
    items, conditions, contrasts = result
    unit = f" Information is in {unit_of(items)}." if unit_of(items) else ""
    page.heading(f"At the critical word{setting}")
    caption = (
        "Means with 95% intervals over the runs, each of which has a faint dot. If there is one "
        "run, or the runs do not differ, the intervals and dots are for items."
    )
    page.figure(condition_plot(conditions, items), caption, "conditions")
    shown = conditions[["outcome", "condition", "mean", "low", "high", "n", "over"]]
    page.table(shown, f"Condition means{setting}", echo=True, name="conditions", note=MEANS + unit)
    shown = contrasts[["outcome", "term", "estimate", "se", "df", "p", "n"]]
    page.table(shown, f"Contrasts{setting}", echo=True, name="contrasts", note=CONTRASTS + unit)
    for model, fitted in contrasts.groupby("model", sort=False):
        outcomes = ", ".join(in_words(page, name) for name in fitted["outcome"].unique())
        notation = ", which is lme4's notation for random intercepts" if "|" in model else ""
        page.text(f"The statistical model for {outcomes}: {model}{notation}.", echo=True)
    if words is None:
        return
    page.heading(f"Word by word, by condition{setting}")
    means = profile_means(words, list(conditions["outcome"].unique()))
    caption = (
        "Means with 95% intervals. Sentences are aligned at the critical word, which is shaded. "
        "Each mean is over the items that have a word there."
    )
    page.figure(draw_profile_means(means, words), caption, "profile")
    note = f"The offset counts words from the critical one. {MEANS}{unit}"
    page.table(means, f"Means at each word{setting}", name="profile", note=note)
