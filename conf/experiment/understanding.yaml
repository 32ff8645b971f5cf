# @package _global_
# A network that understands nearly every possible sentence of Frank's language.
defaults:
  - override /space: covering
  - override /model: gru

language:
  length_bias: 1.0  # long sentences are as frequent as short ones
train:
  optimizer:
    lr: 0.01
  batch_size: 128
  min_sentences: 400000  # the rare sentences are learnt last, and hardly show in the error
  error_share: null
  gap_closed: 0.95
