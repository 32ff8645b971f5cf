defaults:
  - base
  - _self_
  - wandb: default

runs: ???
# Those of Frank's Tables 3 and 4:
outcomes: [time, time_ideal]
predictors: [s_syn, dh_syn, s_sem, dh_sem, position]
shared_rows: false  # true keeps only the words that are defined in every run

hydra:
  help:
    header: |
      Stepwise regression on logged data. runs is a run, a folder of runs, a table,
      wandb://ENTITY/PROJECT[/RUN], or a list of these: runs=[A,B].
