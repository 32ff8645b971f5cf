kind: rules
file: restaurant.language
length_bias: 1.0
