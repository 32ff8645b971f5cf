kind: file
path: null
