grammar: null  # a PCFG, an MCFG or a Minimalist lexicon: its file, or a name in conf/grammars
counts: null  # sentences with counts, from which the grammar gets its weights
estimate: frequency  # how: frequency, as in CCPC, or em; uniform needs no counts
