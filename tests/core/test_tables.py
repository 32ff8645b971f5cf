import csv
import subprocess
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from simcomp.core.files import read_matrix, read_sentences, read_table, replacing, write_table
from simcomp.errors import InputError

TABLES = Path(__file__).parent.parent / "data" / "tables"


def saved(text, name="t.csv"):
    Path(name).write_bytes(text.encode())
    return name


@pytest.mark.parametrize(
    "text",
    [
        'sentence,meaning,weight\nno,"f(a,b)",1.5\nNA null,g,2\n',
        '\ufeffSentence , MEANING,weight\r\n\r\n no , "f(a,b)" ,1.5\r\n,,\r\nNA null,g,2',
        "sentence;meaning;weight\rno;f(a,b);1,5\rNA null;g;2\r",
        "My sentence list\n\nsentence\tmeaning\tweight\t\nno\tf(a,b)\t1,5\t\nNA null\tg\t2\t\n",
        '"","sentence","meaning","weight"\n"1","no","f(a,b)",1.5\n"2","NA null","g",2\n',
        '"sentence" "meaning" "weight"\n"1" "no" "f(a,b)" 1.5\n"2" "NA null" "g" 2\n',
        "sep=,\nweight,sentence,meaning\n1.5,no,f(a,b)\n2,NA null,g\n",
    ],
)
def test_a_table_as_people_save_it(text):
    table = read_table(saved(text), ["sentence", "meaning"], ["weight"])
    assert table.text("sentence") == ["no", "NA null"]
    assert table.text("meaning") == ["f(a,b)", "g"]
    assert table.numbers("weight").tolist() == [1.5, 2]
    assert len(table.columns) == 3


@pytest.mark.parametrize(
    "text",
    [
        '"f(a,b)",g\n0.5,1\n0,0.25\n',
        "f(a,b),g\n0.5,1\n0,0.25\n",
        "Vectors of 2027\nf(a,b);g\n0,5;1\n\n0;0,25\n",
        "f(a,b) g\n0.5 1\n0  0.25 \n",
        '"f(a,b)" "g"\n"1" 0.5 1\n"2" 0 0.25\n',
        '"f(a,b)" "g"\n"V1" 0.5 1\n"V2" 0 0.25\n',
        ',"f(a,b)",g\n0,0.5,TRUE\n1,0,0.25\n',
    ],
)
def test_a_matrix_as_people_save_it(text):
    table = read_matrix(saved(text))
    assert {n: table.numbers(n).tolist() for n in table.columns} == {
        "f(a,b)": [0.5, 0],
        "g": [1, 0.25],
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,c\n1,2\n", "columns: b. The header has: a, c"),
        ("a,b\n", "no rows"),
        ("a,b\n1,2\n\n3,x\n", "line 4: 'x' in column 'b'"),
        ("a,b\nq,2\nr,3,4\n", "line 3: 3 cells"),
        ("a,b,b\n1,2,3\n", "two columns"),
        ('a,b\n1,"1,234"\n', "decimals or thousands"),
        ("a;b\n1;1.234\n2;2,5\n", "decimals or thousands"),
        ('a,b\n"1,2\n3,4\n', "not closed"),
        ('a,b\n1,"2\n3,4\n', "line 2: a quotation mark is not closed"),
        ("a b c\n1 2 3\n", "needs a header"),
        ("a,b,c\n1,2,3\n4,5\n", "line 3: 2 cells for 3 columns"),
        ("a,b,c\n1,2,\nwell, yes,2,\n", "line 3: 4 cells"),
        ('a,b\n"one\ntwo",1\nq,1_2\n', "line 4: '1_2'"),
        ('a,b\n"Stop," he said,1\n', "line 2: a quotation mark"),
        ('a,b\n"we,1\n\nleft",2\n', "line 2: a quotation mark joins"),
        ("a,b\nx,1\ny,2\0\0\n", "not text"),
    ],
)
def test_a_bad_table_is_refused_with_its_place(text, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(text), ["a", "b"]).numbers("b")


def test_bare_quotes_in_a_corpus_are_words():
    table = read_table(saved('word\tn\n"Hello\t1\nthere"\t2\n'), ["word"])
    assert table.text("word") == ['"Hello', 'there"']


def test_a_text_file_has_one_sentence_a_line():
    table = read_sentences(saved("\ufeffwell, yes\r\n\r\n no \r\n", "s.txt"))
    assert (table.text("sentence"), table.lines) == (["well, yes", "no"], [1, 3])


