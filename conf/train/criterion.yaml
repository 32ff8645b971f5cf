# When any rule stops. A language may bring its own values; see language/frank.yaml.
error_share: ${oc.select:language.training.error_share,null}  # of the untrained error
gap_closed: ${oc.select:language.training.gap_closed,0.9}     # from a constant to an ideal learner
max_sentences: 10000000
patience: 1000000  # sentences: the shortest stretch that can count as flat; null never stops there
check_every: null  # sentences; null suits it to the language's size
