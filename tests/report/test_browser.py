"""The pages as a reader meets them: in Chromium, offline."""

import os
import shutil
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlparse

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from simcomp.report import Page
from tests.helpers import SMALL, command, drawing, table

MARKUP = ["</script><script>alert(1)</script>", "<img/src=x/onerror=alert(2)>", "$x^{$", "=1+1"]
SENTENCES = {
    "cat beats dog at hide_and_seek": "sleeps(dog)",
    "dog beats cat at hide_and_seek": "sleeps(cat)",
    "dog beats cat": "sleeps(cat) and on(cat,mat)",
    "cat beats cat": "sleeps(cat) and not sleeps(cat)",
    "no beats dog": "sleeps(no) and not sleeps(no)",  # though it can go on to be true
    "no beats dog now": "sleeps(no)",
    **{f"dog {word}": "on(dog,mat)" for word in MARKUP},
}
ITEMS = f"""item,condition,critical_position,sentence
1,<i>a,2,cat beats dog
1,=b,2,dog {MARKUP[0]} {MARKUP[2]}
2,<i>a,3,dog beats cat at hide_and_seek
2,=b,3,no beats dog now
"""
PAGES = ["sweep/0", "pooled", "one", "items", "grammar", "check", "parse", "compare"]
PAPER = 688  # pixels across A4, within the margins


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")) and not os.environ.get("CI"):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A tab that fails the test on an error, a dialog, or a request for anything but a page."""
    context = browser.new_context(offline=True)
    page, trouble = context.new_page(), []
    for event in ("pageerror", "dialog"):
        page.on(event, lambda thing: trouble.append(thing))
    page.on("request", lambda r: r.url.startswith("data:") or ".html" in r.url or trouble.append(r))
    yield page
    context.close()
    assert not trouble


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Gives the report.html of any of the `PAGES`. Only the items' figures are drawn."""
    root = tmp_path_factory.mktemp("pages")
    pd.DataFrame(SENTENCES.items(), columns=["sentence", "meaning"]).to_csv(root / "l.csv")
    (root / "items.csv").write_text(ITEMS)
    (root / "long.txt").write_text("the horse raced past the barn fell\n" * 7)
    read = [
        f"the {noun} raced {way} the barn fell"
        for noun in ("horse", "barn")
        for way in ("in", "past")
    ]
    times = [(text, n, 300 + n**2 + len(text)) for text in read for n in range(1, 8)]
    pd.DataFrame(times, columns=["sentence", "position", "rt"]).to_csv(root / "rt.csv")
    language = "language=table", f"language.path={root}/l.csv"
    fixed = [argument for argument in SMALL if not argument.startswith(("language", "model"))]
    swept = "seed=0,1", "model.hidden=120,40", "hydra/launcher=basic", "train.gap_closed=0.5"
    command("run", "-m", *fixed, *language, *swept, f"hydra.sweep.dir={root}/sweep")
    commands = {
        "pooled": ["regress", f"runs={root}/sweep"],
        "one": ["regress", f"runs={root}/sweep/0"],
        "items": [
            "read",
            f"run={root}/sweep/0",
            f"sentences={root}/items.csv",
            "infer=sleeps(cat)",
        ],
        "grammar": ["read", "grammar=garden_path", f"sentences={root}/long.txt"],
        "check": ["check", *fixed[:4], *language],
        "parse": ["parse", "grammar=garden_path", f"sentences={root}/long.txt", "plots=1"],
        "compare": [
            "compare",
            f"data={root}/rt.csv",
            "outcomes=rt",
            "grammar=garden_path",
            "baseline=position",
        ],
    }

    @cache
    def report(name):
        if name in commands:
            with drawing(name == "items"):
                command(*commands[name], into=root / name)
        return root / name / "report.html"

    return report


def column(table, number):
    return table.locator(f"tbody td:nth-child({number})").all_inner_texts()


def drawn(page):
    """The words of the picker's table."""
    return column(page.locator("#values"), 1)


def beyond(page, selector):
    """How many of these elements reach past the right edge of the window."""
    edge = "e => e.getBoundingClientRect().right > document.documentElement.clientWidth + 1"
    return page.locator(selector).evaluate_all(f"all => all.filter({edge}).length")


