# What check and export share with run.
defaults:
  - base
  - _self_
  - holdout: none
  - language: frank
  - world: frank
  - space: competitive

seed: 0
