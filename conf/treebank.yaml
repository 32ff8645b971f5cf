treebank: null  # Penn-format trees to estimate a grammar from: a file or a folder
smooth: true    # give it unknown-word classes and unseen rules
parents: none   # tell categories apart by their parent's: none, phrases, or tags as well
