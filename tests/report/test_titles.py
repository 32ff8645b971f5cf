import pytest

from simcomp.interface.composition import as_current, compose, plain
from simcomp.runs.config import as_stored, scientific
from simcomp.runs.description import describe
from tests.helpers import DATA, ROOT


def stored(arguments):
    composed, _ = compose("run", arguments.split())
    with as_current(composed):
        return scientific(as_stored(plain(composed)))


@pytest.mark.parametrize(
    "arguments, title",
    [
        ("wandb.mode=disabled reuse=false", "World frank, seed 3"),
        ("world=restaurant", "World restaurant, seed 3"),
        (
            "model.hidden=40 measures.unit=bits",
            "World frank, seed 3, measures.unit=bits, model.hidden=40",
        ),
        ("model=gru model.hidden=7", "World frank, seed 3, model=gru, model.hidden=7"),
        ("model=retrieval_integration", "World frank, seed 3, model=retrieval_integration"),
        ("holdout=frank2 space=subset", "World frank, seed 3, holdout=frank2, space=subset"),
        ("settling=hidden train.anneal=5", "World frank, seed 3, settling=hidden, train.anneal=5"),
        (f"world=file world.path={DATA}/pets.world", "World pets.world, seed 3"),
        (
            f"language=file language.path={DATA}/pets.language",
            "World frank, seed 3, language.path=pets.language",
        ),
    ],
)
def test_a_title_has_the_world_the_seed_and_the_changes(arguments, title):
    assert describe([stored(arguments)], [3]) == title


def test_an_edited_copy_is_not_the_built_in_world(tmp_path):
    (tmp_path / "frank.world").write_text((ROOT / "conf/world/frank.world").read_text() + "#\n")
    assert (
        describe([stored("world=file world.path=frank.world")], [0]) == "World frank.world, seed 0"
    )


def test_runs_are_named_by_what_they_share():
    runs = [stored(f"space.epochs=3 model.hidden={size}") for size in (10, 20)]
    assert describe(runs, [0, 1]) == "World frank, 2 seeds, space.epochs=3"
