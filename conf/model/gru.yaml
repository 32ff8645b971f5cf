# @package _global_
defaults:
  - override /train: bptt

model:
  _target_: simcomp.network.recurrent.GRU
  hidden: 120
