name: null
