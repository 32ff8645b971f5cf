# For rare events: space=subset, and one more dimension for each possible sentence that it lacks.
kind: covering
dimensions: 350  # before any are added
samples: 25000
swaps: 5000
