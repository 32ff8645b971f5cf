# python -m simcomp.run -m hydra/launcher=slurm hydra.launcher.partition=NAME seed='range(100)'
defaults:
  - submitit_slurm

submitit_folder: ${hydra.sweep.dir}/.submitit/%j
timeout_min: 30
cpus_per_task: 1
mem_gb: 4
array_parallelism: 100
setup:
  - export OMP_NUM_THREADS=${hydra.launcher.cpus_per_task}
