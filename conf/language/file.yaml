# Rules of your own. A config that extends this one can give `file` (beside it) or `text`.
kind: rules
path: null
length_bias: 1.0
