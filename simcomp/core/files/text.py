"""Files read as text, and written whole or not at all."""

import io
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from webencodings import iter_decode

from simcomp.errors import InputError

BLOCK = 2**22  # bytes decoded at a time, so that a large table is never in memory whole


def read_text(path: str | Path) -> str:
    """A file's text, with `\\n` for every kind of line end."""
    return "".join(text for _, text in _decoded(path))


def is_workbook(path: str | Path) -> bool:
    """Whether the file is Excel's, by its name."""
    return Path(path).suffix.casefold() == ".xlsx"


def read_blocks(path: str | Path) -> Iterator[tuple[int, str]]:
    """A file in blocks of whole lines, each with the number of its first line.

    A workbook's rows come as lines of TSV, with `\\r` for a line break within a cell.
    """
    if is_workbook(path):
        return iter([(1, "\n".join(_sheet(path)))])
    return _decoded(path)


def read_lines(path: str | Path) -> Iterator[str]:
    """A file's lines without their ends, one by one. A workbook's are as in `read_blocks`."""
    for _, text in read_blocks(path):
        yield from text.removesuffix("\n").split("\n")


def quoted(cell: str) -> str:
    """A cell in quotation marks, as CSV writes it."""
    return '"' + cell.replace('"', '""') + '"'


@contextmanager
def _opened(path: str | Path) -> Iterator[BinaryIO]:
    try:
        with Path(path).expanduser().open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None


def _decoded(path: str | Path) -> Iterator[tuple[int, str]]:
    """The blocks of a text: UTF-8, or what the file's byte order mark says."""
    line_ends, line, rest = io.IncrementalNewlineDecoder(None, translate=True), 1, ""
    with _opened(path) as file:
        try:
            blocks, _ = iter_decode(iter(partial(file.read, BLOCK), b""), "utf-8", errors="strict")
            for block in map(line_ends.decode, blocks):
                if "\0" in block:  # pandas would end a cell there
                    line += block.count("\n", 0, block.index("\0"))
                    raise InputError(f"{path}, line {line}: not text. Save it as UTF-8.")
                end = block.rfind("\n") + 1
                if end:
                    yield line, rest + block[:end]
                    line, rest = line + block.count("\n"), ""
                rest += block[end:]
        except UnicodeDecodeError as error:
            line += error.object.count(b"\n", 0, error.start)
            raise InputError(f"{path}, line {line}: not UTF-8 text. Save it as UTF-8.") from None
    rest += line_ends.decode("", final=True)
    if rest:
        yield line, rest


def _sheet(path: str | Path) -> Iterator[str]:
    """The rows of a workbook's first visible sheet, with the values that its formulas last gave."""
    from openpyxl import load_workbook

    with _opened(path) as file:
        contents = io.BytesIO(file.read())
    try:
        book = load_workbook(contents, read_only=True, data_only=True)
        sheet = next(sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
        sheet.reset_dimensions()  # some programs state them wrongly
        rows = [["" if cell is None else str(cell) for cell in row] for row in sheet.values]
    except Exception:  # a damaged workbook fails in zipfile, in the XML parser or in openpyxl
        raise InputError(f"{path}: not an Excel workbook. Save it again as .xlsx.") from None
    width = max(map(len, rows), default=0)
    for row in rows:
        yield "\t".join(map(quoted, row + [""] * (width - len(row)))).replace("\n", "\r")


def read_json(path: Path) -> Any:
    """The value in a JSON file."""
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: damaged. Restore the file.") from None


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """A scratch file that takes the place of `path` once it is complete and on disk."""
    scratch = Path(path).with_name(f".{Path(path).name}.partial")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(text: str, path: str | Path) -> None:
    """Write `text` as UTF-8, whole or not at all."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def write_json(value: Any, path: str | Path) -> None:
    """Write strict JSON: a NaN or an infinity becomes null."""
    strict = json.loads(json.dumps(value), parse_constant=lambda _: None)
    write_text(json.dumps(strict, indent=2, ensure_ascii=False) + "\n", path)
