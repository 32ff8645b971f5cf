"""Tables as LaTeX, in which users' text stays text."""

import re
from collections.abc import Sequence

LONG = 40  # rows that fill a page; a longer table has to break across pages
WIDE = 85  # letters that fill a line; a wider table is shrunk to it
PARAGRAPH = 50  # letters; a column with a longer cell is set as a paragraph

_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "[": "{[}",  # after a row's end, these two would be read as its options
        "*": "{*}",
        "²": r"\textsuperscript{2}",
        "−": "$-$",
        "→": r"$\rightarrow$",
        "×": r"$\times$",
        "±": r"$\pm$",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
        "Δ": r"$\Delta$",
        "τ": r"$\tau$",
    }
)
_MINUS = re.compile(r"(?<![^\s\[(=])-(?=\.?\d)")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def escape(text: str) -> str:
    """LaTeX that prints `text` as it stands, with a true minus before a number."""
    text = _MINUS.sub("−", _CONTROL.sub(" ", text)).translate(_ESCAPES)
    return re.sub("-(?=-)", "-{}", text)  # two hyphens would become a dash


def latex_table(
    caption: str, header: Sequence[str], rows: Sequence[Sequence[str]], numeric: Sequence[bool]
) -> str:
    """A table of texts, for `\\input`. Its first line names the packages that it needs."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    columns = "".join(map(_column, numeric, widths))
    head = [r"\toprule", _row(header), r"\midrule"]
    body = [*map(_row, rows), r"\bottomrule"]
    title = [rf"\caption{{{escape(caption)}}}"] if caption else []
    if len(rows) > LONG:
        packages = "booktabs,longtable"
        top = [*(rf"{line} \\" for line in title), *head, r"\endfirsthead", *head, r"\endhead"]
        lines = [rf"\begin{{longtable}}{{{columns}}}", *top, *body, r"\end{longtable}"]
    else:
        packages = "booktabs"
        lines = [rf"\begin{{tabular}}{{{columns}}}", *head, *body, r"\end{tabular}"]
        if sum(min(width, PARAGRAPH) + 2 for width in widths) > WIDE:
            packages = "booktabs,graphicx"
            lines = [r"\resizebox{\linewidth}{!}{%", *lines, "}"]
        lines = [r"\begin{table}", r"\centering", *title, *lines, r"\end{table}"]
    return "\n".join([rf"% Needs \usepackage{{{packages}}}", *lines, ""])


def _column(numeric: bool, width: int) -> str:
    if numeric:
        return "r"
    return r"p{0.5\linewidth}" if width > PARAGRAPH else "l"


def _row(cells: Sequence[str]) -> str:
    return " & ".join(map(escape, cells)) + r" \\"
