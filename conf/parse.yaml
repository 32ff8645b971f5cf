defaults:
  - base
  - _self_
  - grammar
  - treebank
  - wandb: default

remove_left_recursion: false
sentences: null
entropy: exact  # or overlay
unit: bits  # or nats
end: false  # add a row for the end of each sentence
prefix: null  # list the likeliest words after it
explain: null  # show which derivations the last of these words removes
top: 10  # how many words or derivations
samples: 0  # how many sentences to draw at random
seed: 0
plots: 20  # sentences, and trees, drawn in the report

hydra:
  help:
    header: |
      Surprisal and Hale's entropy reduction for each word, under a grammar.

        python -m simcomp.parse grammar=FILE sentences=FILE
        python -m simcomp.parse grammar=garden_path prefix="the horse"
        python -m simcomp.parse treebank=FILE sentences=FILE
        python -m simcomp.parse grammar=LEXICON counts=FILE samples=10
        python -m simcomp.parse grammar=relatives explain="the reporter who the"
