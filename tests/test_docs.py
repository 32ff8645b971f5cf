import re

import pytest

import simcomp
from simcomp.grammars import measures as of_grammars
from simcomp.lm import measures as of_lms
from simcomp.network import measures as of_networks
from tests.helpers import ROOT

DECLARED = [of_networks.MEASURES, of_grammars.MEASURES, of_lms.MEASURES]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def table_of(measures):
    rows = ["| Column | Name | Definition | Information | Tokens |", "|---|---|---|---|---|"]
    for m in measures:
        definition = m.definition.rstrip(".").replace("|", "\\|")
        information = "Yes" if m.information else "No"
        rows.append(f"| `{m.name}` | {m.label} | {definition} | {information} | {m.combine} |")
    return "\n".join(rows)


@pytest.mark.parametrize("measures", DECLARED, ids=["networks", "grammars", "language models"])
def test_the_tables_of_measures_come_from_their_declarations(measures):
    expected = table_of(measures)
    page = (ROOT / "docs/measures.md").read_text("utf-8")
    assert expected in page, f"Put this table in docs/measures.md:\n{expected}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.S)
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


@pytest.mark.parametrize("module", [simcomp, simcomp.stats, simcomp.report])
def test_the_docs_name_every_public_function(module):
    text = "".join((ROOT / f"docs/{page}.md").read_text("utf-8") for page in ("python", "reports"))
    functions = [name for name in module.__all__ if name.islower()]
    assert [name for name in functions if not re.search(rf"[`.]{name}\b", text)] == []
