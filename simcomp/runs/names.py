"""The names of the files in a folder of results that several modules need."""

SUMMARY = "summary.json"  # written last: a folder that has it is finished
CONFIG = "config.yaml"  # written first by a run: a folder that has it can be resumed
INPUTS = "inputs"  # the copies of the files that a run's settings name
WEIGHTS = "weights.safetensors"
VECTORS = "vectors.csv"
DYNAMICS = "dynamics.safetensors"
FAILED = "failed.txt"  # why a job of a sweep has no results
REPORT = "report.html"
