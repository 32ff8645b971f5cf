kind: competitive
dimensions: 150  # [paper]
samples: 25000   # [field], as is all below
epochs: 20
alpha: 0.1       # the learning rate of the weights
beta: 8.0e-5     # the learning rate of the biases
decay: 0.9       # of both rates, after each epoch
shuffle: true
