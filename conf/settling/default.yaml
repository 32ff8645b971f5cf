# [paper] A word is done when |da/dt| < max(threshold·|a|, floor).
threshold: 0.1
floor: 1.0e-8
layer: output  # the layer that moves
dynamics:
  _target_: simcomp.network.dynamics.LinearDynamics
path: null  # fitted parameters for the dynamics, as a .safetensors file
