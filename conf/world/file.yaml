# A world of your own. A config that extends this one can give `file` (beside it) or `text`.
kind: rules
path: null
