# @package _global_
# For designs with implausible events: a space that holds them, and a network that learns them.
defaults:
  - override /space: covering
  - override /model: gru

train:
  loss: cross_entropy  # the squared error has hardly a gradient at an output that is stuck near 0
  optimizer:
    lr: 0.01
