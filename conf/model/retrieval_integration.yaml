# @package _global_
# After Brouwer and colleagues' model of the N400 and P600, reconstructed from memory.
defaults:
  - override /train: bptt
  - override /word_vectors: cooccurrence

model:
  _target_: simcomp.network.retrieval_integration.RetrievalIntegration
  retrieval: 50  # units
  hidden: 120    # units of the integration layer

train:
  optimizer:
    lr: 0.01  # logistic layers learn slowly at the usual rate
  stages:
    integration:
      frozen: [retrieval, word_meaning]
      # Beyond the goal of the whole, since the next stage can hardly do better than this one.
      gap_closed: ${oc.select:language.training.gap_closed,0.93}
    retrieval:
      frozen: [integration, output]
