# wandb sweep experiments/wandb_sweep.yaml, then wandb agent SWEEP_ID
method: grid
metric:
  name: possible/time/r2
  goal: maximize
parameters:
  seed:
    values: [0, 1, 2, 3, 4]
  model.hidden:
    values: [60, 120, 240]
  train.anneal:
    values: [null, 2000000]
command:
  - ${env}
  - ${interpreter}
  - -m
  - simcomp.run
  - wandb.mode=online
  - ${args_no_hyphens}
