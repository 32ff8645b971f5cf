"""report.html: one self-contained page, in which users' text stays text."""

import base64
import io
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from jinja2 import Environment, PackageLoader

from simcomp.analysis.display import as_text, say, show
from simcomp.files import write_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def png(figure: "Figure") -> bytes:
    image = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(image, format="png", pil_kwargs={"compress_level": 3})
    return image.getvalue()


class Page:
    """Blocks in reading order. With `echo`, a text or table also goes to the terminal."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.blocks: list[dict[str, Any]] = []
        self.images: dict[str, bytes] = {}

    def heading(self, text: str) -> None:
        self.blocks.append({"kind": "heading", "text": text})

    def text(self, text: str, *, echo: bool = False) -> None:
        self.blocks.append({"kind": "text", "text": text})
        if echo:
            say(text)

    def warning(self, text: str) -> None:
        self.blocks.append({"kind": "warning", "text": text})
        say(text, style="bold yellow")

    def table(self, frame: pd.DataFrame, title: str = "", *, echo: bool = False) -> None:
        numeric = [pd.api.types.is_numeric_dtype(column) for _, column in frame.items()]
        block = {"header": list(frame.columns), "rows": as_text(frame), "numeric": numeric}
        self.blocks.append({"kind": "table", "text": title, **block})
        if echo:
            show(frame, title)

    def figure(self, figure: "Figure", caption: str = "", name: str = "") -> None:
        """A figure with a `name` is also kept in `images`."""
        image = png(figure)
        if name:
            self.images[name] = image
        data = base64.b64encode(image).decode()
        self.blocks.append({"kind": "figure", "text": caption, "data": data})

    def explorer(self, data: dict[str, Any]) -> None:
        self.blocks.append({"kind": "explorer", "data": data})

    def write(self, path: Path) -> None:
        templates = Environment(loader=PackageLoader("simcomp.analysis"), autoescape=True)
        page = templates.get_template("page.html")
        write_text(page.render(title=self.title, blocks=self.blocks), path)
