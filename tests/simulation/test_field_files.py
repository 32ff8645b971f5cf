from pathlib import Path

import numpy as np
import pytest

from simcomp.errors import InputError
from simcomp.network.mesh_weights import read_weights
from simcomp.simulation.formats.dispace import read_observations, read_vectors
from simcomp.simulation.formats.mesh_set import read_set, write_set
from simcomp.simulation.language.holdout import read_holdout
from simcomp.simulation.language.language import Language
from simcomp.simulation.language.table import read_readings
from tests.helpers import DATA, SMALL, command, summary, table

NEW = """Dimensions 2 2
BeginItem
Name "no go"
Meta "m"
Input 1 0
Input 0.5 1 Target 1e-60 0.5
EndItem
"""
OLD = 'Item "no go" 2 "m"\r\nInput 1 0 Target 1e-60 0.5\r\nInput 0.5 1 Target 1e-60 0.5\r\n'


@pytest.mark.parametrize("text", [NEW, OLD])
def test_both_forms_of_a_set(text):
    Path("a.set").write_text(text + text + text.replace("1e-60 0.5", "1e-60 0.25"))
    language, situations, inputs = read_set("a.set")
    assert (language.texts, language.weights.tolist()) == (["no go"], [3])
    assert (situations.tolist(), inputs.tolist()) == ([[2e-60, 0.625]], [[0.5, 1], [1, 0]])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("no go", "no", "line 2: 1 words in the name and 2 inputs"),
        ("Input 1 0", "Input 1 x", "line 5"),
        ("Input 1 0", "Input 1", "length differs"),
        ("Input 1 0", "Input 1 0 Target 0 0", "2 different targets"),
        ("no go", "no no", "another input"),
        ("BeginItem", "", "no items"),
        ("5\nEndItem\n", "", "line 2: the file ends within this item"),
    ],
)
def test_a_bad_set_is_refused(old, new, message):
    Path("a.set").write_text(NEW.replace(old, new))
    with pytest.raises(InputError, match=message):
        read_set("a.set")


def test_mesh_weights_under_any_group_names():
    Path("w").write_text(
        "b -> mid\n0.1\n\nwords -> mid\n1\n2\n\nProjection mid out\nDimensions 1 3\n4 5 6\n"
    )
    with pytest.raises(InputError, match="not an SRN"):
        read_weights("w", np.eye(2), 3)
    Path("w").write_text(
        "x -> mid\n1 2\n3 4\n5 6\n\nold -> mid\n7 8\n9 0\n\nmid -> y\n1\n2\n\nb -> y\n3\n"
    )
    found = {name: v.tolist() for name, v in read_weights("w", np.array([[1.0, 0, 1]]), 1).items()}
    assert found == {
        "bias": [0, 0],
        "w_in": [[6], [8]],
        "w_rec": [[7, 9], [8, 0]],
        "output.bias": [3],
        "output.weight": [[1, 2]],
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2\na -> b\n3 4\n", "line 1: not a projection"),
        ("a -> b\n1 2\na -> b\n3 4\n", "line 3: a second projection from a to b"),
        ("a -> b\n1 2\n3\n", "line 3: not a full row"),
        ("a -> b\n1 2\nbias -> b\n", "from bias to b are missing"),
        ("Projection a b\nDimensions 2 2\n1 2\n", "from a to b are missing"),
    ],
)
def test_damaged_weights_are_refused(text, message):
    Path("w").write_text(text)
    with pytest.raises(InputError, match=message):
        read_weights("w", np.eye(2), 3)


def test_a_letter_is_the_same_however_it_is_composed(pets_world):
    def saved(text):
        Path("t.csv").write_text(text.replace("ë", "e\u0308"), encoding="utf-8")
        return "t.csv"

    scope, logic = pets_world.scope, pets_world.logic
    rows = "sentence,meaning\nzoë sleeps,sleeps(dog)\ncat sleeps,sleeps(cat)\n"
    language = Language.of(read_readings(saved(rows), scope), logic)
    assert language.texts == ["cat sleeps", "zoë sleeps"]
    held = read_holdout(saved("group,words\ng,zoë *\n"), language, scope, logic)
    assert held["g"].tolist() == [False, True]
    assert read_set(saved(NEW.replace("no", "zoë"))).language.texts == ["zoë go"]
    assert read_vectors(saved("f(zoë),g\n1,0\n"), ["f(zoë)"]).vectors.tolist() == [[1]]


