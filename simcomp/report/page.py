"""report.html: one self-contained page, in which users' text stays text."""

import base64
import io
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from jinja2 import Environment, PackageLoader

from simcomp.core.files import replacing, write_text
from simcomp.report.display import as_text, say, show

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def png(figure: "Figure") -> bytes:
    image = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(image, format="png", pil_kwargs={"compress_level": 3})
    return image.getvalue()


class Page:
    """Blocks in reading order. Warnings, and blocks with `echo`, also go to the terminal."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.blocks: list[dict[str, Any]] = []
        self.images: dict[str, bytes] = {}
        self._echoes: list[Callable[[], None]] = []

    def heading(self, text: str) -> None:
        self.blocks.append({"kind": "heading", "text": text})

    def text(self, text: str, *, echo: bool = False) -> None:
        self.blocks.append({"kind": "text", "text": text})
        if echo:
            self._echoes.append(partial(say, text))

    def warning(self, text: str) -> None:
        self.blocks.append({"kind": "warning", "text": text})
        self._echoes.append(partial(say, text, "bold yellow"))

    def table(self, frame: pd.DataFrame, title: str = "", *, echo: bool = False) -> None:
        numeric = [pd.api.types.is_numeric_dtype(column) for _, column in frame.items()]
        block = {"header": list(frame.columns), "rows": as_text(frame), "numeric": numeric}
        self.blocks.append({"kind": "table", "text": title, **block})
        if echo:
            self.terminal(frame, title)

    def terminal(self, frame: pd.DataFrame, title: str = "") -> None:
        """A table for the terminal alone."""
        self._echoes.append(partial(show, frame, title))

    def extend(self, other: "Page") -> None:
        self.blocks += other.blocks
        self._echoes += other._echoes

    def figure(self, figure: "Figure", caption: str = "", name: str = "") -> None:
        """A figure with a `name` is also kept in `images`."""
        image = png(figure)
        if name:
            self.images[name] = image
        data = base64.b64encode(image).decode()
        self.blocks.append({"kind": "figure", "text": caption, "data": data})

    def explorer(self, data: dict[str, Any]) -> None:
        self.blocks.append({"kind": "explorer", "data": data})

    def sentences(self, data: dict[str, Any]) -> None:
        """People's and models' profiles of any sentence, which templates/sentences.js draws."""
        self.blocks.append({"kind": "sentences", "data": data})

    def echo(self) -> None:
        """Comes after writing, so that a closed pipe costs no report."""
        for echo in self._echoes:
            echo()

    def write_figures(self, folder: Path, prefix: str = "") -> None:
        """Write each figure that has a name to `folder`, as NAME.png."""
        for name, image in self.images.items():
            folder.mkdir(exist_ok=True)
            with replacing(folder / f"{prefix}{name}.png") as scratch:
                scratch.write_bytes(image)

    def write(self, path: Path) -> None:
        templates = Environment(loader=PackageLoader("simcomp.report"), autoescape=True)
        page = templates.get_template("page.html")
        write_text(page.render(title=self.title, blocks=self.blocks), path)
