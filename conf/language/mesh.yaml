# A Mesh training set. It has its own targets, and goes with no world.
kind: mesh
path: null
length_bias: 1.0
