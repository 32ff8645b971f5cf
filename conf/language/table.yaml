# A table with the columns sentence, meaning and, if you like, weight.
kind: table
path: null
length_bias: 1.0