def test_a_misspelt_optional_column_is_refused(pets_world, pets_language):
    Path("t.csv").write_text("sentence,meaning,Weights,group,word\ncat,sleeps(cat),2,g,cat\n")
    with pytest.raises(InputError, match="'weights' meant as 'weight'"):
        list(read_readings("t.csv", pets_world.scope))
    with pytest.raises(InputError, match="'word' meant as 'words'"):
        read_holdout("t.csv", pets_language, pets_world.scope, pets_world.logic)


def test_vectors_are_matched_to_atoms_by_name():
    Path("v").write_text("extra;G;F(a, b)\n0;0,5;1\n")
    assert read_vectors("v", ["f(a,b)", "g"]).vectors.tolist() == [[1, 0.5]]
    with pytest.raises(InputError, match=r"no vector for the atom 'extras'. Did you mean 'extra'"):
        read_vectors("v", ["extras"])
    with pytest.raises(InputError, match=r"line 2: 'G' is 0.5. It must be 0 or 1"):
        read_observations("v")
    Path("v").write_text("g,remark\n0.5,new\n")
    assert read_vectors("v", ["g"]).vectors.tolist() == [[0.5]]


def test_atoms_that_differ_in_letter_case_do_not_share_a_vector():
    Path("v").write_text("a,b\n0.5,1\n")
    with pytest.raises(InputError, match="no vector for the atom 'A'"):
        read_vectors("v", ["a", "A"])


def test_a_set_is_written_with_every_digit():
    Path("a.set").write_text(NEW)
    targets = np.array([[0, 1, 0.1 + 0.2, 1e-5, 1 / 3e60, 5e-324, 1 - 2**-53]])
    write_set(read_set("a.set")._replace(situations=targets), Path("b.set"))
    assert read_set("b.set").situations.tolist() == targets.tolist()


def test_a_holdout_by_meaning_needs_formulas(pets_world):
    Path("a.set").write_text(NEW)
    Path("h.csv").write_text("group,meaning\ng,sleeps(cat)\n")
    with pytest.raises(InputError, match="line 2: a Mesh set has no formulas"):
        read_holdout("h.csv", read_set("a.set").language, pets_world.scope, pets_world.logic)


def test_an_exported_run_comes_back_the_same(pets_run):
    command("export", f"run={pets_run}", into="out")
    quiet, exact = "wandb.mode=disabled", "measures.frequencies=exact"
    command("run", *SMALL, exact, into="ours")
    weights = "model=mesh", "model.path=out/network.weights"
    vectors = "space=file", "space.path=out/space.vectors"
    observed = "world=observations", "world.path=out/world.observations"
    command("run", "language=mesh", "language.path=out/sentences.set", *weights, quiet, into="set")
    command(
        "run",
        "language=table",
        "language.path=out/sentences.csv",
        *observed,
        *vectors,
        *weights,
        quiet,
        into="table",
    )
    ours = table("ours/words.csv").drop(columns="s_sem_exact")
    for folder, unknown in (("set", ["possible"]), ("table", [])):
        theirs = table(f"{folder}/words.csv")
        assert theirs[unknown].isna().all(axis=None) and summary(Path(folder))["converged"]
        for column in ours.columns.drop(unknown):
            assert list(theirs[column]) == pytest.approx(list(ours[column]), abs=1e-9), column
    command("read", "run=set", "sentence=cat sleeps", into="read")
    assert table("read/words.csv")["time"].notna().all()
    assert (
        read_vectors("out/space.vectors").vectors.tolist()
        == read_vectors(pets_run / "vectors.csv").vectors.tolist()
    )


def test_franks_language_goes_with_observations_alone():
    command("export", "language=none", "observations=300", into="out")
    command("check", "world=observations", "world.path=out/world.observations", into="check")
    facts = summary(Path("check"))
    assert facts["sentences"] == 13_556 and 0 < facts["possible_prefixes"] < 10_933
    assert list(table("check/priors.csv")["atom"]) == list(table(DATA / "frank_priors.csv")["atom"])
