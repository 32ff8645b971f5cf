kind: rules
file: visit.language
length_bias: 1.0
