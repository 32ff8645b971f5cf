defaults:
  - base
  - _self_

grammar: null  # a PCFG file, or the name of one in conf/grammars
treebank: null  # or Penn-format trees to estimate a grammar from
smooth: true  # the treebank grammar: unknown-word classes and unseen rules
remove_left_recursion: false
sentences: null
entropy: exact  # or overlay
unit: bits  # or nats
end: false  # add a row for the end of each sentence
prefix: null  # list the likeliest words after it
top: 10
plots: 20  # sentences drawn in the report

hydra:
  help:
    header: |
      Surprisal and Hale's entropy reduction for each word, under a PCFG.

        python -m simcomp.parse grammar=FILE sentences=FILE
        python -m simcomp.parse grammar=garden_path prefix="the horse"
        python -m simcomp.parse treebank=FILE sentences=FILE
