"""`python -m simcomp.export`: worlds, spaces, languages and networks for dispace and Mesh."""

from pathlib import Path
from typing import Any

import simcomp
from simcomp.report.display import say


def main(config: dict[str, Any], folder: Path) -> None:
    """Write the files for what `config` names to `folder`."""
    for remark in simcomp.export_files(config, folder=folder):
        say(remark, "yellow")
    say(f"Results: {folder}")
