defaults:
  - design
  - _self_

run: null  # a run's folder: its world, space, language and network take the place of the groups
observations: 25000

hydra:
  help:
    header: |
      Writes observations and vectors for dispace, and a training set for Mesh.
      Choose them as for simcomp.run, or give run=DIR, which also writes that run's weights.
