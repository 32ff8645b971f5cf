# Minibatches, with backpropagation through time.
defaults:
  - criterion
  - _self_

rule: bptt
optimizer:
  _target_: torch.optim.Adam
  lr: 0.003
batch_size: 64
loss: squared  # or cross_entropy, which learns rare events better
device: cpu
min_sentences: ${oc.select:language.training.min_sentences,100000}
stages: {}  # NAME: {frozen: [PART, …]}, in order; see model/retrieval_integration.yaml
