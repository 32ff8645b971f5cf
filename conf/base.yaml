# What every command shares: a new folder under outputs/, and no files of Hydra's own in it.
defaults:
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none
  - _self_

hydra:
  run:
    dir: outputs/${oc.env:SIMCOMP_STAMP}
  sweep:
    dir: outputs/${oc.env:SIMCOMP_STAMP}
    subdir: ${hydra.job.num}
  output_subdir: null
  help:
    template: |
      ${hydra.help.header}
      Settings, changed with key=value (hydra.run.dir=DIR says where to write):

      $CONFIG
      ${hydra.help.footer}
    footer: "--config-dir DIR adds your own configs; -m sweeps over values such as seed=0,1,2."
