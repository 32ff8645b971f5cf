# A table with the columns sentence, meaning and, if you like, weight.
kind: table
path: null
context: null  # a column: rows that share its value are one discourse
length_bias: 1.0
