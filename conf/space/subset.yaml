kind: subset
dimensions: 150
samples: 25000
swaps: 5000  # tries to improve the subset
