_target_: simcomp.network.recurrent.SRN
hidden: 120       # [paper]
init_range: 0.15  # [field]
