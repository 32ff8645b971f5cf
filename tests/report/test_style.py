import io
import pickle

import matplotlib
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from simcomp.report.style import STYLE, panels

WORDS = ["$5", "$5 or $6", r"$\nonsense$"]


def filled(figure, axes):
    left, right = axes[0]
    for word in WORDS:
        left.plot([1, 2, 3], label=word)
    left.set(title=WORDS[2], xlabel=WORDS[1])
    left.set_xticks(range(3), WORDS)
    left.annotate(WORDS[2], (1, 2), fontsize="small")
    left.legend()
    right.scatter(WORDS, WORDS)
    figure.colorbar(right.imshow([[1, 2], [3, 4]]), label=WORDS[2])
    figure.legend(loc="outside upper center", ncols=3)
    figure.supxlabel(WORDS[2])
    return figure


def saved(figure):
    image = io.BytesIO()
    figure.savefig(image, format="raw")
    return image.getvalue()


def shown(figure):
    """As a notebook's inline backend does it."""
    image = io.BytesIO()
    FigureCanvasAgg(figure).print_figure(image, format="raw", dpi=80, bbox_inches="tight")
    return image.getvalue()


@pytest.mark.parametrize("render", [saved, shown])
def test_a_figure_has_the_style_and_the_callers_settings_stay(render):
    with matplotlib.rc_context(STYLE):
        plain = Figure(figsize=(6, 3), layout="constrained")
        expected = render(filled(plain, plain.subplots(1, 2, squeeze=False)))
    with matplotlib.rc_context({"font.size": 20, "text.parse_math": True}):
        before = matplotlib.rcParams.copy()
        figure = filled(*panels(1, 2, (6, 3)))
        same = render(pickle.loads(pickle.dumps(figure))) == render(figure) == expected
        assert same and matplotlib.rcParams.copy() == before
