"""A comparison with as many rows as Natural Stories has by participant, beside lme4's fit.

lme4 is timed if `Rscript` is on the PATH and has it.
"""

import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import simcomp
from experiments.bench.timing import Timing, best_of, time_command
from simcomp.stats.comparison.fitting import Groups, fit

PARTICIPANTS, TEXTS, SENTENCES, WORDS = 180, 10, 50, 20  # sentences of a text, words of a sentence
ROWS = 800_000
PREDICTORS = ["a", "b", "c"]
LME4 = """
suppressMessages(library(lme4))
rows <- read.csv(commandArgs(TRUE))
took <- system.time(fit <- lmer(
  rt ~ a + b + c + position + (1 | participant) + (1 | place), rows, REML = FALSE))
cat(took[["elapsed"]], format(as.numeric(logLik(fit)), digits = 15))
"""


def readings() -> pd.DataFrame:
    """Each participant reads half of the texts, and some times are missing."""
    rng, size = np.random.default_rng(0), TEXTS * SENTENCES * WORDS
    vocabulary = np.array(["".join(rng.choice(list("etaoinsr"), 2 + n % 7)) for n in range(2500)])
    place = np.arange(size)
    words = pd.DataFrame({"place": place, "word": rng.choice(vocabulary, size)})
    words["story"], words["position"] = place // (SENTENCES * WORDS), place % WORDS + 1
    words["sentence"] = words.groupby(place // WORDS)["word"].transform(" ".join)
    words[PREDICTORS] = rng.gamma(2, 3, (size, len(PREDICTORS))).round(3)
    words["rt"] = 300 + 2 * words["a"] + rng.normal(0, 25, size)
    each = []
    for participant in range(PARTICIPANTS):
        read = words[words["story"].isin(rng.permutation(TEXTS)[: TEXTS // 2])]
        times = read["rt"] + rng.normal(0, 80) + rng.normal(0, 110, len(read))
        each.append(read.assign(participant=participant, rt=times.round()))
    return pd.concat(each, ignore_index=True).sample(ROWS, random_state=0).sort_index()


def _one_fit(rows: pd.DataFrame) -> float:
    """The log-likelihood of the model in LME4."""
    columns = rows[[*PREDICTORS, "position", "rt"]]
    standardised = np.c_[np.ones(len(rows)), (columns - columns.mean()) / columns.std()]
    factors = [pd.factorize(rows[name])[0] for name in ("place", "participant")]
    fitted = fit(standardised, Groups(factors, [levels.max() + 1 for levels in factors]))
    return fitted.loglik - len(rows) * np.log(rows["rt"].std())


def _lme4(rows: pd.DataFrame, scratch: Path) -> dict[str, str | float]:
    if not shutil.which("Rscript"):
        return {}
    rows.drop(columns=["sentence", "word"]).to_csv(scratch / "lme4.csv", index=False)
    (scratch / "lme4.R").write_text(LME4)
    command = ["Rscript", scratch / "lme4.R", scratch / "lme4.csv"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        return {}
    seconds, loglik = map(float, done.stdout.split())
    assert abs(_one_fit(rows) - loglik) < 0.01, "the two fits differ"
    return {"peer": "lme4", "theirs": seconds}


def timings(scratch: Path) -> Iterator[Timing]:
    """One fit, then whole comparisons from Python and from the command line."""
    rows = readings()
    size = f"{ROWS:,} rows of {PARTICIPANTS} participants and {rows['place'].nunique():,} words"
    seconds = best_of(lambda: _one_fit(rows))
    yield Timing(f"One mixed fit, {size}", seconds, target="faster", **_lme4(rows, scratch))

    means = rows.groupby("place").first().drop(columns="participant")
    seconds = best_of(lambda: simcomp.stats.compare(means, "rt", PREDICTORS, context="story"))
    yield Timing(f"stats.compare, {len(means):,} word means, 3 predictors", seconds)

    rows.to_csv(file := scratch / "readings.csv", index=False)
    arguments = f"data={file}", "outcomes=rt", "predictors=[a,b,c]", "context=story"
    work = f"compare, {size}, 3 predictors, 44 mixed fits"
    yield time_command(work, "simcomp.compare", *arguments, target="2,000 MB")
