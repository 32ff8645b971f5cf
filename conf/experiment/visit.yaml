# @package _global_
# The enter-and-leave design. Training through time is what learns to carry a place into the next
# sentence, and sampled states keep the implausible events apart.
defaults:
  - override /world: visit
  - override /space: subset
  - override /train: bptt

space:
  dimensions: 350
