import os

import pytest

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests run two at a time

from simcomp.simulation.world.microworld import Microworld
from tests.helpers import DATA, ROOT, SMALL, command, drawing, language_of

for name in [name for name in os.environ if name.startswith("WANDB_")]:
    del os.environ[name]
os.environ["WANDB_MODE"] = "disabled"  # a test that wants W&B takes the fixture `wandb_default`

QUICK = ("grammars", "pcfg", "simulation")  # folders in which no file takes long


def pytest_collection_modifyitems(items):
    """The quick files come last, so that neither worker is left to finish a slow one alone."""
    items.sort(key=lambda item: item.path.parent.name in QUICK)


@pytest.fixture(autouse=True, scope="session")
def _blank_figures():
    """Drawing is much of the time of a small run, and few tests look at the result."""
    with drawing(False):
        yield


@pytest.fixture(autouse=True)
def _drawn_if_marked(request):
    with drawing(request.node.get_closest_marker("draws") is not None):
        yield


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def wandb_default(monkeypatch):
    """W&B as a new user has it: offline."""
    monkeypatch.delenv("WANDB_MODE")


@pytest.fixture(scope="session")
def frank_world():
    return Microworld((ROOT / "conf/world/frank.world").read_text())


@pytest.fixture(scope="session")
def frank_language(frank_world):
    return language_of((ROOT / "conf/language/frank.language").read_text(), frank_world)


@pytest.fixture(scope="session")
def pets_world():
    return Microworld((DATA / "pets.world").read_text())


@pytest.fixture(scope="session")
def pets_language(pets_world):
    return language_of((DATA / "pets.language").read_text(), pets_world)


@pytest.fixture(scope="session")
def pets_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pets") / "run"
    command("run", *SMALL, into=folder)
    return folder


@pytest.fixture(scope="session")
def pets_sweep(tmp_path_factory):
    """Three seeds by two thresholds."""
    folder = tmp_path_factory.mktemp("sweep")
    swept = "seed=0,1,2", "settling.threshold=0.1,0.2", "hydra/launcher=basic"
    command("run", "-m", *SMALL, *swept, f"hydra.sweep.dir={folder}")
    return folder
