"""The Python calls that no other part times, at the usual size and at ten times it."""

import io
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import simcomp
from experiments.bench import inputs
from experiments.bench.pcfg import generate_grammar
from experiments.bench.timing import Timing, best_of, cold_and_warm, default_run
from simcomp import report, stats

PREDICTORS = ["s_syn", "dh_syn", "s_sem", "dh_sem", "position"]


def _drawn(figure) -> None:
    figure.savefig(io.BytesIO(), format="pdf")


def _on_tables(run: simcomp.Run, scale: int) -> Iterator[Timing]:
    sentences = run.table("sentences")["sentence"].tolist()
    words, size = run.read(inputs.items(sentences, 40 * scale)), f"{40 * scale} items"
    yield cold_and_warm(f"stats.experiment, {size}", lambda: stats.experiment(words, "time"))
    yield cold_and_warm(
        f"report.condition_profile as PDF, {size}",
        lambda: _drawn(report.condition_profile(words, "time")),
    )
    rows = run.words.sample(frac=scale, replace=True, random_state=0)
    size = f"{len(rows):,} rows"
    yield cold_and_warm(f"stats.stepwise, {size}", lambda: stats.stepwise(rows, "time", PREDICTORS))
    times = inputs.reading_times(sentences[:: 50 // scale])
    compare = partial(simcomp.compare_models, times, run, outcomes="rt")
    yield cold_and_warm(f"compare_models, a run and {len(times):,} word means", compare, repeats=1)


def timings(scratch: Path) -> Iterator[Timing]:
    """`large` has the commands at ten times the size, which are these calls and their imports."""
    train = partial(simcomp.train, world="restaurant", reuse=False, wandb="disabled")
    folders = iter(scratch / f"trained{number}" for number in range(2))
    yield cold_and_warm("train, restaurant", lambda: train(folder=next(folders)), repeats=1)
    yield cold_and_warm("diagnose", simcomp.diagnose, repeats=1)
    folder = default_run(scratch)
    export = partial(simcomp.export_files, run=folder, folder=scratch / "exported")
    yield cold_and_warm("export_files", export, repeats=1)
    yield cold_and_warm("regress_runs, one run", partial(simcomp.regress_runs, folder))
    run = simcomp.load(folder)
    log = partial(simcomp.log_tables, scratch / "logged", "read", {"words": run.words}, {})
    yield cold_and_warm("log_tables, 15,873 rows, offline", log, repeats=1)
    for scale in (1, 10):
        yield from _on_tables(run, scale)

    trees, grammar = scratch / "trees.penn", generate_grammar(45_000)
    for tokens in (100_000, 1_000_000):
        inputs.write_treebank(trees, grammar, tokens)
        seconds = best_of(lambda: simcomp.load_treebank(trees).read("w1"), 1)
        yield Timing(f"load_treebank, {tokens:,} tokens", seconds)