def test_other_encodings_are_refused():
    Path("t.csv").write_bytes("a\nné\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"line 2.*UTF-8"):
        read_table("t.csv", ["a"])


def test_written_tables_keep_every_digit_and_run_no_formula():
    words = ["=1+1", "@x", "-2+3", "'=x", "-", "-0.5", "NA"]
    numbers = np.random.default_rng(0).random(7) ** 40
    write_table(pd.DataFrame({"w": words, "x": numbers}), "t.csv")
    cells = [line.split(",")[0] for line in Path("t.csv").read_text().splitlines()[1:]]
    assert cells == ["'=1+1", "'@x", "'-2+3", "''=x", "-", "-0.5", "NA"]
    table = read_table("t.csv", ["w"])
    assert (table.text("w"), table.numbers("x").tolist()) == (words, numbers.tolist())


def test_a_failed_write_leaves_the_old_file():
    saved("old")
    with pytest.raises(OSError, match="full"), replacing("t.csv") as scratch:
        scratch.write_text("half")
        raise OSError("full")
    assert [path.read_text() for path in Path().iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "columns", "message"),
    [
        ("bare_quotes.csv", ["surp", "rt"], "line 4: a quotation mark joins 4 rows"),
        ("comma_in_sentence.csv", ["sentence"], "line 2: 3 cells for 2 columns"),
        ("gaps.txt", ["rt", "surprisal"], "line 2: 2 cells for 3 columns"),
        ("thousands.csv", ["rt", "freq"], "line 2: the '.' in '1.234' could mark"),
    ],
)
def test_what_could_be_read_in_two_ways_is_refused(name, columns, message):
    with pytest.raises(InputError, match=message):
        read_table(TABLES / name, columns, numeric=columns)
    with pytest.raises(InputError, match=message):
        read_table(TABLES / name, columns).frame(columns)


@pytest.mark.parametrize("numeric", [[], ["a"]])
def test_infinity_and_gaps_as_r_writes_them(numeric):
    values = read_table(TABLES / "inf.csv", ["a"], numeric=numeric).numbers("a")
    np.testing.assert_equal(values, [np.inf, np.nan, 1])


def test_a_text_file_with_a_header_is_a_table():
    tabs, utf16 = read_sentences(TABLES / "tabs.txt"), read_sentences(TABLES / "utf16.txt")
    assert tabs.text("sentence")[1::4] == ["ann reads in the park", "someone reads in the park"]
    assert utf16.frame().to_numpy().tolist() == [["1", "schön", "2", "ann reads"]]
    prose = ['"Stop," he said', "the verdict, sentence, and appeal", "sentence"]
    assert read_sentences(saved("\n".join(prose), "s.txt")).text("sentence") == prose


def test_a_name_is_found_however_its_letters_are_composed():
    assert read_table(saved("LA\u0308NGE\n4\n"), ["Länge"]).numbers("Länge").tolist() == [4]


def test_a_workbook():
    frame = pd.DataFrame({"Sentence": ['"a",\nb', "null"], "n": [0.1, None]})
    frame.to_excel("t.xlsx", startrow=2, startcol=1, index=False)
    table = read_sentences("t.xlsx")
    assert (table.text("sentence"), list(table.lines)) == (['"a",\nb', "null"], [4, 5])
    np.testing.assert_equal(table.numbers("n"), [0.1, np.nan])
    with pytest.raises(InputError, match="not an Excel workbook"):
        read_sentences(saved("sentence\na\n", "t.xlsx"))


ABOVE = "word,position,rt\nthe,1,300.4\nbig,2,310.4\ngrand,3,350.4\n"


@pytest.mark.parametrize(
    "row", ["Total,6,961.2", "TOTAL:,,961", "Sum,4,961", '"Grand Total",2,961.2']
)
def test_a_row_of_totals_is_refused(row):
    with pytest.raises(InputError, match="line 5: a row of totals"):
        read_table(saved(ABOVE + row), ["rt"], numeric=["rt"], others=False)


@pytest.mark.parametrize("row", ["total,4,320.4", "Total,4,900", "total,4,"])
def test_the_word_total_is_data(row):
    assert len(read_table(saved(ABOVE + row), ["position", "rt"], others=False).lines) == 4


def test_a_long_table_keeps_its_lines_and_only_the_columns_asked_for():
    rows = [f"é{n},{n / 7!r},{'' if n % 2 else True},x" for n in range(45_000)]
    text = "word,x,flag,other\r\n\r\n" + "\r\n".join(rows)
    table = read_table(saved(text), ["word", "x"], ["flag"], numeric=["x", "flag"], others=False)
    assert list(table.columns) == ["word", "x", "flag"] and table.lines[-1] == 45_002
    assert np.nansum(table.numbers("flag")) == 22_500
    frame = table.frame(["x"], names=["x", "word"])
    assert frame.to_numpy().tolist() == [[n / 7, f"é{n}"] for n in range(45_000)]


@pytest.mark.parametrize("word", ["w", '"w,""x"""'])
def test_a_short_row_is_refused_though_a_long_one_makes_up_for_it(word):
    rows = [f"{word},1,2"] * 300 + [f"{word},1", f"{word},1,2,3"]
    with pytest.raises(InputError, match="line 302: 2 cells for 3 columns"):
        read_table(saved("\n".join(["word,a,b", *rows])), ["a"], numeric=["a"], others=False)


