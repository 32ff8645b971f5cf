# Split 1 of the systematicity tests of Frank, Haselager & van Rooij (2009).
file: frank1.csv
