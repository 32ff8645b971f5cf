kind: rules
file: frank.language
length_bias: 0.6  # [ours] a sentence is drawn with weight 0.6^length
published: frank  # show the paper's tables beside ours

# Defaults for the train group that suit this language only.
training:
  learning_rate: 0.02  # [ours]
  anneal: null         # [ours] the rate stays the same
  min_sentences: 0
  error_share: 0.02    # [paper]
  gap_closed: 0.5      # [ours] so that a constant output never counts as converged
