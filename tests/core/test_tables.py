from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from simcomp.core.files import read_matrix, read_sentences, read_table, replacing, write_table
from simcomp.errors import InputError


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
