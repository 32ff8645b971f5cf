from itertools import permutations
from pathlib import Path

import numpy as np
import pytest

from simcomp.errors import InputError
from simcomp.network.word_vectors import from_cooccurrence, read_word_vectors
from simcomp.simulation.language.tree import PrefixTree


@pytest.mark.parametrize("seed", range(5))
def test_cooccurrence_bits_are_those_of_counting(seed):
    rng = np.random.default_rng(seed)
    sentences = sorted({tuple(rng.choice(list("abcdef"), rng.integers(1, 5))) for _ in range(15)})
    weights, tree = rng.integers(4, size=len(sentences)), PrefixTree.of(sentences, list("abcdef"))
    w = np.zeros((6, 6), int)
    for words, weight in zip(sentences, weights, strict=True):
        for a, b in permutations(set(words), 2):
            w["abcdef".index(a), "abcdef".index(b)] += weight
    bits = [
        [a == b or w.sum() * w[a, b] > w[a].sum() * w[:, b].sum() for b in range(6)]
        for a in range(6)
    ]
    assert (from_cooccurrence(tree, weights / 7) == bits).all()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("v.csv", "word,d1,d2\ncat,0.5,-1\nfox,9,9\n.,2,3\nNA,0,1\n"),
        ("v.csv", "\ufeffMy vectors\n\nWord;a;b\nCAT;0,5;-1\n\n.;2;3\nNA;0;1\n"),
        ("glove.txt", '" 7 7\n. 2 3\nCat 8 8\ncat 0.5 -1\nna 0 1\n'),
        ("word2vec.vec", "3 2\r\nNA 0 1 \r\n. 2 3 \r\ncat 0.5 -1 \r\n"),
    ],
)
def test_word_vectors_are_read_as_people_have_them(name, text):
    Path(name).write_text(text, encoding="utf-8")
    assert read_word_vectors(name, [".", "NA", "cat"]).tolist() == [[2, 3], [0, 1], [0.5, -1]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cat 1 2\n", "no vector for the word 'dog'"),
        ("cat 1 2\ndog 1 2\ncat 3 4\n", "line 3: 'cat' is there twice"),
        ("cat 1 2\ndog 1\n", "line 2: 'dog' has 1 numbers"),
        ("cat 1 2\ndog 1 nan\n", "line 2: .* needs a number"),
        ("cat\ndog\n", "only words"),
        ("cat,1,2\ndog,1,2\n", "as .csv"),
    ],
)
def test_bad_word_vectors_are_refused(text, message):
    Path("v.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_word_vectors("v.txt", ["cat", "dog"])
