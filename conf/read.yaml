defaults:
  - base
  - _self_
  - grammar
  - treebank
  - lm
  - wandb: default

sentence: null
sentences: null  # a file with one on each line, or a table with a `sentence` column
context: null    # a column of that table: rows that share its value are read as one text
unit: null       # bits or nats; by default the model's own

# For a table with the columns item, condition and critical_position:
outcomes: null  # by default, the model's main measures
factors: [condition]

run: null    # a run's folder, a folder of runs, or a list of them
infer: null  # formulas for it to score, separated by ; or `atoms`

hydra:
  help:
    header: |
      A model reads sentences=FILE or sentence='some words', and gives a row for each word.
      Name the model with one of run=DIR, grammar=FILE, treebank=FILE and lm=NAME.
