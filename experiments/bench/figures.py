"""Each figure of `simcomp.report`, drawn and saved as a PDF."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from matplotlib.figure import Figure

import simcomp
from experiments.bench import inputs
from experiments.bench.inputs import SENTENCE
from experiments.bench.timing import Timing, cold_and_warm, default_run
from simcomp import report, stats
from simcomp.report.published import PREDICTORS

Drawing = partial[Figure]  # a function of `report`, with its arguments


def _save(draw: Callable[[], Figure]) -> None:
    draw().savefig(io.BytesIO(), format="pdf")


def _of_one_size(run: simcomp.Run) -> Iterator[Drawing]:
    """The figures of a sentence or a run, which do not grow with the data."""
    yield partial(report.word_profile, run.read(SENTENCE), ["time", "s_sem"])
    yield partial(report.heat_map, run.infer(SENTENCE))
    yield partial(report.settling_trajectory, run.trajectory(SENTENCE))
    yield partial(report.training_curve, run.table("curve"), run.summary)
    yield partial(report.believed_against_exact, run.table("beliefs"))
    yield partial(report.stepwise_plot, run.table("regression"))
    derivations = simcomp.load_grammar("relatives").derivations("the reporter who")
    yield partial(report.draw_tree, derivations["tree"][0])


def _growing(run: simcomp.Run, scale: int) -> Iterator[tuple[Drawing, str]]:
    sentences = run.table("sentences")["sentence"].tolist()
    words, size = run.read(inputs.items(sentences, 40 * scale)), f"{40 * scale} items"
    experiment = stats.experiment(words, "time")
    yield partial(report.condition_profile, words, "time"), size
    yield partial(report.condition_plot, experiment.conditions, experiment.items), size

    rows = run.words.sample(frac=scale, replace=True, random_state=0)
    scatter = partial(report.outcomes_against_predictors, rows, "time", PREDICTORS)
    yield scatter, f"{len(rows):,} rows"
    fits = inputs.as_many_runs(run.table("regression"), 20 * scale)
    yield partial(report.shares_by_setting, fits, "time"), f"{20 * scale} runs"

    times = inputs.reading_times(sentences[:: 50 // scale])
    comparison, size = simcomp.compare_models(times, run, outcomes="rt"), f"{len(times):,} words"
    yield partial(report.gains, comparison.table), size
    yield partial(report.effect_shapes, comparison), size
    yield partial(report.sentence_profiles, comparison), size


def timings(scratch: Path) -> Iterator[Timing]:
    run = simcomp.load(default_run(scratch))
    drawings = [(draw, "a PDF") for draw in _of_one_size(run)]
    for draw, size in [*drawings, *_growing(run, 1), *_growing(run, 10)]:
        yield cold_and_warm(f"report.{draw.func.__name__}, {size}", partial(_save, draw), repeats=1)
