# @package _global_
# Your own nn.Module, built as Class(words, dimensions, **the other keys of model).
defaults:
  - override /train: bptt

model:
  _target_: ???
