defaults:
  - base
  - corpus: none
  - grammar
  - treebank
  - lm
  - wandb: default
  - _self_

data: null  # a table with a row for each word, or for each participant and word
run: null   # a trained network's folder, or a sweep's

outcomes: null  # what people did: columns of the data. A corpus has its own
predictors: []  # columns of the data to compare beside the models
measures: null  # which of the models' measures to compare; by default, each model's main ones
baseline: [length, log_frequency, position]
spillover: 1    # previous words whose values count too
exclude: []     # columns that are not 0 in the rows to leave out, such as punctuation
context: null   # a column; sentences that share its value are one text
language: en    # of log_frequency
unit: bits

columns:  # the data's own names for these, such as columns.participant=subject
  sentence: null
  position: null
  word: null
  participant: null
  text: null
  sentence_id: null
  item: null
  condition: null
  control_sentence: null
  control_position: null

hydra:
  help:
    header: |
      Which measures predict what people did? Give data=FILE outcomes=[COLUMN,…], or
      corpus=ucl, natural_stories or sap with corpus.path=DIR. Then name any number of models:
      lm, grammar, treebank and run each take a value or a list.
