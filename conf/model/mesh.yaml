# @package _global_
# An SRN with weights saved by Mesh, measured as it is.
model:
  _target_: simcomp.network.recurrent.SRN
  path: ???
train:
  max_sentences: 0
  error_share: null
  gap_closed: 0.5
measures:
  frequencies: exact
