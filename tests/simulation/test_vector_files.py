from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from simcomp.errors import InputError
from simcomp.simulation.formats.dispace import read_observations, read_vectors

ATOMS = ["f(a,b)", "g"]
ROWS = np.array([[0.25, 1, 0.5], [0, 0.75, 1]])
EVENTS = """Dimensions 2 3

BeginItem
Name "f(a,b)"
Meta "f(a,b)"
Input 0 0 Target 0.25 1 0.5
EndItem

BeginItem
Name "g"
Input 0 0 Target 0 0.75 1
EndItem
"""
LEGACY = 'Item "f(a, b)" 1 "f"\nInput 0 Target .25 1 .5\n\nItem "g" 1 "g"\nInput 0 Target 0 .75 1\n'


def saved(contents):
    if isinstance(contents, dict):
        np.savez_compressed("v.npz", **contents)
        return "v.npz"
    Path("v").write_text(contents)
    return "v"


@pytest.mark.parametrize("atoms", [None, ATOMS])
@pytest.mark.parametrize(
    "contents",
    [
        EVENTS,
        LEGACY,
        "f(a,b) 0.25 1 0.5\ng 0 0.75 1\n",
        "Vectors 2027\n\nf(a, b)  0.25 1 0.5\ng 0 0.75 1\n",
        "f(a,b),0.25,1,0.5\ng,0,0.75,1\n",
        "```\nf(a,b),0.25,1,0.5\ng,0,0.75,1\n```\n",
        "f(a,b),0.25,1,0.5,\ng,0,0.75,1,\n",
        "atom;1;2;3\nf(a,b);0,25;1;0,5\ng;0;0,75;1\n",
        '"V1" "V2" "V3"\n"f(a,b)" 0.25 1 0.5\n"g" 0 0.75 1\n',
        '"f(a,b)" "g"\n"V1" 0.25 0\n"V2" 1 0.75\n"V3" 0.5 1\n',
        pd.DataFrame(ROWS, ATOMS).to_csv(),
        pd.DataFrame(ROWS, ATOMS).rename_axis("atom").to_csv(sep="\t"),
        pd.DataFrame(ROWS, ATOMS).T.to_csv(),
        dict(zip(ATOMS, ROWS, strict=True)),
        {"atoms": ATOMS, "vectors": ROWS},
        {"m": ROWS.T.astype("f4"), "names": np.array(ATOMS, bytes), "seed": 3},
    ],
)
def test_every_layout_gives_the_same_space(contents, atoms):
    space = read_vectors(saved(contents), atoms)
    assert (space.atoms, space.vectors.T.tolist()) == (ATOMS, ROWS.tolist())


def test_the_worlds_atoms_say_which_side_they_are_on():
    path = saved(",q1,q2\np1,0,0.5\np2,1,0.25\n")
    assert read_vectors(path, ["p2"]).vectors.tolist() == [[1], [0.25]]
    assert read_vectors(path, ["q2"]).vectors.tolist() == [[0.5], [0.25]]


@pytest.mark.parametrize("contents", ["a 1 0 1\nb 0 0 1\n", {"a": [1, 0, 1], "b": [0, 0, 1]}])
def test_observations_come_in_the_same_layouts(contents):
    atoms, states = read_observations(saved(contents))
    assert (atoms, states.tolist()) == (["a", "b"], [[1, 0], [0, 0], [1, 1]])


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (EVENTS.replace('"g"', '"f(a,b)"'), r"'f\(a,b\)' is there twice"),
        (EVENTS.replace("0.75 1", "0.75"), "line 9.*'g' has 2 values"),
        (EVENTS.replace("Meta", "Input 1 0\nMeta"), "line 3: an event needs"),
        ("a 0.1 0.2\nb 0.3 1.5\n", "line 2, value 2: 'b' is 1.5"),
        ("a 0.1 0.2\nb 0.3 0.4\nc 0.5\n", "line 3: 2 cells for 3 columns"),
        ("a 0.1 0.2\nb 0.3\nc 0.5 0.4\n", "line 2: 2 cells for 3 columns"),
        ("a,0.1,0.2\nb,,0.4\n", "line 2, value 1: 'b' is empty"),
        ("a,0.1,,0.3\nb,0,1,0.4\n", "line 1, value 2: 'a' is empty"),
        ({"atoms": ATOMS, "vectors": np.eye(2)}, "neither side is surely the atoms"),
        ({"atoms": ATOMS, "vectors": np.eye(3)}, "neither side is surely the atoms"),
        ({"vectors": ROWS}, "needs an array of numbers for each atom"),
        ({"atoms": np.array(ATOMS, object), "vectors": ROWS}, "Python objects"),
    ],
)
def test_bad_vectors_are_refused(contents, message):
    with pytest.raises(InputError, match=message):
        read_vectors(saved(contents))


def test_an_archive_that_is_cut_off_or_too_large_is_refused(monkeypatch):
    whole = Path(saved({"a": np.zeros(1000)})).read_bytes()
    monkeypatch.setattr("simcomp.simulation.formats.layouts.MAX_BYTES", 1000)
    with pytest.raises(InputError, match="Use fewer dimensions"):
        read_vectors("v.npz")
    Path("v.npz").write_bytes(whole[:-30])
    with pytest.raises(InputError, match="damaged"):
        read_vectors("v.npz")
