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
  stages:
    integration:
      frozen: [retrieval, word_meaning]
    retrieval:
      frozen: [integration, output]
