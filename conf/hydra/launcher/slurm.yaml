# python -m simcomp.run -m hydra/launcher=slurm hydra.launcher.partition=NAME seed='range(100)'
defaults:
  - submitit_slurm

submitit_folder: ${hydra.sweep.dir}/.submitit/%j
timeout_min: 30
max_num_timeout: 20  # a job that runs out of time is queued again, and resumes
cpus_per_task: 1
mem_gb: 4
array_parallelism: 100
setup:
  - export OMP_NUM_THREADS=${hydra.launcher.cpus_per_task}
