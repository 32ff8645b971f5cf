import inspect
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

import simcomp
from simcomp.errors import InputError
from simcomp.network import measures
from tests.helpers import DATA, PETS, SMALL, command, table, words

AS_KEYWORDS = {
    "world": (DATA / "pets.world").read_text(),
    "language": (DATA / "pets.language").read_text(),
    "space": {"dimensions": 20, "samples": 2000},
}
TRAINING = {"model": {"hidden": 24}, "train": {"min_sentences": 0}, "wandb": "disabled"}


def test_strings_and_keywords_give_the_commands_numbers(pets_run):
    torch.manual_seed(7)
    state = torch.get_rng_state()
    by_strings = simcomp.train(*SMALL)
    by_keywords = simcomp.train(**AS_KEYWORDS, **TRAINING, reuse=False, folder="my run [1]")
    assert words(by_strings.folder) == words("my run [1]") == words(pets_run)
    assert by_strings.folder.parent == Path("outputs").absolute()
    pd.testing.assert_frame_equal(by_keywords.words, simcomp.load(pets_run).words)
    assert torch.equal(torch.get_rng_state(), state)


def test_a_sweep_from_python_is_the_commands(pets_sweep):
    sweep = simcomp.train(*SMALL, "hydra/launcher=basic", seed=[0, 2], folder="sweep")
    assert [words(run.folder) for run in sweep.runs] == [words(pets_sweep / n) for n in "04"]
    read = sweep.read(["cat sleeps", "dog is on mat"])
    assert list(read["run"].unique()) == ["0", "1"] and list(read["seed"].unique()) == [0, 2]
    second = read[read["run"] == "1"]["time"]
    assert list(second) == list(sweep.runs[1].read(["cat sleeps", "dog is on mat"])["time"])


def test_diagnose_is_check():
    command("check", *PETS, "query=sleeps(cat) | on(cat,bed)", into="c")
    found = simcomp.diagnose(**AS_KEYWORDS, query="sleeps(cat) | on(cat,bed)")
    assert found.queries["exact"][0] == pytest.approx(3 / 4)
    for name in ("priors", "queries"):
        pd.testing.assert_frame_equal(getattr(found, name), table(f"c/{name}.csv"))
    assert [path.name for path in Path().iterdir()] == ["c"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"modle": "gru"}, "no setting 'modle'"),
        ({"model": {"hidden": 0}}, "model.hidden=0"),
        ({"train": {"speed": 3}}, "no setting 'train.speed'"),
        ({"world": "atoms a\nalways b\n"}, "line 2"),
        ({"world": Path("missing.world")}, "No such file"),
    ],
)
def test_a_bad_keyword_is_a_short_error(settings, message):
    with pytest.raises(InputError, match=message):
        simcomp.train(**settings, folder="run")
    assert not Path("run").exists()


def test_a_space_too_wide_for_its_language_is_refused_before_it_is_trained(monkeypatch):
    monkeypatch.setattr("simcomp.runs.materials.competitive_layer", None)
    many = " | ".join(f"w{n}" for n in range(150))
    language = f"S -> W1 W2 => a\nW -> {many} => true\n"
    with pytest.raises(InputError, match="20,000 dimensions is over"):
        simcomp.diagnose(world="atoms a, b\n", language=language, space={"dimensions": 20_000})


@pytest.mark.parametrize("kind", ["run", "grammar"])
def test_every_model_reads_alike(kind, pets_run):
    Path("g.pcfg").write_text("S -> 'cat' V [1]\nV -> 'sleeps' [.25] | 'is' 'null' [.75]\n")
    model = simcomp.load(pets_run) if kind == "run" else simcomp.load_grammar("g.pcfg")
    items = pd.DataFrame({"sentence": ["Cat sleeps.", "cat is null"], "item": ["x", "y"]})
    bits, nats = model.read(items, unit="bits"), model.read(items, unit="nats")
    assert list(bits.columns[:3]) == ["sentence", "position", "word"]
    assert list(bits["sentence_id"]) == [1, 1, 2, 2, 2] and list(bits["item"]) == list("xxyyy")
    for measure in model.measures:
        scale = np.log(2) if measure.information else 1
        np.testing.assert_allclose(bits[measure.name] * scale, nats[measure.name])
    Path("items.csv").write_text(items.to_csv(index=False))
    named = f"run={pets_run}" if kind == "run" else "grammar=g.pcfg"
    command("read", named, "sentences=items.csv", "unit=bits", into="out")
    for name in model.outcomes:
        np.testing.assert_allclose(table("out/words.csv")[name], bits[name])


def test_a_context_carries_the_networks_state_on(pets_run):
    run = simcomp.load(pets_run)
    rows = pd.DataFrame({"sentence": ["cat is", "dog", "on bed"], "story": [1, 2, 1]})
    read, whole = run.read(rows, context="story"), run.read("cat is on bed")
    assert list(read["position"]) == [1, 2, 1, 1, 2]
    assert list(read.query("story == 1")["time"]) == pytest.approx(list(whole["time"]))


@pytest.mark.parametrize("stored", sorted((DATA / "runs").iterdir()), ids=lambda path: path.name)
def test_a_new_measure_is_one_function_and_breaks_no_stored_run(stored, monkeypatch):
    monkeypatch.setattr(measures, "MEASURES", dict(measures.MEASURES))
    monkeypatch.setattr("simcomp.runs.words.MEASURES", measures.MEASURES)

    @measures.measure("Activity", "The sum of the output")
    def activity(steps):
        return steps.layers["output"].sum(axis=1)[1:]

    shutil.copytree(stored, "old")
    run = simcomp.load("old")
    read = run.read(run.words["prefix"]).groupby("sentence_id").tail(1)
    assert read["activity"].gt(0).all()
    assert list(run.words["activity"]) == pytest.approx(list(read["activity"]))
    assert words("old") == words(stored)


def test_the_hidden_layer_can_be_what_settles(pets_run):
    usual = simcomp.load(pets_run).words
    for kind in ("neural", "hidden"):
        simcomp.train(*SMALL, settling=kind, reuse=pets_run, folder=kind)
    np.testing.assert_allclose(simcomp.load("neural").words["time"], usual["time"], atol=1e-4)
    hidden = simcomp.load("hidden").words
    assert hidden["time"].notna().all() and not np.allclose(hidden["time"], usual["time"])
    assert list(hidden["time_ideal"]) == list(usual["time_ideal"])


def public_names(module):
    for name in module.__all__:
        value = getattr(module, name)
        yield f"{module.__name__}.{name}", value
        if inspect.isclass(value):
            own = (key for key in vars(value) if not key.startswith("_"))
            members = ((key, getattr(value, key)) for key in own)
            yield from ((f"{name}.{k}", v) for k, v in members if inspect.isfunction(v))


@pytest.mark.parametrize("module", [simcomp, simcomp.stats])
def test_every_public_name_has_a_docstring(module):
    assert [name for name, value in public_names(module) if not inspect.getdoc(value)] == []
