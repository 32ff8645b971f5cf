treebank: null  # Penn-format trees to estimate a grammar from
smooth: true    # give it unknown-word classes and unseen rules
