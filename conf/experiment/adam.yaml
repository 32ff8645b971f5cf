# @package _global_
# The paper's network, trained through time with Adam.
defaults:
  - override /train: bptt
