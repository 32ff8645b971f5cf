import json
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.helpers import ROOT

FACTS = """
import json
effects = result.contrasts.query("term == 'unlikely − likely'")
print(json.dumps({
    "runs": len(networks.runs), "exact": found.queries["exact"][0],
    "estimates": list(effects["estimate"]), "p": list(effects["p"]),
    "grammar": list(by_grammar.conditions["mean"]),
}))
"""


def test_the_notebook_does_what_it_says():
    notebook = nbformat.read(ROOT / "docs/notebook.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(FACTS))
    NotebookClient(notebook, timeout=600).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    facts = json.loads(outputs[-1].text)
    assert facts["runs"] == 4 and facts["exact"] == pytest.approx(1 / 7)
    assert len(facts["estimates"]) == 2 and min(facts["estimates"]) > 0 and max(facts["p"]) < 0.05
    assert facts["grammar"] == pytest.approx([1, 1])
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert Path("profile.pdf").stat().st_size > 0
