defaults:
  - base
  - _self_
  - train: backprop
  - holdout: none
  - language: frank
  - world: frank
  - space: competitive
  - word_vectors: none
  - model: srn
  - settling: default
  - wandb: default
  - experiment: null
  - override hydra/launcher: joblib

seed: 0

measures:
  frequencies: sampled          # [paper] the sentences drawn in training; or exact, their weights
  semantic_entropy: situations  # [paper] or dimensions
  unit: nats                    # or bits

reuse: true   # a network trained alike in a run nearby; or false, or that run's folder
resume: null  # the folder of a run, or of a sweep, to go on with

hydra:
  callbacks:
    reserve:
      _target_: simcomp.commands.run.ReserveFolders
  help:
    header: |
      Trains a model of sentence comprehension, and regresses its times on word information.

      Parts, chosen with group=option (corpus is for `compare` only):
      $APP_CONFIG_GROUPS
