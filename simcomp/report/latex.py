"""Tables as LaTeX, in which users' text stays text."""

import re
from collections.abc import Sequence

LONG = 40  # rows that fill a page; a longer table has to break across pages
WIDE = 65  # letters that fill a line; a wider table breaks its lines, and is shrunk if need be
NARROWED = 25  # letters, at which the cells of a wide table break
LETTER = 0.53  # of an em: about a digit, and more than most letters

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
    columns = list(zip(header, *rows, strict=True))
    packages, widths = ["booktabs"], [max(map(len, column)) for column in columns]
    layout = "".join("r" if is_number else "l" for is_number in numeric)
    if _is_wide(widths):
        packages.append("array")
        widths = list(map(_narrowed, columns))
        layout = "".join(map(_paragraph, numeric, widths))
    head = [r"\toprule", _row(header), r"\midrule"]
    body = [*map(_row, rows), r"\bottomrule"]
    title = [rf"\caption{{{escape(caption)}}}"] if caption else []
    if len(rows) > LONG:
        packages.append("longtable")
        top = [*(rf"{line} \\" for line in title), *head, r"\endfirsthead", *head, r"\endhead"]
        lines = [rf"\begin{{longtable}}{{{layout}}}", *top, *body, r"\end{longtable}"]
        if _is_wide(widths):
            lines = [r"{\scriptsize\setlength{\tabcolsep}{2pt}", *lines, "}"]
    else:
        lines = [rf"\begin{{tabular}}{{{layout}}}", *head, *body, r"\end{tabular}"]
        if _is_wide(widths):
            packages.append("graphicx")
            lines = [r"\resizebox{\linewidth}{!}{%", *lines, "}"]
        lines = [r"\begin{table}", r"\centering", *title, r"\smallskip", *lines, r"\end{table}"]
    return "\n".join([rf"% Needs \usepackage{{{','.join(packages)}}}", *lines, ""])


def _is_wide(widths: list[int]) -> bool:
    return sum(width + 2 for width in widths) > WIDE


def _narrowed(column: Sequence[str]) -> int:
    """The letters that a column needs if its name, and any long cell, may break between words."""
    longest_word = max((len(word) for cell in column for word in cell.split()), default=1)
    return max([longest_word, *(min(len(cell), NARROWED) for cell in column[1:])])


def _paragraph(is_number: bool, letters: int) -> str:
    side = "raggedleft" if is_number else "raggedright"
    return rf">{{\{side}\arraybackslash}}p{{{LETTER * letters + 0.3:.1f}em}}"


def _row(cells: Sequence[str]) -> str:
    return " & ".join(map(escape, cells)) + r" \\"
