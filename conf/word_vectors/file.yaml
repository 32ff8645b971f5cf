# A table with a column `word`, or lines of a word and its numbers, as GloVe and word2vec write.
kind: file
path: null
