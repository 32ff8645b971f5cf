name: sap
path: ???  # a copy of github.com/caplabnyu/sapbenchmark
outcomes: [effect]
