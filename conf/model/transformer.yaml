# @package _global_
defaults:
  - override /train: bptt

model:
  _target_: simcomp.network.transformer.Transformer
  hidden: 64
  layers: 2
  heads: 2
  feedforward: 128