@pytest.mark.parametrize("name", PAGES)
def test_findings_come_first_and_every_figure_and_table_has_its_files(page, made, name):
    page.goto(made(name).as_uri())
    assert page.locator("main > *").first.get_attribute("class") == "findings"
    for block, suffixes in (("figure", {".svg", ".pdf"}), (".table", {".csv", ".tex"})):
        links = "all => all.map(e => [...e.querySelectorAll('.files a')].map(a => a.href))"
        blocks = page.locator(block).evaluate_all(links)
        files = [[Path(unquote(urlparse(link).path)) for link in own] for own in blocks]
        assert files and all(suffixes <= {file.suffix for file in own} for own in files)
        flat = [file for own in files for file in own]
        assert len(set(flat)) == len(flat) and all(file.stat().st_size for file in flat)
    named = set(page.locator("table code").all_inner_texts())
    if name != "check":
        assert page.locator("h2").last.inner_text() == "Measures"
        assert named <= set(column(page.locator(".table").last, 2))


@pytest.mark.parametrize("name", PAGES)
def test_a_page_moved_alone_fits_a_phone_and_paper(page, made, name):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(Path(shutil.copy(made(name), "alone.html")).resolve().as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    legible = "e => e.naturalWidth > 0 && e.width >= 0.66 * e.getAttribute('width')"
    assert page.locator("img").evaluate_all(f"all => all.every({legible})")

    page.set_viewport_size({"width": PAPER, "height": 1000})
    page.emulate_media(media="print")
    assert beyond(page, "th, td, img, svg") == 0
    clipped = "all => all.filter(e => e.scrollHeight > e.clientHeight + 1).length"
    assert page.locator(".scroll").evaluate_all(clipped) == 0


def test_a_long_and_wide_table_is_printed_whole(page):
    report = Page("")
    report.table(pd.DataFrame(12345.678, range(150), [f"a_long_name_{n}" for n in range(30)]))
    report.write("report.html")
    page.set_viewport_size({"width": PAPER, "height": 1000})
    page.goto(Path("report.html").resolve().as_uri())
    assert beyond(page, "th") > 20 and page.locator(".scroll").bounding_box()["height"] < 1000
    page.emulate_media(media="print")
    box, last = (page.locator(part).last.bounding_box() for part in (".scroll", "td"))
    assert beyond(page, "th, td") == 0 and last["y"] < box["y"] + box["height"]


def test_parse_lists_more_than_forty_words(page, made):
    page.goto(made("parse").as_uri())
    assert page.get_by_role("table", name="Each word").locator("tbody tr").count() == 49


def test_dark_mode_is_for_screens(page, made):
    def brightness(selector, part):
        colour = page.locator(selector).first.evaluate(f"e => getComputedStyle(e).{part}")
        return int(colour.removeprefix("rgb(").split(",")[0])

    page.goto(made("items").as_uri())
    page.emulate_media(color_scheme="dark")
    assert brightness("body", "backgroundColor") < 50 and brightness("td", "color") > 200
    assert "invert" in page.locator("img").first.evaluate("e => getComputedStyle(e).filter")
    page.emulate_media(media="print")
    assert brightness("body", "backgroundColor") == 255 and brightness("td", "color") < 50


def test_tables_sort_from_the_keyboard_by_number(page):
    columns = {
        "setting": ["hidden=120", "rate=0.1", "hidden=40", "rate=0.05"],
        "p": [0.5, None, 1e-310, 2e-5],
        "mean": [1200.0, -3.0, float("-inf"), 40.0],
        "range": ["+0.010 [0, 1]", "-0.200 [0, 1]", "", "-0.030 [0, 1]"],
    }
    report = Page("")
    report.table(pd.DataFrame(columns).assign(row=list("abcd")))
    report.write("report.html")
    page.goto(Path("report.html").resolve().as_uri())
    page.keyboard.press("Tab")  # to the table's box, which scrolls
    for up, down in [("cadb", "bdac"), ("cdab", "adcb"), ("cbda", "adbc"), ("bdac", "adbc")]:
        page.keyboard.press("Tab")
        for key, state, order in [("Enter", "ascending", up), ("Space", "descending", down)]:
            page.keyboard.press(key)
            assert "".join(column(page, 5)) == order
            assert page.locator("th[aria-sort]:focus-within").get_attribute("aria-sort") == state
            assert page.locator("th[aria-sort]").count() == 1
    page.keyboard.press("Enter")
    assert "".join(column(page, 5)) == "abcd" and not page.locator("th[aria-sort]").count()


def test_a_run_says_what_it_is_and_what_it_found(page, made):
    page.goto(made("sweep/0").as_uri())
    title = page.inner_text("h1")
    assert title.startswith("World pets.world, seed 0, language=table") and "hidden" not in title
    assert "space.dimensions=20" in title and title in page.title()
    fit = table(made("sweep/0").with_name("regression.csv")).query("outcome == 'time'")
    r2 = fit.query("subset == 'all'")["r2_added"].sum()
    findings = page.inner_text(".findings")
    assert findings.startswith("Training converged.")
    assert f"explain {r2:.1%} of the variance in settling time" in findings
    for name in ("times", "training", "beliefs"):
        assert made("sweep/0").with_name("figures").joinpath(f"{name}.png").exists()


def test_the_picker_draws_the_sentence_typed_or_none(page, made):
    page.goto(made("sweep/0").as_uri())
    for typed in ["dog beats cat at hide and seek", " Dog  beats cat at hide_and_seek. "]:
        page.fill("#search", typed)
        assert drawn(page) == ["dog", "beats", "cat", "at", "hide_and_seek"]
    page.fill("#search", "dog beats cat")
    assert drawn(page) == ["dog", "beats", "cat"] and page.locator("#chart circle").count() == 3

    refused = {
        "cat beats dog": ("It begins 1 sentence", "cat beats dog at hide_and_seek"),
        "dog beats no": ("Near matches", "no beats dog"),
        "dog beets cat": ("“beets” is unknown; did you mean “beats”?", "dog beats cat"),
    }
    for typed, (message, nearest) in refused.items():
        page.fill("#search", typed)
        assert "is not in the language" in page.inner_text("#found")
        assert message in page.inner_text("#found")
        assert not drawn(page) and not page.locator("#chart circle").count()
        page.focus("#sentence")
        page.keyboard.press("ArrowDown")
        assert drawn(page) == nearest.split()


def test_impossible_sentences_are_marked(page, made):
    page.goto(made("sweep/0").as_uri())
    listed = page.locator("#sentence option").all_inner_texts()
    marked = {text.partition(" (")[0] for text in listed if "impossible" in text}
    assert marked == {"cat beats cat", "no beats dog"} and len(listed) == len(SENTENCES)
    page.fill("#search", "cat beats cat")
    assert "impossible" in page.inner_text("#picked") and page.locator("#chart rect").count() == 1


def test_the_dashboard_leads_to_its_runs_and_back(page, made):
    moved = Path("moved #1").resolve()
    for name in ("pooled", "sweep"):
        shutil.copytree(made(name).parent, moved / name)
    page.goto((moved / "pooled/report.html").as_uri())
    page.fill("#search", "beats dog")
    page.select_option("#sentence", label="no beats dog now")
    page.select_option("#measure", label="Syntactic surprisal (nats)")
    page.locator("#series input").first.uncheck()
    state = page.inner_html("#chart"), page.inner_text("#values")

    page.get_by_role("link", name="3", exact=True).click()
    assert page.url == (moved / "sweep/3/report.html").as_uri()
    assert "seed 1" in page.inner_text("h1") and "model.hidden=40" in page.inner_text("h1")
    for returning in (page.go_back, page.reload):
        returning()
        assert page.locator("#sentence option:checked").inner_text() == "no beats dog now"
        assert page.input_value("#search") == "beats dog" and page.input_value("#measure") == "2"
        assert not page.locator("#series input").first.is_checked()
        assert (page.inner_html("#chart"), page.inner_text("#values")) == state


def test_the_dashboard_has_medians_and_words_stay_text(page, made):
    page.goto(made("pooled").as_uri())
    assert "model.hidden: 120 → 40" in page.inner_text("body")
    runs = [table(made(f"sweep/{n}").with_name("words.csv")).set_index("prefix") for n in (0, 2)]
    for word in MARKUP:
        page.fill("#search", f"dog {word}")
        cells = page.locator("#values tbody tr").nth(1).locator("td").all_inner_texts()
        median = sum(run["time"][f"dog {word}"] for run in runs) / 2
        assert (cells[1], float(cells[2])) == (word, pytest.approx(median, abs=1e-3))
    assert page.locator("#chart circle").count() == 4


def test_items_have_a_profile_and_a_picker_and_words_stay_text(page, made):
    page.goto(made("items").as_uri())
    sentence = f"dog {MARKUP[0]} {MARKUP[2]}"
    assert sentence in page.locator("h2").all_inner_texts()
    assert "'<i>a'" in page.inner_text(".findings") and "World pets.world" in page.title()
    figures = made("items").with_name("figures")
    assert all(text in (figures / "profile.svg").read_text() for text in ("&lt;i&gt;a", "$x^{$"))
    assert (figures / "profile.pdf").read_bytes().startswith(b"%PDF")
    page.fill("#search", sentence)
    words = table(made("items").with_name("words.csv")).query("sentence_id == 2")
    assert drawn(page) == sentence.split()
    times = [float(cell) for cell in column(page.locator("#values"), 2)]
    assert times == pytest.approx(list(words["time"]), abs=1e-3)
