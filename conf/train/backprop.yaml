# [paper] Plain backpropagation after every word.
defaults:
  - criterion
  - _self_

rule: backprop
learning_rate: ${oc.select:language.training.learning_rate,null}  # null suits it to the targets
anneal: ${oc.select:language.training.anneal,500000}  # sentences until the rate is halved, or null
min_sentences: ${oc.select:language.training.min_sentences,500000}
