"""Reading files as users save them, and writing them whole or not at all."""

from simcomp.core.files.reading import read_matrix, read_named_rows, read_sentences, read_table
from simcomp.core.files.table import GAPS, Table
from simcomp.core.files.text import (
    read_json,
    read_lines,
    read_text,
    replacing,
    write_json,
    write_text,
)
from simcomp.core.files.writing import write_table

__all__ = [
    "GAPS",
    "Table",
    "read_json",
    "read_lines",
    "read_matrix",
    "read_named_rows",
    "read_sentences",
    "read_table",
    "read_text",
    "replacing",
    "write_json",
    "write_table",
    "write_text",
]
