# @package _global_
# The later work's choices: a subset space, and semantic entropy over dimensions.
defaults:
  - override /space: subset

measures:
  semantic_entropy: dimensions
