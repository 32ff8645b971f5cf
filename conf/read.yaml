defaults:
  - base
  - _self_

run: ???
sentences: null
sentence: null
infer: null  # formulas separated by ; or `atoms`

# For a table with the columns item, condition and critical_position:
outcomes: [time, s_online]
factors: [condition]

hydra:
  help:
    header: |
      A run, or every run in a folder, reads sentences=FILE or sentence='some words'.
      infer='formula; formula' scores what it believes after each word.
