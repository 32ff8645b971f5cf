# The hidden layer moves, and the output follows it.
defaults:
  - default
  - _self_

layer: hidden
