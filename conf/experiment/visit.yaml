# @package _global_
# The enter-and-leave design. Training through time is what learns to carry a place into the next
# sentence. The covering space holds the implausible events, and the cross-entropy learns them.
defaults:
  - override /world: visit
  - override /space: covering
  - override /train: bptt

train:
  loss: cross_entropy
  min_sentences: 250000  # the rare discourses are still misunderstood at 100,000
