import os
import subprocess
import sys
from pathlib import Path

from tests.helpers import ROOT

FILES = {
    "__init__": "",
    "constants": "GAIN = 2",
    "part": """from simcomp.core.jit import inline
from .constants import GAIN
scaled = inline(lambda x: GAIN * x)""",
    "main": """from simcomp.core.jit import kernel
from toy.part import scaled
@kernel
def run(x):
    return scaled(x)""",
}


def result_and_cache_hits():
    script = "from toy.main import run; print(run(1), len(run.stats.cache_hits))"
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.check_output([sys.executable, "-Bc", script], env=environment).split()


def test_a_kernel_is_compiled_anew_after_an_edit_to_what_it_inlines():
    Path("toy").mkdir()
    for name, text in FILES.items():
        Path(f"toy/{name}.py").write_text(text)
    assert result_and_cache_hits() == [b"2", b"0"]
    assert result_and_cache_hits() == [b"2", b"1"]
    Path("toy/constants.py").write_text("GAIN = 3")
    assert result_and_cache_hits() == [b"3", b"0"]
