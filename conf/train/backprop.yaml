# [paper] Plain backpropagation after every word.
defaults:
  - criterion
  - _self_

rule: backprop
learning_rate: ${oc.select:language.training.learning_rate,0.05}
