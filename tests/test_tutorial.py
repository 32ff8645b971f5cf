import re
import shlex
from pathlib import Path

from tests.helpers import ROOT, command, summary, table


def test_the_tutorial_does_what_it_says():
    text, said = (ROOT / "docs/tutorial.md").read_text(), ""
    for name, body in re.findall(r'^```\w+(?: title="(.*?)")?\n(.*?)^```', text, re.S | re.M):
        if name:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(body)
            continue
        for line in body.replace("\\\n", " ").splitlines():
            python, flag, module, *arguments = shlex.split(line)
            assert (python, flag) == ("python", "-m")
            if "-m" in arguments:
                arguments.append("hydra/launcher=basic")  # in this process, which is quicker
            said += command(module.removeprefix("simcomp."), *arguments).out
    for claim in ("242 states", "144 sentences", "ann runs in the library"):
        assert claim in text and claim in said
    assert "9 sentences are impossible" in said
    prior, given = table(next(Path("outputs").glob("*/queries.csv")))["exact"]
    assert given < prior and summary(Path("first"))["converged"]
    in_park = table("reading/inferences.csv")["at(ann, park)"]
    assert in_park.iloc[0] < in_park.iloc[-1]
    contrast = table("experiment/contrasts.csv").query("outcome == 'time'").iloc[1]
    assert contrast["term"] == "unlikely − likely" and contrast["estimate"] > 0
    assert len(summary(Path("experiment"))["runs"]) == 4
