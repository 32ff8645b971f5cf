seed: 0
measures:
  frequencies: sampled
  semantic_entropy: situations
  unit: nats
reuse: false
resume: null
train:
  error_share: null
  gap_closed: 0.9
  max_sentences: 10000000
  patience: 1000000
  check_every: null
  rule: backprop
  learning_rate: null
  anneal: 500000
  min_sentences: 0
holdout:
  path: null
language:
  kind: rules
  path: inputs/pets-39bb8743.language
  length_bias: 1.0
world:
  kind: rules
  path: inputs/pets-ccab5b38.world
space:
  kind: competitive
  dimensions: 20
  samples: 2000
  epochs: 20
  alpha: 0.1
  beta: 8.0e-05
  decay: 0.9
  shuffle: true
word_vectors:
  kind: none
model:
  _target_: simcomp.network.recurrent.SRN
  hidden: 24
  init_range: 0.15
settling:
  threshold: 0.1
  floor: 1.0e-08
  layer: output
  dynamics:
    _target_: simcomp.network.dynamics.NeuralDynamics
    hidden: 32
  path: null
wandb:
  mode: disabled
  project: simcomp
  entity: null
  group: null
  tags: []
format_version: 2
