# @package _global_
# The enter-and-leave design. Training through time is what learns to carry a place into the next
# sentence, and the covering space is what holds the implausible events.
defaults:
  - override /world: visit
  - override /space: covering
  - override /train: bptt
