# A small learnable field. Until settling.path gives it fitted parameters, it equals the paper's.
defaults:
  - default
  - _self_

dynamics:
  _target_: simcomp.network.dynamics.NeuralDynamics
  hidden: 32
