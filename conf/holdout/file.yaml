# A table with the columns group, words and meaning.
path: ???
