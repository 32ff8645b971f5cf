# @package _global_
# A small run, to try things out.
defaults:
  - override /world: restaurant

space:
  dimensions: 50
model:
  hidden: 50
