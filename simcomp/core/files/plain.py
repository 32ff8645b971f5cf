"""A quick look at thousands of rows at once, to see that none of them needs a closer one.

A row is *plain* if it is one line that is not blank, has a cell for each column, and has quotation
marks only around whole cells. In most files every row is.

The text is cut at each line end and quotation mark, and the separators are counted in each stretch.
So `1,2,"a,b",3` has stretches with 2, 1 and 1. The middle one is in quotes, which leaves 4 cells.
"""

import re

import numpy as np

LINE_END, QUOTE = b'\n"'


def count_plain_rows(text: str, separator: str, width: int, quotes: bool) -> int:
    """The number of lines if each is a plain row of `width` cells, or else 0.

    Without `quotes`, a quotation mark is a letter like any other.
    """
    text = f"\n{text}" if text.endswith("\n") else f"\n{text}\n"  # line ends around each line
    characters = np.frombuffer(text.encode(), np.uint8)
    is_separator, is_cut = characters == ord(separator), characters == LINE_END
    if quotes and '"' in text:
        is_cut |= characters == QUOTE
    cuts = np.flatnonzero(is_cut)
    is_quote = characters[cuts] == QUOTE
    enclosed = np.logical_xor.accumulate(is_quote)  # the stretches that start at an opening quote
    if (enclosed & ~is_quote).any():  # a line ends within quotes
        return 0

    # Beside a pair of quotes stands the cell's edge, or another pair: "" is a mark within a cell.
    opening, closing = cuts[is_quote].reshape(-1, 2).T
    beside = np.append(opening - 1, closing + 1)
    if not (is_separator[beside] | is_cut[beside]).all():
        return 0

    # Counting in a small type is several times as fast. If it overflows, the total shows that.
    counts = np.add.reduceat(is_separator.view(np.uint8), cuts, dtype=np.min_scalar_type(width))
    if counts.sum() != np.count_nonzero(is_separator):
        return 0
    lines = np.flatnonzero(~is_quote)[:-1]  # the first stretch of each
    by_line = np.add.reduceat(np.where(enclosed, 0, counts), lines, dtype=np.int64)
    if (by_line != width - 1).any():
        return 0
    starts = characters[cuts[lines] + 1].tobytes()
    return 0 if _has_blanks(text, separator, starts) else len(lines)


def _has_blanks(text: str, separator: str, starts: bytes) -> bool:
    """Whether a row is blank or, between spaces, a cell is. `starts` has each line's first byte."""
    if separator == " " and "  " in text.replace("\n", " "):
        return True
    blank = f'{separator} \t\xa0"`'  # with the fence that ends pasted Markdown
    may_be_blank = any(byte in starts for byte in f"{blank}\n".encode())
    return may_be_blank and bool(re.search(f"\n[{blank}]*+\n", text))
