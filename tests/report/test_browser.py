import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.helpers import SMALL, command, table

MARKUP = ["</script><script>alert(1)</script>", "<img/src=x/onerror=alert(2)>", "$x^{$", "=1+1"]


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium")) and not os.environ.get("CI"):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page, trouble = browser.new_context(offline=True).new_page(), []
        for event in ("pageerror", "dialog"):
            page.on(event, lambda thing: trouble.append(thing))
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or trouble.append(r.url))
        yield page
        assert not trouble


@pytest.mark.draws
def test_the_dashboard_works_offline_and_words_stay_text(page):
    meanings = ["sleeps(P)", "on(P,mat)", "sleeps(P) and on(P,mat)", "sleeps(P) and not on(P,mat)"]
    pairs = list(zip(MARKUP, meanings, strict=True))
    rows = [f"{p} {word},{m.replace('P', p)}" for p in ("cat", "dog", "no") for word, m in pairs]
    Path("l.csv").write_text("\n".join(["sentence,meaning", *rows]))
    swept = "language=table", "language.path=l.csv", "seed=0,1", "settling.threshold=0.1,0.2"
    fixed = [argument for argument in SMALL if not argument.startswith("language")]
    command("run", "-m", *fixed, *swept, "hydra/launcher=basic", "hydra.sweep.dir=sweep")
    command("regress", "runs=sweep", into="pooled")
    page.goto(Path("pooled/report.html").resolve().as_uri())
    assert "settling.threshold: 0.1 → 0.2" in page.inner_text("body")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")

    for word in MARKUP:
        page.fill("#search", f"dog {word}")
        assert page.input_value("#sentence") == f"dog {word}"
        cells = page.locator("#values tbody tr").nth(1).locator("td").all_inner_texts()
        times = [
            table(f"sweep/{n}/words.csv").set_index("prefix")["time"][f"dog {word}"] for n in (0, 2)
        ]
        assert (cells[1], float(cells[2])) == (word, pytest.approx(sum(times) / 2, abs=1e-3))
    assert page.locator("#chart circle").count() == 4
    page.locator("#series input").first.uncheck()
    assert page.locator("#chart circle").count() == 2

    runs = page.locator(".sortable").last
    runs.locator("th", has_text="seed").dblclick()
    assert runs.locator("td:nth-child(3)").all_inner_texts() == ["1", "1", "0", "0"]

    command("read", "run=sweep/0", f"sentence=cat {MARKUP[0]} {MARKUP[2]}", into="read")
    page.goto(Path("read/report.html").resolve().as_uri())
    assert page.inner_text("h2") == f"cat {MARKUP[0]} {MARKUP[2]}"
