"""The Python calls that no other part times, at the usual size and at ten times it."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import simcomp
from experiments.bench import inputs
from experiments.bench.pcfg import generate_grammar
from experiments.bench.timing import Timing, best_of, cold_and_warm, default_run
from simcomp import human, stats
from simcomp.report.published import PREDICTORS

CORPORA = {
    "UCL": human.read_ucl,
    "NATURAL_STORIES": human.read_natural_stories,
    "SAP": human.read_sap,
}


def _on_tables(run: simcomp.Run, scale: int) -> Iterator[Timing]:
    sentences = run.table("sentences")["sentence"].tolist()
    words, size = run.read(inputs.items(sentences, 40 * scale)), f"{40 * scale} items"
    yield cold_and_warm(f"stats.experiment, {size}", partial(stats.experiment, words, "time"))
    trials = stats.experiment(words, "time").items
    means = partial(stats.condition_means, trials, "time")
    yield cold_and_warm(f"stats.condition_means, {size}", means)

    rows = run.words.sample(frac=scale, replace=True, random_state=0)
    stepwise = partial(stats.stepwise, rows, "time", PREDICTORS)
    yield cold_and_warm(f"stats.stepwise, {len(rows):,} rows", stepwise)
    fits = inputs.as_many_runs(run.table("regression"), 20 * scale)
    yield cold_and_warm(f"stats.pool, {20 * scale} runs", partial(stats.pool, fits))

    times = inputs.reading_times(sentences[:: 50 // scale])
    compare = partial(simcomp.compare_models, times, run, outcomes="rt")
    yield cold_and_warm(f"compare_models, a run and {len(times):,} word means", compare, repeats=1)


def _on_grammars(scale: int) -> Iterator[Timing]:
    count = 10 * scale
    for name in "relative_clauses", "relatives":  # a PCFG, and a Minimalist Grammar
        grammar = simcomp.load_grammar(name)
        for method in grammar.next_words, grammar.derivations, grammar.explain:
            work = f"{method.__name__}, {name}, the likeliest {count}"
            yield cold_and_warm(work, partial(method, "the reporter who", count))
        yield cold_and_warm(
            f"sample, {name}, {100 * count:,}", partial(grammar.sample, 100 * count)
        )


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
        yield from _on_grammars(scale)
    for variable, read in CORPORA.items():
        if corpus := os.environ.get(variable):
            yield cold_and_warm(f"human.{read.__name__}", partial(read, corpus), repeats=1)

    trees, grammar = scratch / "trees.penn", generate_grammar(45_000)
    for tokens in (100_000, 1_000_000):
        inputs.write_treebank(trees, grammar, tokens)
        seconds = best_of(lambda: simcomp.load_treebank(trees).read("w1"), 1)
        yield Timing(f"load_treebank, {tokens:,} tokens", seconds)
