import shutil
from pathlib import Path

import pandas as pd
import pytest

import simcomp
from simcomp.errors import InputError
from simcomp.runs.summary import checksum
from tests.helpers import DATA, command, table


def test_values_equal_the_runs_own_whatever_the_batch(pets_run):
    shutil.copytree(pets_run, "moved")
    model, logged = simcomp.load("moved"), table("moved/words.csv")
    together = model.read(logged["prefix"][::-1]).groupby("sentence").tail(1)[::-1]
    alone = pd.concat(model.read(prefix).tail(1) for prefix in logged["prefix"])
    names = [measure.name for measure in model.measures]
    for read in (together, alone):
        pd.testing.assert_frame_equal(
            read[names].reset_index(drop=True), logged[names], atol=1e-12, rtol=0
        )


def test_outside_the_language_only_the_network_has_values(pets_run):
    words = simcomp.load(pets_run).read("Cat mat cat.")
    assert list(words["word"]) == ["Cat", "mat", "cat."]
    assert list(words["read_as"]) == ["cat", "mat", "cat"]
    assert list(words["in_language"]) == list(words["s_syn"].notna()) == [True, False, False]
    assert words[["time", "s_online", "erp_hidden"]].notna().all(axis=None)
    with pytest.raises(InputError, match=r"word 2: .* 'sleep'. Did you mean 'sleeps'"):
        simcomp.load(pets_run).read("cat sleep")


def test_inference_and_the_trajectory(pets_run):
    model = simcomp.load(pets_run)
    last = model.infer("cat is on bed").iloc[-1]
    assert last["on(cat,bed)"] == last.iloc[3:].max() and last["on(cat,mat)"] == last.iloc[3:].min()
    either = model.infer("cat is on bed", ["some s in spot: on(cat, s) and s = bed"]).iloc[-1, -1]
    assert either == pytest.approx(last["on(cat,bed)"])
    course, times = model.trajectory("cat is on bed"), model.read("cat is on bed")["time"]
    ends = course.groupby("position").last()
    assert list(ends["elapsed"]) == pytest.approx(list(times.cumsum()))
    assert ends["rate"][times.to_numpy() > 0].to_numpy() == pytest.approx(0.1, abs=1e-4)


def test_the_command_keeps_the_inputs_columns(pets_run):
    Path("s.csv").write_text("Sentence;code\nno is null;007\ncat sleeps;=x\n")
    command(
        "read",
        f"run={pets_run}",
        "sentences=s.csv",
        "infer=sleeps(cat); not on(no,mat)",
        into="out",
    )
    words = table("out/words.csv")
    assert list(words.columns[:3]) == ["sentence", "position", "word"]
    assert list(words["code"]) == ["007"] * 3 + ["'=x"] * 2
    assert list(table("out/inferences.csv").columns[3:5]) == ["sleeps(cat)", "not on(no,mat)"]
    command("read", f"run={pets_run}", "sentence=null", into="one")
    assert list(table("one/words.csv")["word"]) == ["null"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sentence,Time\ncat,1", "own column 'Time'"),
        ("sentence\ncat\n\ncat flies", "s.csv, line 4, word 2"),
        ("sentence,item,critical_position\ncat,1,1", "need a column 'condition'"),
        ("sentence,item,condition,critical_position\ncat,1,a,2", "line 2: critical_position"),
    ],
)
def test_bad_sentences_are_refused(pets_run, text, message):
    Path("s.csv").write_text(text)
    assert message in command("read", f"run={pets_run}", "sentences=s.csv", fails=True).error


def test_an_option_of_another_kind_of_model_is_refused():
    error = command("read", "grammar=tall_boy", "sentence=the", "parents=tags", fails=True).error
    assert "parents=tags goes with treebank=" in error


def test_items_read_by_every_run_of_a_sweep(pets_sweep):
    rows = [
        f"{pet},{spot},4,{pet} is on {spot}"
        for pet in ("cat", "dog", "no")
        for spot in ("mat", "bed")
    ]
    Path("i.csv").write_text("\n".join(["item,condition,Critical Position,sentence", *rows]))
    command("read", f"run={pets_sweep}", "sentences=i.csv", "outcomes=time", into="out")
    trials, first = table("out/items.csv"), "setting == 'settling.threshold=0.1'"
    assert len(trials) == 36 and set(trials["word"]) == {"mat", "bed"}
    means = trials.query(first).groupby("condition")["time"].mean()
    assert list(table("out/conditions.csv").query(first)["mean"]) == pytest.approx(
        [means.mat, means.bed]
    )
    contrast = table("out/contrasts.csv").query(first).iloc[1]
    assert (contrast["term"], contrast["estimate"]) == (
        "bed − mat",
        pytest.approx(means.bed - means.mat),
    )


@pytest.mark.parametrize("stored", sorted((DATA / "runs").iterdir()), ids=lambda path: path.name)
def test_a_run_of_every_released_format_opens_whole(stored):
    shutil.copytree(stored, "old")
    logged, model = table("old/words.csv"), simcomp.load("old")
    read = model.read(logged["prefix"]).groupby("sentence_id").tail(1)
    assert list(read["time"]) == pytest.approx(list(logged["time"]), abs=1e-6)
    assert model.infer("cat sleeps", "some p in pet: sleeps(p)").iloc[-1, -1] > 0
    command("regress", "runs=old", into="again")
    assert list(table("again/regression.csv")["r2_added"]) == pytest.approx(
        list(table("old/regression.csv")["r2_added"])
    )
    command("export", "run=old", into="export")
    command("run", "resume=old")
    assert Path("export/network.weights").exists()


def test_a_run_whose_world_is_now_refused_still_opens():
    """Format 1 let a world state a set twice."""
    shutil.copytree(min((DATA / "runs").iterdir()), "old")
    (world,) = Path("old/inputs").glob("*.world")
    world.write_text(world.read_text() + "set spot = mat, bed\n")
    renamed = world.rename(world.with_stem(f"pets-{checksum(world)[:8]}"))
    config = Path("old/config.yaml")
    config.write_text(config.read_text().replace(world.name, renamed.name))
    logged = table("old/words.csv")
    read = simcomp.load("old").read(logged["prefix"]).groupby("sentence_id").tail(1)
    for name in ("time", "s_syn", "s_sem", "dh_sem"):
        assert list(read[name]) == pytest.approx(list(logged[name]), abs=1e-6, nan_ok=True)
    assert read["s_sem_exact"].isna().all()


def test_a_run_folder_cannot_bring_its_own_code(pets_run, tmp_path, monkeypatch):
    shutil.copytree(pets_run, "gift")
    Path("gift/net.py").write_text("open('ran', 'w')")
    config = Path("gift/config.yaml")
    config.write_text(config.read_text().replace("simcomp.network.recurrent", "gift.net"))
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match="would run code"):
        simcomp.load("gift")
    assert not Path("ran").exists()
