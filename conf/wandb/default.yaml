mode: ${oc.env:WANDB_MODE,offline}  # or online, or disabled
project: ${oc.env:WANDB_PROJECT,simcomp}
entity: null
group: ${oc.env:WANDB_RUN_GROUP,null}  # in a sweep, its folder's name
tags: []
