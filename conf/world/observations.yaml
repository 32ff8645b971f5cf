kind: observations
path: null