@pytest.mark.parametrize("size", range(1, 45, 3))
def test_the_blocks_in_which_a_file_is_read_change_nothing(size, monkeypatch):
    monkeypatch.setattr("simcomp.core.files.text.BLOCK", size)
    table = read_table(saved('Title\r\n\r\na,b\rx,1\n"y\n\nz",2\n,\n\n"v,w",3\nü,4'), ["a"])
    assert (table.text("a"), table.lines) == (["x", "y\n\nz", "v,w", "ü"], [4, 5, 10, 11])


def test_importing_the_reader_loads_no_pandas():
    code = "import sys, simcomp.core.files; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=TABLES.parents[2]).returncode == 0


def as_r(frame, separator, decimal, escape, corner):
    """The text of R's write.table, whose defaults write.csv and write.csv2 change."""

    def cell(value):
        if isinstance(value, str):
            return '"' + value.replace('"', escape + '"') + '"'
        named = {"nan": "NA", "inf": "Inf", "-inf": "-Inf"}
        return named.get(str(value), f"{value:.15g}".replace(".", decimal))

    rows = [[str(number), *row] for number, row in enumerate(frame.to_numpy(object), 1)]
    lines = [separator.join(map(cell, row)) for row in [[*corner, *frame.columns], *rows]]
    return "\n".join(lines) + "\n"


def with_pandas(**options):
    return lambda frame: frame.to_csv(**options).encode()


def with_excel(encoding, **options):
    options |= {"index": False, "lineterminator": "\r\n", "float_format": "%.15G"}
    return lambda frame: frame.to_csv(**options).encode(encoding)


WRITERS = {
    "pandas.csv": with_pandas(),
    "pandas-plain.csv": with_pandas(index=False),
    "pandas-quoted.csv": with_pandas(index=False, quoting=csv.QUOTE_NONNUMERIC),
    "pandas.tsv": with_pandas(index=False, sep="\t"),
    "pandas-semicolon.csv": with_pandas(sep=";"),
    "pandas-space.txt": with_pandas(index=False, sep=" "),
    "write.csv": lambda frame: as_r(frame, ",", ".", '"', [""]).encode(),
    "write2.csv": lambda frame: as_r(frame, ";", ",", '"', [""]).encode(),
    "write-table.txt": lambda frame: as_r(frame, " ", ".", "\\", []).encode(),
    "write-table.tsv": lambda frame: as_r(frame, "\t", ".", "\\", []).encode(),
    "excel.csv": with_excel("utf-8-sig"),
    "excel-german.csv": with_excel("utf-8-sig", sep=";", decimal=","),
    "excel-unicode.txt": with_excel("utf-16", sep="\t"),
    "excel.xlsx": None,
}
PIECES = [*"aö語,;|\"'()\\#\t\n ", "NA", "null", "007", "1,5", "1.234", "TRUE", "total", "word"]
cells = st.lists(st.sampled_from(PIECES), max_size=4).map("".join).map(str.strip)
numbers = st.one_of(
    st.floats(-1e300, 1e300).map(lambda x: float(f"{x:.15g}")),
    st.sampled_from([np.nan, np.inf, 1.234, 12.5, 1234.0]),
)
frames = st.lists(st.tuples(cells.filter(bool), numbers, cells), min_size=1, max_size=4).flatmap(
    lambda rows: st.sampled_from([["word"], ["word", "x"], ["x", "note", "word"]]).map(
        lambda names: pd.DataFrame(rows, columns=["word", "x", "note"])[names]
    )
)


def written(frame, name):
    if name.endswith(".xlsx"):
        frame.to_excel(name, index=False)
    else:
        Path(name).write_bytes(WRITERS[name](frame))
    return name


@pytest.mark.parametrize("name", WRITERS)
def test_an_ordinary_table_is_read_from_every_writer(name):
    frame = pd.DataFrame({"word": ['say "hi", (Jörg', "NA"], "x": [0.25, 1234], "note": ["a", "b"]})
    assert read_table(written(frame, name), ["word"]).frame(["x"]).equals(frame)


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(frames, st.booleans())
def test_what_is_written_is_read_back_equal_or_refused(name, frame, typed):
    try:
        table = read_table(written(frame, name), list(frame), numeric=["x"] if typed else [])
        found = table.frame(["x"])
    except InputError:
        return
    pd.testing.assert_frame_equal(found, frame, check_exact=True)


@pytest.mark.parametrize("separator", ",\t ")
@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.sampled_from([*'a1" \\\n;;;(', '""', '"a;"', "x;y\n"]), max_size=10).map("".join)
)
def test_looking_at_all_rows_at_once_gives_what_looking_at_each_does(separator, body):
    def outcome():
        try:
            table = read_table("t.txt", ["a", "b"])
        except InputError as error:
            return str(error)
        return list(table.lines), table.text("a"), table.text("b")

    saved(f"a;b\nx;y\n{body}\n".replace(";", separator), "t.txt")
    with mock.patch("simcomp.core.files.rows.count_plain_rows", return_value=0):
        one_by_one = outcome()
    assert outcome() == one_by_one
