# Split 2 of the systematicity tests of Frank, Haselager & van Rooij (2009).
file: frank2.csv
