"""The files that a page links to."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread

from simcomp import Measure
from simcomp.core.files import read_table
from simcomp.report import Page, blocks
from simcomp.report.drawing import draw
from simcomp.report.latex import escape
from simcomp.report.style import panels


@pytest.mark.parametrize(
    "text, latex",
    [
        (r"\input{x} & 5%", r"\textbackslash{}input\{x\} \& 5\%"),
        ("$x^2_#~", r"\$x\textasciicircum{}2\_\#\textasciitilde{}"),
        ("[-0.5, 1e-3] a-1 --", "{[}$-$0.5, 1e-3] a-1 -{}-"),
        ("*a\n\nR² < 1", r"{*}a  R\textsuperscript{2} \textless{} 1"),
    ],
)
def test_text_stays_text_in_latex(text, latex):
    assert escape(text) == latex


def test_a_table_has_all_digits_as_csv_and_labels_as_latex():
    page = Page("")
    frame = pd.DataFrame({"word": ["=1+1", "a_b"], "joy": [1 / 3, np.nan], "predictor": "joy"})
    page.table(frame, "Joy & words. n = 2", note="A note.")
    page.define([Measure("joy", "Great joy", "How glad it makes", information=True)], "bits")
    page.write("report.html")
    assert "'=1+1,0.3333333333333333,joy" in Path("tables/joy-words.csv").read_text()
    assert list(read_table("tables/joy-words.csv", []).frame()["word"]) == ["=1+1", "a_b"]
    lines = Path("tables/joy-words.tex").read_text().splitlines()
    assert r"\caption{Joy \& words. n = 2. A note.}" in lines and r"\begin{tabular}{lrl}" in lines
    assert r"word & Great joy & predictor \\" in lines and r"a\_b &  & Great joy \\" in lines
    assert "Great joy,joy,bits,How glad it makes" in Path("tables/measures.csv").read_text()


def test_rows_that_a_page_has_no_room_for_are_announced(monkeypatch):
    monkeypatch.setattr(blocks, "MAX_ROWS", 50)
    page = Page("")
    page.table(pd.DataFrame({"n": range(60)}))
    page.write("report.html")
    latex = Path("tables/table.tex").read_text()
    assert all("first 50 of 60 rows" in text for text in (Path("report.html").read_text(), latex))
    assert r"\begin{longtable}" in latex and len(pd.read_csv("tables/table.csv")) == 60


def test_no_file_takes_the_place_of_another():
    titles = ["../A", "a", "A-2", "言葉", "語", "nul", "x" * 500, "x" * 501]
    for name in ("one", "other"):
        page = Page("")
        for title in titles:
            page.table(pd.DataFrame({"of": [name + title]}), title)
        page.write(f"{name}.html")
    files = list(Path().glob("*_files/tables/*.csv"))
    assert len({file.read_text() for file in files}) == 2 * len(titles)
    assert all(len(file.name) < 60 and file.stem != "nul" for file in files)


@pytest.mark.draws
def test_figures_are_small_repeatable_and_left_as_they_were():
    def written(name):
        figure, ((axes,),) = panels()
        axes.plot(*np.random.default_rng(0).random((2, 5000)), ".")
        axes.set_xlabel("<b> $5 言葉\x01")
        page = Page("")
        page.figure(figure, name="dots")
        page.write(f"{name}/report.html")
        assert figure.get_constrained_layout()
        return {file.name: file.read_bytes() for file in Path(name).rglob("*.*")}

    files = written("one")
    assert files == written("other")
    assert set(files) == {"report.html", "dots.svg", "dots.pdf", "dots.png"}
    svg = ElementTree.fromstring(files["dots.svg"])
    assert "<b> $5 言葉\ufffd" in svg.itertext() and len(list(svg.iter())) < 500
    fonts = set(re.findall(rb"/BaseFont ?/\w+\+(\w+)", files["dots.pdf"]))
    assert fonts == {b"DejaVuSans"} and b"Type3" not in files["dots.pdf"]
    assert imread("one/figures/dots.png").shape[:2] == (3.2 * 120, 6 * 120)


def test_a_logarithmic_axis_shows_numbers():
    plain, (styled, _) = Figure(), panels()
    for figure, axes in ((plain, plain.subplots()), (styled, styled.axes[0])):
        axes.semilogy([1, 1000])
        shown = "".join(ElementTree.fromstring(draw(figure)["svg"]).itertext())
        assert "103" in "".join(shown.split()) and "$" not in shown
